#include "harness/reference/Transcendentals.h"
#include "tests/reference/Kernels.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

TEST(Reference, NeverChangesATensorArgument) {
  KernelOutputs outputs = unwrap(run(R"(
    func.func private @twice(%t: tensor<?xi32>) -> tensor<?xi32> {
      %r = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>)
                      outs(%t : tensor<?xi32>) -> tensor<?xi32>
      return %r : tensor<?xi32>
    }
    func.func @f(%t: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
      %r = call @twice(%t) : (tensor<?xi32>) -> tensor<?xi32>
      return %r, %t : tensor<?xi32>, tensor<?xi32>
    })",
                                     {makeInts({1, 2, 3})}))
                              .outputs;
  EXPECT_THAT(getInts(outputs.arguments[0]), ElementsAre(1, 2, 3));
  EXPECT_THAT(getInts(outputs.results[0]), ElementsAre(2, 4, 6));
  EXPECT_THAT(getInts(outputs.results[1]), ElementsAre(1, 2, 3));
}

TEST(Reference, ReturnsScalarsAndViewsWhoseShapeTheDataDecides) {
  KernelOutputs outputs = unwrap(run(R"(
    func.func @f(%m: memref<5xi32>) -> (i32, memref<?xi32, strided<[2]>>) {
      %n = affine.load %m[0] : memref<5xi32>
      affine.store %n, %m[4] : memref<5xi32>
      %size = arith.index_cast %n : i32 to index
      %v = memref.subview %m[0] [%size] [2]
          : memref<5xi32> to memref<?xi32, strided<[2]>>
      return %n, %v : i32, memref<?xi32, strided<[2]>>
    })",
                                     {makeInts({3, 4, 5, 6, 7})}))
                              .outputs;
  EXPECT_THAT(getInts(outputs.arguments[0]), ElementsAre(3, 4, 5, 6, 3));
  EXPECT_EQ(toString(outputs.results[0].type), "i32");
  EXPECT_THAT(getInts(outputs.results[0]), ElementsAre(3));
  EXPECT_EQ(outputs.results[1], makeInts({3, 5, 3}));
}

TEST(Reference, CarriesTensorsThroughUnstructuredLoops) {
  KernelOutputs outputs = unwrap(run(R"(
    func.func @fibonacci(%t: tensor<2xi32>) -> tensor<2xi32> {
      %c0 = arith.constant 0 : index
      %limit = arith.constant 10 : i32
      cf.br ^loop(%t, %t : tensor<2xi32>, tensor<2xi32>)
    ^loop(%a: tensor<2xi32>, %b: tensor<2xi32>):
      %sum = arith.addi %a, %b : tensor<2xi32>
      %first = tensor.extract %sum[%c0] : tensor<2xi32>
      %more = arith.cmpi slt, %first, %limit : i32
      cf.cond_br %more, ^loop(%b, %sum : tensor<2xi32>, tensor<2xi32>), ^done
    ^done:
      return %sum : tensor<2xi32>
    })",
                                     {makeInts({1, 2})}))
                              .outputs;
  EXPECT_THAT(getInts(outputs.results[0]), ElementsAre(13, 26));
}

TEST(Reference, PadsAndConcatenatesEmptyTensors) {
  KernelOutputs outputs = unwrap(run(R"(
    func.func @f(%t: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
      %none = tensor.empty() : tensor<0xi32>
      %seven = arith.constant 7 : i32
      %padded = tensor.pad %none low[2] high[0] {
      ^bb0(%i: index):
        tensor.yield %seven : i32
      } : tensor<0xi32> to tensor<2xi32>
      %joined = tensor.concat dim(0) %t, %none
          : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
      return %padded, %joined : tensor<2xi32>, tensor<2xi32>
    })",
                                     {makeInts({1, 2})}))
                              .outputs;
  EXPECT_THAT(getInts(outputs.results[0]), ElementsAre(7, 7));
  EXPECT_THAT(getInts(outputs.results[1]), ElementsAre(1, 2));
}

