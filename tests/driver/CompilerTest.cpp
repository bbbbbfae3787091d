#include "compiler/Driver/Compiler.h"
#include "compiler/Target/RegisterMap.h"
#include "compiler/runtime/HaltCode.h"
#include "tests/support/Helpers.h"

#include "llvm/Support/Endian.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using llvm::support::endian::read32le;
using llvm::support::endian::write32le;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Config getConfig(llvm::ArrayRef<Setting> settings = {},
                 llvm::StringRef target = "pim") {
  return unwrap(Config::create(unwrap(Target::load(target)), settings));
}

llvm::Expected<Program> compileText(llvm::StringRef text,
                                    const Config &config = getConfig()) {
  const Kernel kernel = unwrap(Kernel::parse(text, "k.mlir"));
  return compile(kernel, kernel.getArgumentTypes(), config);
}

std::string getMatmul(int m, int k, int n, llvm::StringRef in,
                      llvm::StringRef out) {
  return llvm::formatv(R"(
    !a = tensor<{0}x{1}x{3}>  !b = tensor<{1}x{2}x{3}>  !c = tensor<{0}x{2}x{4}>
    func.func @f(%a: !a, %b: !b, %c: !c) -> !c {{
      %r = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c
      return %r : !c
    })",
                       m, k, n, in, out);
}

constexpr llvm::StringLiteral Divide =
    R"(func.func @f(%x: tensor<?xi64>, %y: tensor<?xi64>) -> tensor<?xi64> {
  %r = arith.divsi %x, %y : tensor<?xi64>
  return %r : tensor<?xi64>
})";
const TensorType Four = {ElementType::I64, {4}};
const TensorType Five = {ElementType::I64, {5}};

TEST(Compiler, RefusesInputsThatDoNotSuitTheKernel) {
  const Kernel kernel = unwrap(Kernel::parse(Divide, "k.mlir"));
  EXPECT_EQ(
      getOutcome(compile(kernel, {Four, {ElementType::F32, {4}}}, getConfig())),
      "invalid: k.mlir:1:33: argument 1 is ?xi64, but its input is 4xf32");
  EXPECT_EQ(getOutcome(compile(kernel, {Four}, getConfig())),
            "invalid: k.mlir:1:1: the kernel has 2 arguments, but there are 1 "
            "inputs");
  EXPECT_THAT(getOutcome(compile(kernel, {Four, Five}, getConfig())),
              StartsWith("invalid: k.mlir:2:8: "));
  EXPECT_THAT(getOutcome(compileText(
                  "func.func @f(%x: memref<4xf32, strided<[2]>>) { return }")),
              HasSubstr("inputs are contiguous and row-major"));
}

TEST(Compiler, RemarksOnWhatStaysOnTheCore) {
  const Kernel kernel = unwrap(Kernel::parse(Divide, "k.mlir"));
  EXPECT_THAT(unwrap(compile(kernel, {Four, Four}, getConfig())).remarks,
              ElementsAre(StartsWith(
                  "k.mlir:2:8: linalg.generic runs on the control core: ")));
}

TEST(Compiler, NeverContractsAProductIntoASum) {
  const Kernel kernel =
      unwrap(Kernel::parse(R"(func.func @f(%x: f32, %y: f32) -> f32 {
    %p = arith.mulf %x, %x : f32
    %s = arith.addf %p, %y : f32
    return %s : f32
  })",
                           "k.mlir"));
  EXPECT_THAT(
      unwrap(compileUntil(Stage::Assembly, kernel, kernel.getArgumentTypes(),
                          getConfig()))
          .text,
      AllOf(HasSubstr("fmul.s"), HasSubstr("fadd.s"), Not(HasSubstr("fmadd"))));
}

TEST(Compiler, LinksOnlyWhatIsUsedAndTheSameEveryTime) {
  constexpr llvm::StringLiteral Sine = R"(func.func @f(%x: f64) -> f64 {
    %r = math.sin %x : f64
    return %r : f64
  })";
  const Program program = unwrap(compileText(Sine));
  EXPECT_THAT(llvm::toStringRef(program.elf).str(),
              AllOf(HasSubstr("math3sin"), Not(HasSubstr("math3exp")),
                    Not(HasSubstr("malloc"))));
  EXPECT_EQ(unwrap(compileText(Sine)).elf, program.elf);
}

TEST(Compiler, NamesAnUndefinedSymbol) {
  EXPECT_EQ(getOutcome(compileText(
                "func.func @f(%x: f32) { vector.print %x : f32 return }")),
            "invalid: k.mlir: the kernel needs 'printF32', which neither it "
            "nor the device runtime defines");
}

TEST(Compiler, CodeThatDoesNotFitIsInfeasible) {
  constexpr llvm::StringLiteral Long = R"(func.func @f(%m: memref<600xf64>) {
    %c0 = arith.constant 0 : index
    %v = vector.load %m[%c0] : memref<600xf64>, vector<600xf64>
    %r = math.sqrt %v : vector<600xf64>
    vector.store %r, %m[%c0] : memref<600xf64>, vector<600xf64>
    return
  })";
  EXPECT_THAT(
      getOutcome(compileText(Long, getConfig({{"hw.imem_kib", "4"}}))),
      AllOf(StartsWith("infeasible: k.mlir: the program needs "),
            HasSubstr(
                "bytes of instruction memory, but hw.imem_kib gives 4096")));
}

