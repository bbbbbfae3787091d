#include "tuner/Space.h"

#include <gtest/gtest.h>

namespace hilt {
namespace {

TEST(Space, FindsEachValueOfARangeWiderThanAnInteger) {
  constexpr int64_t Step = 3'000'000'000'000'000'000;
  const Space::Dimension dimension{
      .parameter = "sw.salt",
      .range = {.first = -3 * Step, .step = Step, .count = 7}};
  EXPECT_EQ(dimension.getValue(6), "9000000000000000000");
  for (uint64_t index = 0; index < dimension.size(); ++index)
    EXPECT_EQ(dimension.find(dimension.getValue(index)), index);
  EXPECT_EQ(dimension.find("8999999999999999999"), std::nullopt);
}

} // namespace
} // namespace hilt
