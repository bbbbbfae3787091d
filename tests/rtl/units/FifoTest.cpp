#include "FifoRtl.h"
#include "tests/rtl/units/Bench.h"

#include <gtest/gtest.h>

namespace hilt::test {
namespace {

TEST(Fifo, FollowsAQueueUnderRandomTraffic) {
  constexpr size_t Depth = 5;
  Random random(1);
  Clocked<FifoRtl> rtl;
  rtl.push_i = rtl.pop_i = 0;
  rtl.reset();

  std::deque<uint32_t> model;
  for (uint32_t cycle = 0; cycle < 20'000; ++cycle) {
    ASSERT_EQ(rtl.valid_o, !model.empty());
    ASSERT_EQ(rtl.full_o, model.size() == Depth);
    if (!model.empty())
      ASSERT_EQ(rtl.head_o, model.front());

    // The bias swings, to reach both ends often.
    bool filling = cycle / 16 % 2;
    rtl.push_i = !rtl.full_o && random.oneIn(4) != filling;
    rtl.pop_i = rtl.valid_o && random.oneIn(3) == filling;
    rtl.data_i = cycle;
    if (rtl.push_i)
      model.push_back(cycle);
    if (rtl.pop_i)
      model.pop_front();
    rtl.tick();
  }
}

} // namespace
} // namespace hilt::test
