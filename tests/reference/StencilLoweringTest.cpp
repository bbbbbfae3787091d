// Holds the compiler's stencil lowering and the reference's together, and both
// to values worked out by hand.

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Driver/Registry.h"
#include "tests/reference/Kernels.h"
#include "tests/reference/RandomStencil.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;

struct Route {
  std::optional<stencil::StencilInlinePassOptions> inlining;
  /// The limit for straight-line code, if blocks are to become that.
  std::optional<unsigned> maxOps;
  /// Sees each apply just before it becomes loops.
  std::function<void(stencil::ApplyOp)> inspect = [](stencil::ApplyOp) {};
};

/// Gives a kernel without stencils, which the reference only has to execute.
std::string lowerAsForDevice(llvm::StringRef text, const Route &route = {}) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  auto module = mlir::parseSourceString<mlir::ModuleOp>(text, context.get());
  mlir::PassManager toBuffers(context.get());
  stencil::buildBufferizationPipeline(toBuffers, route.inlining);
  if (route.maxOps)
    stencil::buildStraightLinePipeline(toBuffers, *route.maxOps);
  if (!module || failed(toBuffers.run(*module)))
    throw std::runtime_error("the kernel cannot be bufferized");
  module->walk(route.inspect);

  mlir::PassManager toLoops(context.get());
  toLoops.addPass(stencil::createConvertStencilToLoopsPass());
  if (failed(toLoops.run(*module)))
    throw std::runtime_error("the kernel cannot be lowered");
  std::string lowered;
  llvm::raw_string_ostream(lowered) << *module;
  return lowered;
}

constexpr unsigned AmpleOps = 100000;

/// The final values of the last argument, on which all lowerings must agree.
/// F in `text` is a field on [-1,5], and T a temp.
std::vector<int32_t> runBoth(llvm::StringRef text,
                             const std::vector<Tensor> &inputs) {
  std::string kernel = "!F = !stencil.field<[-1,5]xi32>\n"
                       "!T = !stencil.temp<?xi32>\n" +
                       text.str();
  KernelOutputs outputs = unwrap(run(kernel, inputs)).outputs;
  for (const Route &route : {Route{}, Route{.maxOps = AmpleOps}})
    EXPECT_EQ(
        unwrap(run(lowerAsForDevice(kernel, route), inputs)).outputs.arguments,
        outputs.arguments);
  return getInts(outputs.arguments.back());
}

Tensor makeTens() { return makeInts({10, 20, 30, 40, 50, 60}); }
Tensor makeZeros() { return makeInts({0, 0, 0, 0, 0, 0}); }

TEST(StencilLowering, UpdatesInPlaceFromTheOldValues) {
  EXPECT_THAT(runBoth(R"(
    func.func @shift(%f: !F) {
      %t = stencil.load %f : !F -> !T
      %u = stencil.apply(%a = %t : !T) -> (!T) {
        %v = stencil.access %a[-1] : !T
        stencil.return %v : i32
      }
      stencil.store %u to %f(<[0], [4]>) : !T to !F
      return
    })",
                      {makeTens()}),
              ElementsAre(10, 10, 20, 30, 40, 60));
}

TEST(StencilLowering, StoresOnlyItsRangeOfTheTemp) {
  EXPECT_THAT(runBoth(R"(
    func.func @part(%f: !F) {
      %u = stencil.apply() -> (!stencil.temp<[-1,5]xi32>) {
        %p = stencil.index 0 <[-3]>
        %v = arith.index_cast %p : index to i32
        stencil.return %v : i32
      }
      stencil.store %u to %f(<[1], [3]>) : !stencil.temp<[-1,5]xi32> to !F
      return
    })",
                      {makeTens()}),
              ElementsAre(10, 20, -2, -1, 50, 60));
}

TEST(StencilLowering, LeavesTheOtherSideOfAnExtensionAlone) {
  EXPECT_THAT(runBoth(R"(
    func.func @side(%f: !F, %g: !F) {
      %t = stencil.load %f : !F -> !T
      %r:2 = stencil.combine 0 at 2 lower = (%t : !T) upper = (%t : !T)
               upperext = %t : !T : !T, !T
      stencil.store %r#1 to %g(<[0], [4]>) : !T to !F
      return
    })",
                      {makeTens(), makeInts({1, 2, 3, 4, 5, 6})}),
              ElementsAre(1, 2, 3, 40, 50, 6));
}

