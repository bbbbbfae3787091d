#include "tests/reference/Kernels.h"

#include "llvm/ADT/Sequence.h"

#include <gmock/gmock.h>

#include <cmath>

namespace hilt::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;

constexpr float Infinity = std::numeric_limits<float>::infinity();

/// How many of `values` are further from result 0 than its noise allows.
template <typename T>
size_t countAlarms(const Reference &reference, const std::vector<T> &values) {
  return llvm::count_if(
      llvm::zip_equal(values, getValues<T>(reference.outputs.results[0]),
                      reference.resultNoise[0]),
      [](auto element) {
        auto [got, want, noise] = element;
        return std::abs(got - want) > RecommendedNoiseFactor * noise;
      });
}

/// Computes %r from the elements %x and %y of two vectors.
Reference runElementwise(llvm::StringRef body, std::vector<Tensor> inputs) {
  return unwrap(run(llvm::formatv(R"(
    func.func @f(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {{
      %c = linalg.map ins(%a, %b : tensor<?xf32>, tensor<?xf32>)
                      outs(%a : tensor<?xf32>) (%x: f32, %y: f32, %old: f32) {{
        {0}
        linalg.yield %r : f32
      }
      return %c : tensor<?xf32>
    })",
                                  body)
                        .str(),
                    std::move(inputs)));
}

TEST(Noise, IsZeroForWhatIsCopiedOrChosen) {
  Reference reference =
      runElementwise(R"(
      %negative = arith.cmpf olt, %x, %y : f32
      %sum = arith.addf %x, %y : f32
      %larger = arith.maximumf %x, %y : f32
      %r = arith.select %negative, %larger, %sum : f32)",
                     {makeFloats({1, 3}), makeFloats({2, 2})});
  EXPECT_THAT(reference.resultNoise[0], ElementsAre(0, Gt(0)));
  EXPECT_THAT(reference.argumentNoise[0], Each(0));
}

TEST(Noise, AllowsOnlyTwoStepsOfARoundingThatTips) {
  Reference reference = unwrap(run(R"(
    func.func @f(%a: tensor<2xf32>) -> tensor<2xf32> {
      %sum = arith.addf %a, %a : tensor<2xf32>
      %whole = math.roundeven %sum : tensor<2xf32>
      return %whole : tensor<2xf32>
    })",
                                   {makeFloats({1.25, 1})}));
  EXPECT_EQ(countAlarms<float>(reference, {3, 2}), 0U);
  EXPECT_EQ(countAlarms<float>(reference, {5, 3}), 2U);
}

TEST(Noise, OfAHugeElementDoesNotReachTheOthers) {
  Reference reference =
      runElementwise("%r = arith.addf %x, %y : f32",
                     {makeFloats({1e30F, 1e-9F}), makeFloats({1e30F, 1e-9F})});
  EXPECT_THAT(reference.resultNoise[0], ElementsAre(Gt(1e23), Lt(1e-14)));
}

TEST(Noise, IsInfiniteOnlyWhereRoundingDecidesWhetherAValueIsFinite) {
  Reference reference = runElementwise(
      R"(
      %difference = arith.subf %x, %y : f32
      %r = math.sqrt %difference : f32)",
      {makeFloats({Infinity, 1, 0, 1}), makeFloats({1, 2, 0, 1})});
  EXPECT_THAT(reference.resultNoise[0], ElementsAre(0, 0, 0, Infinity));
}

TEST(Noise, IsInfiniteWhereAnotherOrderAvoidsAnOverflowOrANaN) {
  // As `x + y`, this gives 3e38, infinity, infinity, NaN and 3.
  Reference reference = runElementwise(
      R"(
      %twice = arith.addf %x, %x : f32
      %once = arith.subf %twice, %x : f32
      %r = arith.addf %once, %y : f32)",
      {makeFloats({3e38, Infinity, 1, NAN, 1}),
       makeFloats({1, 1, Infinity, 1, 2})});
  EXPECT_THAT(reference.resultNoise[0],
              ElementsAre(Infinity, Infinity, 0, 0, Lt(1e-4)));
}

TEST(Noise, HoldsADivisionByZeroToItsResult) {
  Reference reference = runElementwise(
      "%r = arith.divf %x, %y : f32", {makeFloats({1, 0}), makeFloats({0, 0})});
  EXPECT_THAT(reference.resultNoise[0], ElementsAre(0, 0));
}

TEST(Noise, LeavesAWholeExponentWhole) {
  Reference reference = runElementwise("%r = math.powf %x, %y : f32",
                                       {makeFloats({-3}), makeFloats({2})});
  EXPECT_THAT(reference.resultNoise[0], Each(Lt(1e-4)));
}