TEST(Compiler, AStackThatDoesNotFitIsInfeasible) {
  // The whole vector is spilled, to be indexed.
  constexpr llvm::StringLiteral Deep =
      R"(func.func @f(%m: memref<1024xf64>, %i: index, %x: f64) {
    %c0 = arith.constant 0 : index
    %v = vector.load %m[%c0] : memref<1024xf64>, vector<1024xf64>
    %r = vector.insert %x, %v[%i] : f64 into vector<1024xf64>
    %s = vector.reduction <add>, %r : vector<1024xf64> into f64
    memref.store %s, %m[%c0] : memref<1024xf64>
    return
  })";
  EXPECT_THAT(getOutcome(compileText(Deep, getConfig({{"hw.spm_kib", "8"}}))),
              AllOf(StartsWith("infeasible: k.mlir: the program needs "),
                    HasSubstr("hw.spm_kib gives 8192")));
}

TEST(Bound, IsNeverZero) {
  EXPECT_EQ(unwrap(compileText("func.func @f() { return }")).boundCycles, 1U);
}

TEST(Bound, IsSetByTheLanes) {
  // 128^3 multiply-adds on 16 tiles of 4 lanes and a core.
  EXPECT_EQ(
      unwrap(compileText(getMatmul(128, 128, 128, "f32", "f32"))).boundCycles,
      26215U);
}

TEST(Bound, IsSetByTheCrossbars) {
  // 64 * 256 * 256 products, at 128 * 128 in 64 cycles and 5 a cycle besides.
  const Config config = getConfig({{"hw.mesh", "1x1"}, {"hw.crossbars", "1"}});
  EXPECT_EQ(unwrap(compileText(getMatmul(64, 256, 256, "i8", "i32"), config))
                .boundCycles,
            16071U);
}

TEST(Bound, IsSetByMemoryOrItsLinks) {
  // 16 + 64 + 64 KiB are read and 64 KiB written, at 64 bytes a cycle, or 2 *
  // 16 each way.
  const std::string matmul = getMatmul(64, 256, 256, "i8", "i32");
  EXPECT_EQ(unwrap(compileText(matmul)).boundCycles, 3328U);
  EXPECT_EQ(
      unwrap(compileText(matmul, getConfig({{"hw.mesh", "4x2"}}))).boundCycles,
      4608U);
}

class ProgramTest : public testing::Test {
protected:
  static Tensor getIndex(int64_t value) {
    Tensor tensor{{ElementType::I64, {}}, std::vector<uint8_t>(sizeof(value))};
    llvm::support::endian::write64le(tensor.bytes.data(), value);
    return tensor;
  }

  const Program program =
      unwrap(compileText(R"(func.func @f(%n: index) -> tensor<?xi16> {
    %c0 = arith.constant 0 : index
    %ok = arith.cmpi sgt, %n, %c0 : index
    cf.assert %ok, "n is positive"
    %r = tensor.empty(%n) : tensor<?xi16>
    return %r : tensor<?xi16>
  })"));
};

TEST_F(ProgramTest, PoisonsAllButTheInputs) {
  const std::vector<uint8_t> memory =
      unwrap(program.createGlobalMemory(getIndex(-2)));
  EXPECT_EQ(read32le(memory.data()), static_cast<uint32_t>(-2));
  EXPECT_TRUE(std::isnan(llvm::bit_cast<float>(read32le(&memory[4]))));
  EXPECT_TRUE(std::isnan(llvm::bit_cast<double>(
      llvm::support::endian::read64le(&memory[memory.size() - 8]))));
}

TEST_F(ProgramTest, RefusesAnIndexThatTheCoreCannotHold) {
  EXPECT_THAT(
      getOutcome(program.createGlobalMemory(getIndex(int64_t{1} << 31))),
      StartsWith("invalid: argument 0 holds the index 2147483648"));
}

TEST_F(ProgramTest, ReadsAResultOnlyThroughAValidRecord) {
  std::vector<uint8_t> memory =
      unwrap(program.createGlobalMemory(getIndex(-2)));
  EXPECT_THAT(getOutcome(program.readOutputs(memory)),
              StartsWith("mismatch: "));

  uint8_t *record = &memory[program.results[0].address - regmap::GlobalBase];
  write32le(record, regmap::GlobalBase);
  write32le(record + 4, 1);
  const KernelOutputs outputs = unwrap(program.readOutputs(memory));
  EXPECT_THAT(outputs.arguments, ElementsAre(getIndex(-2)));
  EXPECT_THAT(outputs.results,
              ElementsAre(Tensor{{ElementType::I16, {1}}, {0xfe, 0xff}}));

  write32le(record + 4, memory.size());
  EXPECT_THAT(getOutcome(program.readOutputs(memory)),
              StartsWith("mismatch: "));
}

TEST_F(ProgramTest, ExplainsHaltCodes) {
  EXPECT_EQ(program.explainHalt(runtime::HaltFirstAssertion),
            "k.mlir:4:5: assertion failed: n is positive");
  EXPECT_THAT(program.explainHalt(runtime::HaltOutOfHeap),
              HasSubstr("out of heap"));
  EXPECT_THAT(program.explainHalt(runtime::HaltFirstAssertion + 1),
              HasSubstr("unknown code 0x101"));
}

} // namespace
} // namespace hilt::test
