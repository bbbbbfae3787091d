#include "tests/tuner/SweepFixture.h"

#include <csignal>

namespace hilt {
namespace {

using namespace test;

/// Each trial's depth, and that of the trial which it is derived from.
constexpr llvm::StringLiteral SelectOrigins = R"(
  SELECT trial.params ->> '$."hw.fifo_depth"', origin.params ->> '$."hw.fifo_depth"'
  FROM trials AS trial LEFT JOIN trials AS origin ON origin.id = trial.derived_from
  WHERE trial.sweep = (SELECT max(id) FROM sweeps) ORDER BY 1)";

/// The program has one elastic FIFO, which refuses pushes below a depth of 8.
class TwinsTest : public SweepFixture {
protected:
  TwinsTest() {
    behaviour.getRunKey = [](const Config &config) {
      const int64_t depth = config.getInteger("hw.fifo_depth");
      return RunKey{std::to_string(depth), "outline", {depth}};
    };
    amend = [](const Config &config, auto &, RunResult &result) {
      if (config.getInteger("hw.fifo_depth") < 8)
        result.runKey.fifos.clear();
    };
  }
};

TEST_F(TwinsTest, EqualRunsAreSimulatedOnceHoweverManyWorkersThereAre) {
  setKeys("space.sw.block_x.range = [1, 12]");
  EXPECT_EQ(run({.numWorkers = 4}).totals.derived, 11);
  EXPECT_EQ(getVisits().size(), 1U);
  EXPECT_EQ(ask(path, "SELECT DISTINCT status, cycles, derivation FROM trials "
                      "WHERE derived_from"),
            "pass,251,same program and hardware");
}

TEST_F(TwinsTest, OnlyAFifoThatNeverRefusedStandsForDeeperOnes) {
  setKeys("space.hw.fifo_depth = [2, 4, 16, 32, 8, 64]");
  run();
  EXPECT_EQ(ask(path, SelectOrigins), "2,;4,;8,;16,;32,16;64,16");
  EXPECT_EQ(ask(path, "SELECT count(DISTINCT area) FROM trials"), "6");
}

TEST_F(TwinsTest, ATrialThatWaitedInVainIsSimulatedAfterAll) {
  setKeys("space.hw.fifo_depth = [1, 2, 3, 4, 5, 6]");
  EXPECT_EQ(run({.numWorkers = 6}).totals.derived, 0);
  EXPECT_EQ(getVisits().size(), 6U);
}

TEST_F(TwinsTest, ATwinThatCrashesLeavesTheRunToAnother) {
  setKeys("space.sw.block_x.range = [1, 4]", "retries = 0");
  amend = [&](auto &, auto &, auto &) {
    if (getVisits().size() == 1)
      std::raise(SIGKILL);
  };
  run({.numWorkers = 4});
  EXPECT_EQ(ask(path,
                "SELECT status, count(*), count(derived_from) FROM trials "
                "GROUP BY status ORDER BY status"),
            "error,1,0;pass,3,2");
}

TEST_F(TwinsTest, AnEarlierSweepStandsForALaterOneUntilSomethingChanges) {
  setKeys("set.hw.fifo_depth = 8");
  run();
  setKeys("set.hw.fifo_depth = 16");
  run();
  EXPECT_EQ(ask(path, SelectOrigins), "16,8");
  behaviour.rtlHash = "changed";
  run();
  EXPECT_EQ(ask(path, SelectOrigins), "16,");
}

TEST_F(TwinsTest, ARetryIsNotItsOwnTwin) {
  setKeys("", "retries = 1");
  amend = [](auto &, auto &, auto &) { std::raise(SIGKILL); };
  run();
  EXPECT_EQ(getVisits().size(), 2U);
}

TEST_F(TwinsTest, ARefutationReachesEverySweepBeforeAndAfter) {
  amend = [](auto &, const RunOptions &options, RunResult &result) {
    if (options.exact)
      result.status = Status::Trap;
  };
  setKeys("space.hw.fifo_depth = [8, 16, 32]");
  run();
  overrides.confirms = true;
  run();
  EXPECT_EQ(getVisits().size(), 2U);
  overrides.confirms = false;
  setKeys("space.hw.fifo_depth = [8, 64]\nspace.sw.block_x = [0, 1]");
  run();
  EXPECT_EQ(ask(path, "SELECT DISTINCT status, confirmed FROM trials"),
            "trap,0");
}

TEST_F(TwinsTest, ARefutedWinnerTakesItsTwinsWithIt) {
  overrides.confirms = true;
  setKeys("space.sw.block_x.range = [1, 12]");
  amend = [](auto &, const RunOptions &options, RunResult &result) {
    if (options.stallSeed)
      result.status = Status::Trap;
  };
  run();
  EXPECT_EQ(ask(path, "SELECT DISTINCT status FROM trials"), "trap");
  EXPECT_EQ(getVisits().size(), 1U + 2U);
}

} // namespace
} // namespace hilt