TEST(Noise, AllowsContractionWhereAMillionDifferencesCancelExactly) {
  TensorType type{ElementType::F32, {1 << 20}};
  Tensor a = generateInput(type, /*seed=*/1, 0);
  Reference reference = runElementwise(R"(
      %xx = arith.mulf %x, %x : f32
      %yy = arith.mulf %y, %y : f32
      %r = arith.subf %xx, %yy : f32)",
                                       {a, a});
  std::vector<float> fused = getValues<float>(a);
  for (float &x : fused)
    x = std::fma(x, x, -(x * x));
  EXPECT_THAT(getValues<float>(reference.outputs.results[0]), Each(0));
  EXPECT_EQ(countAlarms(reference, fused), 0);
}

TEST(Noise, AllowsALongSumInAnotherOrder) {
  constexpr int64_t Rows = 200;
  constexpr int64_t Columns = 5000;
  Reference reference = unwrap(run(R"(
    func.func @f(%a: tensor<200x5000xf64>, %x: tensor<5000xf64>)
        -> tensor<200xf64> {
      %zero = arith.constant dense<0.0> : tensor<200xf64>
      %y = linalg.matvec ins(%a, %x : tensor<200x5000xf64>, tensor<5000xf64>)
                         outs(%zero : tensor<200xf64>) -> tensor<200xf64>
      return %y : tensor<200xf64>
    })"));
  auto a = getValues<double>(reference.outputs.arguments[0]);
  auto x = getValues<double>(reference.outputs.arguments[1]);
  std::vector<double> y(Rows);
  for (int64_t i = (Rows * Columns) - 1; i >= 0; --i)
    y[i / Columns] = std::fma(a[i], x[i % Columns], y[i / Columns]);
  EXPECT_NE(y, getValues<double>(reference.outputs.results[0]));
  EXPECT_EQ(countAlarms(reference, y), 0);
}

/// Ten steps of a weighted average over 25 neighbours, in the order of `taps`.
Reference runStencil(llvm::ArrayRef<int> taps) {
  std::string body = "%s0 = arith.constant 0.0 : f32\n";
  for (auto [i, tap] : llvm::enumerate(taps))
    body += llvm::formatv(R"(
        %w{1} = arith.constant {3:f4} : f32
        %v{1} = stencil.access %a[{2}] : !F
        %p{1} = arith.mulf %v{1}, %w{1} : f32
        %s{1} = arith.addf %s{0}, %p{1} : f32)",
                          i, i + 1, tap, 0.04 + (0.001 * tap));
  return unwrap(run(llvm::formatv(R"(
    !F = !stencil.field<[-12,212]xf32>
    func.func @f(%f: !F) -> !F {{
      affine.for %step = 0 to 10 {{
        stencil.apply(%a = %f : !F) outs (%f : !F) {{
          {0}
          stencil.return %s{1} : f32
        } to <[0], [200]>
      }
      return %f : !F
    })",
                                  body, taps.size())
                        .str()));
}

TEST(Noise, AllowsReorderedTapsButNotADroppedOne) {
  auto taps = llvm::to_vector(llvm::seq_inclusive(-12, 12));
  Reference reference = runStencil(taps);
  auto getAlarms = [&] {
    return countAlarms(reference,
                       getValues<float>(runStencil(taps).outputs.results[0]));
  };
  std::ranges::reverse(taps);
  EXPECT_EQ(getAlarms(), 0);
  taps.pop_back();
  EXPECT_GT(getAlarms(), 195);
}

TEST(Noise, SurvivesALoopThatEndsOnlyInExactArithmetic) {
  Reference reference = unwrap(run(R"(
    func.func @f() -> f32 {
      %one = arith.constant 1.0 : f32
      %end = arith.constant 100.0 : f32
      %r = scf.while (%x = %one) : (f32) -> f32 {
        %more = arith.cmpf one, %x, %end : f32
        scf.condition(%more) %x : f32
      } do {
      ^bb0(%x: f32):
        %next = arith.addf %x, %one : f32
        scf.yield %next : f32
      }
      return %r : f32
    })"));
  EXPECT_THAT(getValues<float>(reference.outputs.results[0]), ElementsAre(100));
  EXPECT_THAT(reference.resultNoise[0], ElementsAre(0));
}

TEST(Noise, IsTheSameEveryTime) {
  auto getNoise = [] {
    return runElementwise("%r = arith.divf %x, %y : f32",
                          {makeFloats({1, 2, 3}), makeFloats({3, 7, 11})})
        .resultNoise[0];
  };
  Noise noise = getNoise();
  EXPECT_THAT(noise, Each(Gt(0)));
  EXPECT_EQ(noise, getNoise());
}

} // namespace
} // namespace hilt::test
