#include "harness/verdict/Verdict.h"
#include "harness/verdict/Compare.h"
#include "tests/harness/Tensors.h"
#include "tests/support/Helpers.h"

#include "compiler/Driver/Program.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

namespace hilt::test {
namespace {

using testing::HasSubstr;
using testing::Optional;
using testing::StartsWith;

constexpr auto Poison = std::bit_cast<float>(Program::PoisonWord);
constexpr auto AllOnes = std::bit_cast<float>(~0U);

bool passes(float got, float want, double noise = 0, Tolerance tolerance = {}) {
  return !compareValues(makeFloats({got}), makeFloats({want}), {noise},
                        tolerance);
}

TEST(Compare, IntegersAreExactAndTheFirstAreShown) {
  TensorType type{ElementType::I32, {2, 4}};
  EXPECT_EQ(compareValues(makeTensor<int32_t>(type, {0, -1, 0, 1, 1, 1, 1, 1}),
                          makeTensor<int32_t>(type, std::vector<int32_t>(8)),
                          {}, {.rtol = 9, .atol = 9}),
            "6 of 8 elements\n  [0, 1]: got -1, want 0"
            "\n  [0, 3]: got 1, want 0\n  [1, 0]: got 1, want 0"
            "\n  [1, 1]: got 1, want 0\n  [1, 2]: got 1, want 0");
}

TEST(Compare, ShapesMustAgree) {
  EXPECT_EQ(compareValues(makeFloats({1}), makeFloats({1, 1}), {}, {}),
            "it is 1xf32, not 2xf32");
}

TEST(Compare, EachTermOfTheToleranceCounts) {
  EXPECT_TRUE(passes(1.000005F, 1));
  EXPECT_FALSE(passes(1.00002F, 1));
  EXPECT_TRUE(passes(1.00002F, 1, 0, {.rtol = 1e-4}));
  EXPECT_FALSE(passes(2e-30F, 1e-30F));
  EXPECT_TRUE(passes(2e-30F, 1e-30F, 0, {.atol = 1e-20}));
  EXPECT_TRUE(passes(3e-7F, 0, 1e-7));
  EXPECT_FALSE(passes(3e-7F, 0, 1e-7, {.noiseFactor = 2}));
}

TEST(Compare, DoublesAreHeldTighter) {
  TensorType type{ElementType::F64, {}};
  Tensor one = makeTensor<double>(type, {1});
  EXPECT_TRUE(
      compareValues(makeTensor<double>(type, {1 + 1e-10}), one, {}, {}));
  EXPECT_FALSE(
      compareValues(makeTensor<double>(type, {1 + 1e-14}), one, {}, {}));
}

TEST(Compare, ARuntimesFilesAreHeldToItsPrecision) {
  auto passesAt = [](unsigned precision, float got, float want, double noise) {
    return passes(got, want, noise,
                  getRuntimeTolerance({}, ElementType::F32, precision));
  };
  EXPECT_FALSE(passesAt(24, 1.0005F, 1, 0));
  EXPECT_TRUE(passesAt(11, 1.0005F, 1, 0));
  EXPECT_FALSE(passesAt(11, 1.004F, 1, 0));
  EXPECT_TRUE(passesAt(8, 1.004F, 1, 0));
  EXPECT_TRUE(passesAt(11, 1e-3F, 0, 1e-6));
  EXPECT_TRUE(passesAt(24, 1e-7F, 0, 0));
  EXPECT_FALSE(passesAt(24, 1e-6F, 0, 0));
}

TEST(Compare, ASpreadCoversOnlyWhatTipsCanReach) {
  auto bytes = [](std::initializer_list<uint8_t> values) {
    return makeTensor<uint8_t>({ElementType::U8, {4}}, values);
  };
  const Tensor exact = bytes({5, 5, 5, 5});
  SpreadMeter meter(exact);
  auto covers = [&](const Tensor &got) {
    return isWithinSpread(got, exact, {}, {}, meter.getSpread());
  };
  meter.add(bytes({6, 5, 5, 5}));
  meter.add(bytes({6, 5, 5, 5}));
  EXPECT_TRUE(covers(bytes({6, 5, 5, 5})));
  EXPECT_FALSE(covers(bytes({7, 5, 5, 5})));
  EXPECT_FALSE(covers(bytes({5, 5, 6, 5})));

  // One run alone reached an element, so another may too.
  meter.add(bytes({6, 4, 5, 5}));
  EXPECT_TRUE(covers(bytes({5, 5, 6, 5})));
  EXPECT_FALSE(covers(bytes({5, 5, 6, 6})));
}

TEST(Compare, AHugeElementExcusesNoOther) {
  EXPECT_EQ(compareValues(makeFloats({1e9, 1.001}), makeFloats({1e9, 1}),
                          {64, 0}, {}),
            "1 of 2 elements\n  [1]: got 1.001, want 1 within 1.0e-05");
}

TEST(Compare, SpecialValuesMatchInKind) {
  EXPECT_TRUE(passes(-NAN, NAN));
  EXPECT_TRUE(passes(INFINITY, INFINITY));
  EXPECT_TRUE(passes(-0.0F, 0));
  EXPECT_FALSE(passes(NAN, 1));
  EXPECT_FALSE(passes(1, NAN));
  EXPECT_FALSE(passes(-INFINITY, INFINITY));
  EXPECT_FALSE(passes(3e38F, INFINITY));
  EXPECT_TRUE(passes(3e38F, INFINITY, INFINITY));
  EXPECT_FALSE(passes(3e38F, INFINITY, INFINITY, {.noiseFactor = 0}));
}

TEST(Compare, PoisonNeverPasses) {
  EXPECT_FALSE(passes(Poison, NAN));
  EXPECT_FALSE(passes(Poison, Poison));
  EXPECT_FALSE(passes(Poison, 1, INFINITY));
  EXPECT_FALSE(passes(AllOnes, NAN));
  EXPECT_TRUE(passes(AllOnes, AllOnes));
  EXPECT_THAT(compareValues(makeFloats({Poison}), makeFloats({1}), {}, {}),
              Optional(HasSubstr("got nan (never written)")));
}

TEST(Compare, OnlyNaNsMayDifferInTheirBits) {
  auto isSame = [](float got, float want) {
    return !compareBitsOrNaN(makeFloats({got}), makeFloats({want}));
  };
  EXPECT_TRUE(isSame(1, 1));
  EXPECT_TRUE(isSame(-NAN, NAN));
  EXPECT_FALSE(isSame(std::nextafter(1.0F, 2.0F), 1));
  EXPECT_FALSE(isSame(-0.0F, 0));
  EXPECT_FALSE(isSame(NAN, 1));
  EXPECT_FALSE(isSame(1, NAN));
  EXPECT_FALSE(isSame(Poison, NAN));
  EXPECT_FALSE(isSame(AllOnes, NAN));
}

/// Argument 0 is only read, argument 1 goes from 2 to 3, and the result is 4.
class Verdict : public testing::Test {
protected:
  Verdict() {
    folder.write("kernel.mlir", R"(
      func.func @f(%a: memref<1xf32>, %b: memref<1xf32>) -> tensor<1xf32> {
        %r = arith.constant dense<4.0> : tensor<1xf32>
        return %r : tensor<1xf32>
      })");
    write("in_0.npy", 1);
    write("in_1.npy", 2);
  }

