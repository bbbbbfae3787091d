#include "harness/tensors/Samples.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/RandomInputs.h"
#include "harness/verdict/Metrics.h"
#include "tests/harness/Tensors.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>

namespace hilt::test {
namespace {

using enum ElementType;
using testing::HasSubstr;
using testing::Optional;
using Shape = llvm::SmallVector<int64_t, 4>;

constexpr int64_t Any = TensorType::Dynamic;

/// "3 of 1x4xi8" for a stack, and else the type.
std::string split(const Shape &array, const Shape &input) {
  auto samples = splitSamples(createZeros({I8, array}), {I8, input});
  if (!samples)
    return getOutcome(samples.takeError());
  return (samples->isStack ? std::to_string(samples->tensors.size()) + " of "
                           : "") +
         toString(samples->tensors.front().type);
}

TEST(Samples, AnArrayThatFitsIsOneSample) {
  EXPECT_EQ(split({1, 4}, {1, 4}), "1x4xi8");
  EXPECT_EQ(split({5, 6}, {1, 5, 6, 1}), "1x5x6x1xi8");
  EXPECT_EQ(split({9, 5, 6}, {Any, 1, 5, 6}), "9x1x5x6xi8");
  EXPECT_EQ(split({3, 5, 6}, {Any, 3, 5, 6}), "1x3x5x6xi8");
  EXPECT_EQ(split({5, 6}, {Any, 1, 5, 6}), "1x1x5x6xi8");
}

TEST(Samples, AnyOtherIsAStackAlongItsFirstAxis) {
  EXPECT_EQ(split({9, 4}, {1, 4}), "9 of 1x4xi8");
  EXPECT_EQ(split({9, 5, 6}, {1, 1, 5, 6}), "9 of 1x1x5x6xi8");
  EXPECT_EQ(split({9, 2, 4}, {2, 4}), "9 of 2x4xi8");
  EXPECT_EQ(split({9}, {}), "9 of i8");
}

TEST(Samples, NothingElseIsReshaped) {
  EXPECT_THAT(split({6, 5}, {1, 5, 6}), HasSubstr("expected 1x5x6xi8"));
  EXPECT_THAT(split({30}, {1, 5, 6}), HasSubstr("found 30xi8"));
  EXPECT_THAT(split({4, 4}, {2, 4}), HasSubstr("found 4x4xi8"));
  EXPECT_THAT(split({0, 4}, {1, 4}), HasSubstr("samples, not 0"));
  EXPECT_THAT(split({MaxSamples + 1, 0}, {1, 0}), HasSubstr("1 to 65536"));
}

TEST(Samples, StackingUndoesSplitting) {
  for (const auto &[array, input] : {std::pair<Shape, Shape>{{3, 4}, {1, 4}},
                                     {{3, 2, 4}, {2, 4}},
                                     {{3}, {}}}) {
    Tensor stack = generateInput({F32, array}, 1, 0);
    Samples samples = unwrap(splitSamples(stack, {F32, input}));
    EXPECT_EQ(stackSamples(llvm::to_vector_of<const Tensor *>(
                  llvm::make_pointer_range(samples.tensors))),
              stack);
  }
  Tensor one = makeFloats({1});
  Tensor two = makeFloats({1, 2});
  EXPECT_EQ(stackSamples({&one, &two}), std::nullopt);
}

TEST(Metrics, PoolAllTensors) {
  ErrorMeter meter;
  meter.add(makeFloats({3, 1}), makeFloats({3, 0}));
  meter.add(makeTensor<uint8_t>({U8, {2}}, {2, 2}),
            makeTensor<uint8_t>({U8, {2}}, {0, 4}));
  Metrics metrics = meter.getMetrics();
  EXPECT_EQ(metrics.maxAbsError, 2);
  EXPECT_DOUBLE_EQ(metrics.relativeRmsError, 3.0 / 5);
  EXPECT_THAT(metrics.top1Agreement, Optional(0.5));
}

TEST(Metrics, LeaveOutUnwrittenArgumentsAndStayFinite) {
  ErrorMeter meter;
  Tensor input = makeFloats({7, 8});
  KernelOutputs baseline{{input}, {makeFloats({NAN})}};
  meter.add(baseline, baseline, {input});
  EXPECT_EQ(meter.getMetrics().relativeRmsError, 0);
  EXPECT_EQ(meter.getMetrics().top1Agreement, std::nullopt);
  meter.add(makeFloats({NAN}), makeFloats({1}));
  EXPECT_EQ(meter.getMetrics().maxAbsError, DBL_MAX);
  EXPECT_EQ(meter.getMetrics().relativeRmsError, DBL_MAX);
}

} // namespace
} // namespace hilt::test