TEST(Reference, WritesOnlyTheLanesOfAMask) {
  KernelOutputs outputs = unwrap(run(R"(
    func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
      %c1 = arith.constant 1 : index
      %v = arith.constant dense<9> : vector<4xi32>
      %mask = vector.constant_mask [2] : vector<4xi1>
      %r = vector.mask %mask {
        vector.transfer_write %v, %t[%c1] : vector<4xi32>, tensor<4xi32>
      } : vector<4xi1> -> tensor<4xi32>
      return %r : tensor<4xi32>
    })",
                                     {makeInts({1, 2, 3, 4})}))
                              .outputs;
  EXPECT_THAT(getInts(outputs.results[0]), ElementsAre(1, 9, 9, 4));
}

TEST(Reference, DoesNotContractEvenWhenAllowedTo) {
  // The square is 1 + 2^-11 + 2^-24, whose last term a fused sum would keep.
  KernelOutputs outputs =
      unwrap(run(R"(
    func.func @f(%m: memref<2xf32>) -> f32 {
      %x = affine.load %m[0] : memref<2xf32>
      %y = affine.load %m[1] : memref<2xf32>
      %square = arith.mulf %x, %x fastmath<fast> : f32
      %r = arith.subf %square, %y fastmath<fast> : f32
      return %r : f32
    })",
                 {makeFloats({1 + 0x1p-12F, 1 + 0x1p-11F})}))
          .outputs;
  EXPECT_THAT(getValues<float>(outputs.results[0]), ElementsAre(0));
}

TEST(Reference, NamesATranscendentalOpUnlessItFoldsOrIsDead) {
  auto find = [](const std::string &ops) {
    Kernel kernel =
        unwrap(Kernel::parse("func.func @f(%x: f32, %y: f32) -> f32 {\n"
                             "%two = arith.constant 2.0 : f32\n" +
                                 ops + "\nreturn %r : f32 }",
                             "k.mlir"));
    return unwrap(findTranscendentalOp(kernel, kernel.getArgumentTypes()));
  };
  EXPECT_EQ(find("%r = math.exp %x : f32"), "k.mlir:3:6: math.exp");
  EXPECT_EQ(find("%z = complex.create %x, %y : complex<f32>\n"
                 "%r = complex.angle %z : complex<f32>"),
            "k.mlir:4:6: complex.angle");
  EXPECT_EQ(find("%r = math.exp %two : f32"), std::nullopt);
  EXPECT_EQ(find("%dead = math.exp %x : f32\n%r = math.rsqrt %x : f32"),
            std::nullopt);
}

TEST(Reference, CountsTheWorkOfLoopsAndCopies) {
  auto getWork = [](int size) {
    return unwrap(run(R"(
      func.func @f(%m: memref<?xi32>) {
        affine.for %i = 0 to 10 {
          memref.copy %m, %m : memref<?xi32> to memref<?xi32>
        }
        return
      })",
                      {makeInts(std::vector(size, 0))}))
        .work;
  };
  EXPECT_EQ(getWork(1100) - getWork(100), 10 * 1000);
}

TEST(Reference, NamesAnAccessOutOfBounds) {
  EXPECT_EQ(getOutcome(run(R"(func.func @f(%t: tensor<4xi32>) -> i32 {
      %c4 = arith.constant 4 : index
      %v = tensor.extract %t[%c4] : tensor<4xi32>
      return %v : i32
    })")),
            "invalid: k.mlir:3:12: 'memref.load' op fails on these inputs: "
            "out-of-bounds access");
}

TEST(Reference, NamesAVectorThatEndsOutOfBounds) {
  EXPECT_THAT(getOutcome(run(R"(func.func @f(%m: memref<4xi32>) {
      %c1 = arith.constant 1 : index
      %v = vector.load %m[%c1] : memref<4xi32>, vector<3xi32>
      %w = vector.shuffle %v, %v [0, 1, 2, 3] : vector<3xi32>, vector<3xi32>
      vector.store %w, %m[%c1] : memref<4xi32>, vector<4xi32>
      return
    })")),
              StartsWith("invalid: k.mlir:5:7: 'vector.store' op fails"));
}

