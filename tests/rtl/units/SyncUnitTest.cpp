#include "SyncUnitRtl.h"
#include "tests/rtl/units/Bench.h"

#include <gtest/gtest.h>

namespace hilt::test {
namespace {

using namespace regmap;

class SyncUnit : public testing::Test {
protected:
  SyncUnit() {
    rtl.reg_i = rtl.busy_i = rtl.events_i[0] = rtl.events_i[1] = 0;
    rtl.reset();
  }

  Answer offer(const RegisterWrites &writes) {
    RegisterDriver driver;
    driver.add(writes);
    return driver.drive(rtl);
  }

  Clocked<SyncUnitRtl> rtl;
};

TEST_F(SyncUnit, AWaitTakesItsCountOnceTheEventHasIt) {
  Random random(1);
  std::array<uint32_t, NumEvents> counts{};
  for (int cycle = 0; cycle < 20'000; ++cycle) {
    auto pickEvent = [&] {
      return random.pick<uint32_t>({1, 2, NumEvents - 1});
    };
    uint32_t event = pickEvent();
    uint32_t wanted = random.below(12);
    bool enough = counts[event] >= wanted;
    ASSERT_EQ(offer(waitFor(event, wanted)), enough ? Accepted : Blocked);
    counts[event] -= enough ? wanted : 0;

    for (auto &port : getElements(rtl.events_i)) {
      Event added{random.below(4), random.oneIn(2) ? 0 : pickEvent()};
      port = std::bit_cast<uint64_t>(added);
      counts[added.id] += added.amount;
    }
    rtl.tick();
  }
}

TEST_F(SyncUnit, AFenceWaitsOnlyForTheUnitsOfItsMask) {
  rtl.busy_i = 1 << FenceVector;
  EXPECT_EQ(offer({{RegFence, 1 << FenceVector | 1}}), Blocked);
  EXPECT_EQ(offer({{RegFence, ~(1U << FenceVector)}}), Accepted);
}

TEST_F(SyncUnit, AHaltWaitsForEveryUnit) {
  rtl.busy_i = 1 << FenceCoreStores;
  offer({{RegHalt, 0}});
  EXPECT_FALSE(rtl.halted_o);
  rtl.busy_i = 0;
  EXPECT_EQ(offer({{RegHalt, 0}}), Blocked);
  EXPECT_TRUE(rtl.halted_o);
  EXPECT_EQ(offer({{RegHalt, 3}}), Refused);
}

} // namespace
} // namespace hilt::test