  std::string write(llvm::StringRef name, float value) {
    return folder.write(name, toNpy(makeFloats({value})));
  }

  static KernelOutputs makeOutputs(float a, float b, float result) {
    return {{makeFloats({a}), makeFloats({b})}, {makeFloats({result})}};
  }

  std::string check(float a, float b, float result) {
    Reference reference{makeOutputs(1, 3, 4), {{0}, {0}}, {{0}}};
    return getOutcome(judge(makeOutputs(a, b, result),
                            unwrap(Workload::load(options)), reference, {}));
  }

  ScratchFolder folder;
  WorkloadOptions options{.path = folder.getPath()};
};

TEST_F(Verdict, HoldsEveryOutputAgainstTheReference) {
  EXPECT_EQ(check(1, 3.000001, 4), "pass");
  EXPECT_THAT(check(1, 2, 5),
              testing::AllOf(
                  StartsWith("mismatch: argument 1 differs from the reference"),
                  HasSubstr("\nresult 0 differs from the reference")));
}

TEST_F(Verdict, AReorderedSumPassesUnlessItMustBeBitExact) {
  folder.write("kernel.mlir", R"(
    func.func @f(%a: tensor<1xf32>, %b: tensor<1xf32>) -> tensor<1xf32> {
      %sum = arith.addf %a, %b : tensor<1xf32>
      %r = arith.subf %sum, %a : tensor<1xf32>
      return %r : tensor<1xf32>
    })");
  constexpr float A = 1000;
  constexpr float B = 0.1F;
  write("in_0.npy", A);
  write("in_1.npy", B);
  Workload workload = unwrap(Workload::load(options));
  Reference reference =
      unwrap(computeReference(workload.kernel, workload.inputs));
  auto judgeAs = [&](float result, Comparison comparison) {
    return getOutcome(
        judge(makeOutputs(A, B, result), workload, reference, {}, comparison));
  };
  EXPECT_EQ(judgeAs((A + B) - A, Comparison::BitExact), "pass");
  EXPECT_EQ(judgeAs((A - A) + B, Comparison::WithinTolerance), "pass");
  EXPECT_THAT(
      judgeAs((A - A) + B, Comparison::BitExact),
      HasSubstr(
          "bit for bit: 1 of 1 elements\n  [0]: got 0.1, want 0.099975586"));
}

TEST_F(Verdict, ComparesSparseResultsByTheirElements) {
  folder.write("kernel.mlir", R"(
    !sparse = tensor<1xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
    func.func @f(%a: tensor<1xf32>, %b: tensor<1xf32>) -> !sparse {
      %r = sparse_tensor.convert %a : tensor<1xf32> to !sparse
      return %r : !sparse
    })");
  const Workload workload = unwrap(Workload::load(options));
  auto holding = [](std::optional<float> value) {
    KernelOutputs outputs = makeOutputs(1, 2, 0);
    outputs.results[0] = Tensor::getSparse(ElementType::F32, {1});
    if (value)
      outputs.results[0].addEntry({0}, makeFloats({*value}).bytes);
    return outputs;
  };
  auto compare = [&](std::optional<float> got, std::optional<float> want) {
    return getOutcome(
        judge(holding(got), workload, {holding(want), {{0}, {0}}, {{}}}, {}));
  };
  EXPECT_EQ(compare(1.000001, 1), "pass");
  EXPECT_EQ(compare(0, std::nullopt), "pass");
  EXPECT_EQ(compare(std::nullopt, 0), "pass");
  EXPECT_THAT(compare(std::nullopt, 1), HasSubstr("[0]: got 0, want 1"));
  EXPECT_THAT(compare(1, std::nullopt), HasSubstr("[0]: got 1, want 0"));
}

TEST_F(Verdict, GivesAnUnwrittenArgumentNoTolerance) {
  EXPECT_THAT(check(1.000001, 3, 4),
              HasSubstr("argument 0 must come back unchanged"));
}

TEST_F(Verdict, NotesTheOutputsThatItCanHardlyCheck) {
  write("in_0.npy", NAN);
  Workload workload = unwrap(Workload::load(options));
  EXPECT_THAT(findWeakChecks({makeOutputs(NAN, 3, INFINITY), {{0}, {1}}, {{0}}},
                             workload),
              testing::IsEmpty());
  EXPECT_THAT(
      findWeakChecks({makeOutputs(NAN, NAN, 4), {{0}, {0}}, {{INFINITY}}},
                     workload),
      testing::ElementsAre(StartsWith("argument 1 is hardly checked in 1 of 1"),
                           StartsWith("result 0 is hardly checked in 1 of 1")));
}

TEST_F(Verdict, ChecksExpectedFilesToo) {
  write("out_1.npy", 3);
  EXPECT_EQ(check(1, 3, 4), "pass");
  std::string path = write("result_0.npy", 5);
  EXPECT_THAT(
      check(1, 3, 4),
      HasSubstr("result 0 agrees with the reference, but differs from " +
                path));
}

TEST_F(Verdict, AnArgumentWithoutItsFileMayNotChange) {
  write("result_0.npy", 4);
  EXPECT_THAT(check(1, 3, 4), HasSubstr("argument 1 has no out_1.npy"));
}

TEST_F(Verdict, ExpectedFilesHoldOnlyForTheCasesInputs) {
  write("out_1.npy", 9);
  options.inputs[0] = write("same.npy", 1);
  EXPECT_THAT(check(1, 3, 4), StartsWith("mismatch"));
  options.inputs[1] = write("other.npy", 7);
  EXPECT_EQ(check(1, 3, 4), "pass");
}

TEST_F(Verdict, TheHashCoversInputsAndExpectedFiles) {
  auto hash = [&] { return unwrap(Workload::load(options)).inputsHash; };
  std::string first = hash();
  options.seed = 1;
  EXPECT_EQ(hash(), first);
  write("out_1.npy", 3);
  std::string second = hash();
  EXPECT_NE(second, first);
  write("in_0.npy", 0);
  EXPECT_NE(hash(), second);
}

} // namespace
} // namespace hilt::test
