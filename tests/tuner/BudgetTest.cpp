#include "tuner/Budget.h"

#include "tests/support/Helpers.h"

namespace hilt {
namespace {

using namespace test;
using namespace std::chrono;

TEST(BudgetTest, DurationsAddUpTheirParts) {
  EXPECT_EQ(unwrap(parseDuration("90s")), 90s);
  EXPECT_EQ(unwrap(parseDuration("1.5h")), 90min);
  EXPECT_EQ(unwrap(parseDuration(" 1h 30 min ")), 90min);
  EXPECT_EQ(unwrap(parseDuration("1d1h1m1s")), 25h + 61s);
  for (const char *text :
       {"", "5", "h", "-1h", "0s", "1h30", "1..2h", "1e9h", "400d"})
    EXPECT_NE(getOutcome(parseDuration(text)), "pass") << text;
}

TEST(BudgetTest, OnlyTimesOfDayParse) {
  for (const char *text :
       {"", "6", "24:00", "6:60", "6:00pm", "-1:00", "1:2:3:4"})
    EXPECT_NE(getOutcome(ClockTime::parse(text)), "pass") << text;
}

TEST(BudgetTest, AClockTimeIsTheNextOnTheLocalClock) {
  // Clocks go forward an hour in the night after this evening.
  setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", /*overwrite=*/1);
  tzset();
  const auto tenInTheEvening = sys_days(2026y / March / 28) + 21h;
  auto getWait = [&](const char *text) {
    return unwrap(ClockTime::parse(text)).getNext(tenInTheEvening) -
           tenInTheEvening;
  };
  EXPECT_EQ(getWait("22:00:30"), 30s);
  EXPECT_EQ(getWait("6:00"), 7h);
  EXPECT_EQ(getWait("22:00"), 23h);
  unsetenv("TZ");
  tzset();
}

} // namespace
} // namespace hilt