TEST(Reference, NamesADynamicAccessThatBreaksItsPromise) {
  EXPECT_EQ(
      getOutcome(run(R"(!F = !stencil.field<[0,8]xi32>
    !T = !stencil.temp<?xi32>
    func.func @f(%f: !F) {
      %t = stencil.load %f : !F -> !T
      %u = stencil.apply(%a = %t : !T) -> (!T) {
        %p = stencil.index 0 <[2]>
        %v = stencil.dyn_access %a[%p] in <[0]> : <[1]> : !T
        stencil.return %v : i32
      }
      stencil.store %u to %f(<[0], [4]>) : !T to !F
      return
    })")),
      "invalid: k.mlir:7:14: 'stencil.dyn_access' op reads outside [0,5]");
}

TEST(Reference, NamesADivisionByZero) {
  llvm::StringRef kernel = R"(func.func @f(%t: tensor<2xi32>) -> tensor<2xi32> {
      %r = arith.divsi %t, %t : tensor<2xi32>
      return %r : tensor<2xi32>
    })";
  EXPECT_EQ(getOutcome(run(kernel, {makeInts({1, 2})})), "pass");
  EXPECT_EQ(getOutcome(run(kernel, {makeInts({1, 0})})),
            "invalid: k.mlir:2:12: 'arith.divsi' op fails on these inputs: "
            "division by zero");
}

TEST(Reference, NamesAStepThatIsNotPositive) {
  llvm::StringRef kernel = R"(func.func @f(%m: memref<2xi32>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %end = memref.load %m[%c0] : memref<2xi32>
      %step = memref.load %m[%c1] : memref<2xi32>
      %zero = arith.constant 0 : i32
      scf.for %i = %zero to %end step %step : i32 {
        memref.store %i, %m[%c0] : memref<2xi32>
      }
      return
    })";
  EXPECT_EQ(getOutcome(run(kernel, {makeInts({5, 2})})), "pass");
  for (int32_t step : {0, -1})
    EXPECT_EQ(getOutcome(run(kernel, {makeInts({5, step})})),
              "invalid: k.mlir:7:7: 'scf.for' op fails on these inputs: its "
              "step is not positive");
}

TEST(Reference, StopsALoopThatNeverEndsByEitherLimit) {
  llvm::StringRef kernel = R"(func.func @f(%m: memref<i1>, %x: i1) {
      %true = arith.constant true
      scf.while : () -> () { scf.condition(%true) } do {
        memref.store %x, %m[] : memref<i1>
        scf.yield
      }
      return
    })";
  auto isStopped = StartsWith("timeout: k.mlir:3:7: the kernel does not end");
  EXPECT_THAT(getOutcome(run(kernel, {}, {.maxWork = 1000})), isStopped);
  EXPECT_THAT(
      getOutcome(run(kernel, {}, {.timeLimit = std::chrono::milliseconds(20)})),
      isStopped);
}

TEST(Reference, SurvivesEndlessRecursion) {
  EXPECT_THAT(
      getOutcome(run(R"(func.func @f(%x: i32) -> i32 {
      %y = call @f(%x) : (i32) -> i32
      %z = arith.addi %x, %y : i32
      return %z : i32
    })")),
      StartsWith("invalid: k.mlir:1:1: the reference was stopped here"));
}

TEST(Reference, RefusesAHugeAllocation) {
  EXPECT_EQ(getOutcome(run(R"(func.func @f(%i: index) -> f32 {
      %m = memref.alloc() : memref<100000000000xf32>
      %x = memref.load %m[%i] : memref<100000000000xf32>
      return %x : f32
    })")),
            "invalid: k.mlir:1:1: the kernel allocates more than 4 GiB here");
}

TEST(Reference, CallsNothingOutsideTheKernel) {
  EXPECT_THAT(getOutcome(run(R"(func.func private @timer_start() -> f64
    func.func @f() {
      %t = call @timer_start() : () -> f64
      return
    })")),
              testing::AllOf(StartsWith("invalid: k.mlir:"),
                             testing::HasSubstr("timer_start")));
}

} // namespace
} // namespace hilt::test
