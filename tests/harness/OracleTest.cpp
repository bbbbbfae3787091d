#include "harness/verdict/Oracle.h"
#include "harness/verdict/Verdict.h"
#include "tests/harness/Tensors.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr int64_t Size = 256;

/// Rounds x * 3 + 1 to an integer. The first body yields {1} and the second
/// rounds {2}, each `x` or `sum`.
constexpr const char *Rounding = R"(
  #map = affine_map<(i) -> (i)>
  #each = {{indexing_maps = [#map, #map], iterator_types = ["parallel"]}
  !F = tensor<256xf32>
  !I = tensor<256xi32>
  func.func @f(%a: !F) -> !I {{
    %one = arith.constant 1.0 : f32
    %three = arith.constant 3.0 : f32
    %empty = tensor.empty() : !I
    %b = linalg.generic #each ins(%a : !F) outs(%a : !F) {{
    ^bb0(%x: f32, %old: f32):
      {0}
      linalg.yield %{1} : f32
    } -> !F
    %c = linalg.generic #each ins(%b : !F) outs(%empty : !I) {{
    ^bb0(%x: f32, %old: i32):
      {0}
      %whole = math.roundeven %{2} : f32
      %integer = arith.fptosi %whole : f32 to i32
      linalg.yield %integer : i32
    } -> !I
    return %c : !I
  })";
constexpr llvm::StringLiteral Arithmetic = R"(
      %product = arith.mulf %x, %three : f32
      %sum = arith.addf %product, %one : f32)";

/// Element 0 is a tie, 2.5, and all others are 4.
class RoundingOracle : public testing::Test {
protected:
  enum class Layout { OneBody, TwoBodies };

  void load(Layout layout) {
    bool joined = layout == Layout::OneBody;
    folder.write("kernel.mlir",
                 llvm::formatv(Rounding, Arithmetic, joined ? "x" : "sum",
                               joined ? "sum" : "x")
                     .str());
    std::vector<float> input(Size, 1);
    input[0] = 0.5;
    folder.write("in_0.npy", toNpy(makeFloats(input)));
    workload = unwrap(Workload::load({.path = folder.getPath()}));
  }

  /// The right result, with `step` added to the first `count` elements.
  static Tensor makeResult(int count, int step) {
    std::vector<int32_t> values(Size, 4);
    values[0] = 2;
    for (int i = 0; i < count; ++i)
      values[i] += step;
    return makeTensor({ElementType::I32, {Size}}, values);
  }

  std::string check(const Tensor &result, const Tolerance &tolerance = {}) {
    return getOutcome(oracle.check(
        *workload,
        [&](const Reference &reference, std::vector<std::string> &added) {
          return judge({workload->inputs, {result}}, *workload, reference,
                       tolerance, Comparison::WithinTolerance, &added);
        },
        remarks));
  }

  ScratchFolder folder;
  std::optional<Workload> workload;
  Oracle oracle{Oracle::Subject::Kernel};
  std::vector<std::string> remarks;
};

TEST_F(RoundingOracle, ARequantisationInOneBodyIsExact) {
  load(Layout::OneBody);
  EXPECT_EQ(check(makeResult(0, 0)), "pass");
  EXPECT_THAT(check(makeResult(1, 1)), StartsWith("mismatch"));
  EXPECT_THAT(remarks, IsEmpty());
}

TEST_F(RoundingOracle, ASumThatMayBeContractedCanTipARounding) {
  load(Layout::TwoBodies);
  EXPECT_EQ(check(makeResult(1, 1)), "pass");
  EXPECT_THAT(remarks, ElementsAre(HasSubstr("tip a rounding")));
}

TEST_F(RoundingOracle, ButExcusesNeitherManyStepsNorALargeOne) {
  load(Layout::TwoBodies);
  EXPECT_THAT(check(makeResult(5, 1)), StartsWith("mismatch"));
  EXPECT_THAT(check(makeResult(1, 3)), StartsWith("mismatch"));
  EXPECT_THAT(check(makeResult(1, 1), {.noiseFactor = 0}),
              StartsWith("mismatch"));
}

TEST_F(RoundingOracle, AnotherProgramMayTipAnyTie) {
  folder.write("result_0.npy", toNpy(makeResult(1, 1)));
  load(Layout::OneBody);
  EXPECT_EQ(check(makeResult(0, 0)), "pass");
  EXPECT_THAT(remarks, ElementsAre(HasSubstr("result_0.npy")));
  EXPECT_THAT(check(makeResult(1, 1)), HasSubstr("differs from the reference"));
}

} // namespace
} // namespace hilt::test
