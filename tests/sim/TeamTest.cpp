#include "harness/sim/Team.h"

#include <gmock/gmock.h>

namespace hilt {
namespace {

TEST(Team, EachRoundRunsEachNumberOnceAndEndsBeforeTheNext) {
  for (const unsigned size : {1, 2, 5}) {
    Team team(size);
    std::vector<unsigned> got(70), want(got.size());
    for (uint32_t round = 0; round < 2000; ++round) {
      const uint32_t count = round * 7 % got.size();
      team.run(count, [&](uint32_t number) { ++got[number]; });
      for (uint32_t number = 0; number < count; ++number)
        ++want[number];
      ASSERT_EQ(got, want);
    }
  }
}

} // namespace
} // namespace hilt