TEST(StencilLowering, FillsTilesFromTheLowerCornerAndDropsWhatIsLeftOver) {
  EXPECT_THAT(runBoth(R"(
    func.func @swap(%f: !F, %g: !F) {
      %t = stencil.load %f : !F -> !T
      %u = stencil.apply(%a = %t : !T) -> (!T) {
        %x = stencil.access %a[0] : !T
        %y = stencil.access %a[1] : !T
        stencil.return %y, %x unroll <[2]> : i32, i32
      }
      stencil.store %u to %g(<[-1], [4]>) : !T to !F
      return
    })",
                      {makeTens(), makeZeros()}),
              ElementsAre(20, 10, 40, 30, 60, 0));
}

TEST(StencilLowering, ReadsAbsoluteCoordinatesUnderALoosePromise) {
  EXPECT_THAT(runBoth(R"(
    func.func @mirror(%f: !F, %g: !F) {
      %t = stencil.load %f : !F -> !T
      %u = stencil.apply(%a = %t : !T) -> (!T) {
        %c3 = arith.constant 3 : index
        %p = stencil.index 0 <[0]>
        %q = arith.subi %c3, %p : index
        %v = stencil.dyn_access %a[%q] in <[-5]> : <[5]> : !T
        stencil.return %v : i32
      }
      stencil.store %u to %g(<[-1], [5]>) : !T to !F
      return
    })",
                      {makeTens(), makeZeros()}),
              ElementsAre(60, 50, 40, 30, 20, 10));
}

TEST(StencilLowering, WritesAFieldBackToOtherMemory) {
  EXPECT_THAT(runBoth(R"(
    func.func @back(%m: memref<6xi32>, %n: memref<6xi32>) {
      %f = stencil.external_load %m : memref<6xi32> -> !F
      stencil.external_store %f to %n : !F to memref<6xi32>
      return
    })",
                      {makeTens(), makeZeros()}),
              ElementsAre(10, 20, 30, 40, 50, 60));
}

/// Checks `count` programs bit for bit. Each call, and so --gtest_repeat, goes
/// on to further ones.
void checkRandomPrograms(uint64_t count, const Route &route) {
  static uint64_t seed = 0;
  for (uint64_t end = seed + count; seed < end; ++seed) {
    std::string kernel = generateStencilProgram(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + kernel);
    llvm::Expected<Reference> want = run(kernel);
    ASSERT_EQ(getOutcome(want.takeError()), "pass");
    ASSERT_TRUE(
        unwrap(run(lowerAsForDevice(kernel, route))).outputs.arguments ==
        want->outputs.arguments);
  }
}

void expectIndependentPoints(stencil::ApplyOp apply) {
  for (auto [i, arg] : llvm::enumerate(apply.getArgs()))
    if (llvm::is_contained(apply.getOuts(), arg))
      EXPECT_TRUE(apply.readsPointwise(i));
}

bool isStraightLine(stencil::ApplyOp apply) {
  return !apply.getReturn().getUnroll() &&
         llvm::none_of(*apply.getBody(), [](mlir::Operation &op) {
           return op.getNumRegions() != 0 ||
                  llvm::isa<stencil::DynAccessOp, stencil::StoreResultOp>(op);
         });
}

TEST(StencilLowering, AgreesWithTheReferenceOnRandomPrograms) {
  checkRandomPrograms(40, {.inspect = expectIndependentPoints});
}

TEST(StencilLowering, KeepsEveryBitInStraightLineCode) {
  unsigned applies = 0;
  unsigned straight = 0;
  auto inspect = [&](stencil::ApplyOp apply) {
    expectIndependentPoints(apply);
    ++applies;
    straight += isStraightLine(apply) ? 1 : 0;
  };
  checkRandomPrograms(30, {.maxOps = AmpleOps, .inspect = inspect});
  // Accesses that each reach past another face can need too many boxes.
  EXPECT_GE(straight, 0.98 * applies);
}

TEST(StencilLowering, KeepsEveryBitWhenRecomputing) {
  checkRandomPrograms(30, {.inlining = {{.maxOps = AmpleOps}},
                           .inspect = expectIndependentPoints});
}

TEST(StencilLowering, KeepsEveryBitWhenTheLimitStopsSomeChanges) {
  checkRandomPrograms(20, {.inlining = {{.maxOps = 400}},
                           .maxOps = 600,
                           .inspect = expectIndependentPoints});
}

} // namespace
} // namespace hilt::test
