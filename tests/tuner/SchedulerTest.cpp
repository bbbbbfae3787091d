#include "tests/tuner/SweepFixture.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

namespace hilt {
namespace {

using namespace test;
using testing::HasSubstr;

constexpr llvm::StringLiteral SelectResults = R"(
  SELECT params ->> '$."hw.lanes"', status, cycles FROM trials
  WHERE sweep = (SELECT max(id) FROM sweeps) ORDER BY 1)";
constexpr llvm::StringLiteral AllPass =
    "1,pass,1001;2,pass,501;4,pass,251;8,pass,126";

class SchedulerTest : public SweepFixture {
protected:
  SchedulerTest() {
    setKeys("space.hw.lanes = [1, 2, 4, 8]");
    amend = [this](const Config &config, const RunOptions &options,
                   RunResult &result) {
      if (atFourLanes && config.getInteger("hw.lanes") == 4)
        atFourLanes(options, result);
    };
  }

  size_t countWorkers() const {
    std::vector<pid_t> visits = getVisits();
    return std::set(visits.begin(), visits.end()).size();
  }

  /// Runs the sweep in a process of its own.
  pid_t launch(const ScheduleOptions &options = {}) {
    pid_t child = fork();
    if (child == 0)
      [&]() noexcept { _exit(toExitCode(run(options).getStatus())); }();
    return child;
  }

  static int waitFor(pid_t child) {
    int status = 0;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    return status;
  }

  std::function<void(const RunOptions &, RunResult &)> atFourLanes;
};

TEST_F(SchedulerTest, WorkersStayAliveAcrossTrials) {
  EXPECT_EQ(run({.numWorkers = 2}).getStatus(), Status::Pass);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
  EXPECT_EQ(getVisits().size(), 4U);
  EXPECT_EQ(countWorkers(), 2U);
}

TEST_F(SchedulerTest, ExcludedPointsAreNoTrialsButInfeasibleOnesAre) {
  setKeys("space.hw.lanes = [1, 2, 4]\nset.sw.vector_width = 4\n"
          "constraints = ['hw.lanes > 1']");
  EXPECT_EQ(run().getStatus(), Status::Pass);
  EXPECT_EQ(ask(path, SelectResults), "2,infeasible,;4,pass,251");
}

TEST_F(SchedulerTest, SummaryHasCountsBuildsAndTheBestPoints) {
  atFourLanes = [](const RunOptions &options, RunResult &result) {
    *options.progress << "Building " << "a model\n";
    result.modelBuilt = true;
    result.cycles = 1;
    result.setFailure(fail(Status::Mismatch, "wrong\nin detail"));
  };
  EXPECT_EQ(run().getStatus(), Status::Mismatch);
  EXPECT_THAT(output,
              testing::StartsWith(R"(Starting sweep 1 (s): 4 points on 1 worker
Building a model
mismatch: k with sw.chunks=1 hw.lanes=4: wrong
Sweep 1: 4 trials, 3 pass, 1 mismatch; 0 reused, 1 model build
Some trials failed; the column `message` of the view `trials` says why.

workload  target   sweep  id  cycles  bound_cycles)"));
  EXPECT_THAT(output, testing::ContainsRegex(
                          " 4 +126 .* hw.lanes=8 sw.chunks=1\n"
                          ".* 2 +501 .* hw.lanes=2 sw.chunks=1\n"
                          ".* 1 +1001 .* hw.lanes=1 sw.chunks=1\n$"));
}

TEST_F(SchedulerTest, ANewSweepListsTheTrialsThatItReuses) {
  setKeys("space.hw.lanes = [2, 4]");
  run();
  setKeys("space.hw.lanes = [1, 2, 4, 8]");
  SweepOutcome outcome = run();
  EXPECT_EQ(outcome.id, 2);
  EXPECT_EQ(outcome.totals.reused, 2);
  EXPECT_EQ(getVisits().size(), 2U);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
}

TEST_F(SchedulerTest, AReusedFailureStillFailsTheSweep) {
  atFourLanes = [](auto &, RunResult &result) { result.status = Status::Trap; };
  run();
  EXPECT_EQ(run().getStatus(), Status::Trap);
  EXPECT_EQ(getVisits().size(), 0U);
}

TEST_F(SchedulerTest, AChangedKernelGetsNoOldResults) {
  run();
  folder.write("k.mlir", "changed");
  EXPECT_EQ(run().totals.reused, 0);
  EXPECT_EQ(getVisits().size(), 4U);
}

TEST_F(SchedulerTest, ACrashFailsOneTrialWhichIsTriedAgainNextTime) {
  atFourLanes = [](auto &, auto &) { std::raise(SIGKILL); };
  EXPECT_EQ(run().getStatus(), Status::Error);
  EXPECT_EQ(ask(path, SelectResults),
            "1,pass,1001;2,pass,501;4,error,;8,pass,126");
  EXPECT_EQ(getVisits().size(), 6U);
  EXPECT_EQ(countWorkers(), 4U);
  EXPECT_THAT(ask(path, "SELECT message FROM trials"), HasSubstr("signal 9"));

  atFourLanes = nullptr;
  EXPECT_EQ(run().getStatus(), Status::Pass);
  EXPECT_EQ(getVisits().size(), 1U);
}

TEST_F(SchedulerTest, APassingFaultOfTheMachineIsRetriedAndNotStored) {
  atFourLanes = [&](auto &, RunResult &result) {
    if (getVisits().size() == 3)
      result.setFailure(fail(Status::Error, "No space left on device"));
  };
  EXPECT_EQ(run().getStatus(), Status::Pass);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
  EXPECT_THAT(output, HasSubstr("trying again after error: k with"));
}

TEST_F(SchedulerTest, AHungTrialIsKilledAndTheOthersGoOn) {
  setKeys("space.hw.lanes = [4, 8]", "trial_timeout = '2s'\nretries = 0");
  atFourLanes = [](auto &, auto &) { std::raise(SIGSTOP); };
  EXPECT_EQ(run().getStatus(), Status::Error);
  EXPECT_EQ(ask(path, SelectResults), "4,error,;8,pass,126");
  EXPECT_THAT(output, HasSubstr("the trial hung"));
}

TEST_F(SchedulerTest, WhenTheTimeIsUpTheSweepFinishesWithWhatItHas) {
  setKeys("space.hw.lanes = [8, 4]",
          "strategy = 'grid'\nbudget.duration = '0.1s'");
  atFourLanes = [](auto &, auto &) { pause(); };
  const SweepOutcome outcome = run();
  EXPECT_TRUE(outcome.finished && outcome.ranOutOfTime);
  EXPECT_EQ(ask(path, SelectResults), "8,pass,126");
}

TEST_F(SchedulerTest, AModelThatDidNotBuildIsTriedAgainNextTime) {
  atFourLanes = [](auto &, RunResult &result) {
    result.boundCycles = 1;
    result.status = Status::Invalid;
  };
  EXPECT_EQ(run().getStatus(), Status::Invalid);
  atFourLanes = nullptr;
  EXPECT_EQ(run().totals.reused, 3);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
}

TEST_F(SchedulerTest, TheToolsOfAKilledWorkerDieWithIt) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  setKeys("set.hw.lanes = 4", "retries = 0\ntrial_timeout = '0.3s'");
  atFourLanes = [](auto &, auto &) {
    fork();
    pause();
  };
  run();
  close(ends[1]);
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 0);
  close(ends[0]);
}

TEST_F(SchedulerTest, NoDesignWithinTheLimitsFailsTheSweep) {
  setKeys("space.hw.lanes = [1, 2]", "limits.cycles = 500");
  EXPECT_EQ(toExitCode(run().getStatus()), 1);
  setKeys("space.hw.lanes = [1, 2]", "limits.cycles = 501");
  EXPECT_EQ(run().getStatus(), Status::Pass);
}

TEST_F(SchedulerTest, AReusedTrialNamesTheFilesOfItsOwnSweep) {
  run();
  folder.write("moved/k.mlir", "k");
  folder.write("s.toml",
               "[[workload]]\nkernel = 'moved/k.mlir'\nset.sw.chunks = 1");
  EXPECT_EQ(run().totals.reused, 1);
  EXPECT_THAT(
      ask(path, "SELECT provenance ->> 'kernel' FROM trials WHERE sweep = 2"),
      testing::EndsWith("moved/k.mlir"));
}

TEST_F(SchedulerTest, AReusedTrialGetsTheCostsOfTheDay) {
  folder.write("mine.toml", "extends = 'stencil'");
  setKeys("target = 'mine.toml'");
  run();
  folder.write("mine.toml",
               "extends = 'stencil'\ncosts.area.memory.scale = 100");
  EXPECT_EQ(run().totals.reused, 1);
  EXPECT_EQ(
      ask(path,
          "SELECT count(DISTINCT area), count(DISTINCT energy) FROM trials"),
      "2,2");
}

TEST_F(SchedulerTest, AWorkerThatExitsHasCrashedToo) {
  atFourLanes = [](auto &, auto &) { _exit(0); };
  EXPECT_EQ(run().getStatus(), Status::Error);
  EXPECT_THAT(output, HasSubstr("the worker exited with status 0"));
}

TEST_F(SchedulerTest, ALongMessageArrivesWhole) {
  atFourLanes = [](auto &, RunResult &result) {
    result.message.assign(1'000'000, '\n');
  };
  run();
  EXPECT_EQ(ask(path, "SELECT max(length(message)) FROM trials"), "1000000");
}

TEST_F(SchedulerTest, AResultFromEditedRtlIsNotKeptUnderTheOldKey) {
  atFourLanes = [](auto &, RunResult &result) {
    result.provenance.rtlHash = "edited";
  };
  EXPECT_EQ(run().getStatus(), Status::Error);
  EXPECT_THAT(output, HasSubstr("the RTL was changed"));
}

TEST_F(SchedulerTest, AnInterruptKeepsFinishedTrialsAndStopsWorkers) {
  atFourLanes = [](auto &, auto &) { pause(); };
  SweepOutcome outcome =
      run({.isInterrupted = [&] { return getVisits().size() == 3; }});
  EXPECT_FALSE(outcome.finished);
  EXPECT_EQ(ask(path, SelectResults), "1,pass,1001;2,pass,501");
  EXPECT_NE(kill(getVisits().back(), 0), 0);

  atFourLanes = nullptr;
  EXPECT_EQ(run().id, outcome.id);
  EXPECT_THAT(output, HasSubstr("Resuming sweep 1"));
  EXPECT_EQ(getVisits().size(), 2U);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
}

TEST_F(SchedulerTest, AnUnfinishedSweepOfAnOldKernelIsNotResumed) {
  run({.isInterrupted = [] { return true; }});
  folder.write("k.mlir", "changed");
  EXPECT_EQ(run().id, 2);
}

TEST_F(SchedulerTest, WorkersDieWithAKilledParentAndTheSweepResumes) {
  atFourLanes = [](auto &, auto &) {
    kill(getppid(), SIGKILL);
    pause();
  };
  // The pipe ends when the last process that has inherited it does.
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  EXPECT_TRUE(WIFSIGNALED(waitFor(launch())));
  close(ends[1]);
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 0);
  close(ends[0]);
  EXPECT_EQ(ask(path, SelectResults), "1,pass,1001;2,pass,501");

  atFourLanes = nullptr;
  EXPECT_EQ(run().id, 1);
  EXPECT_EQ(getVisits().size(), 2U);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
}

TEST_F(SchedulerTest, TwoProcessesMayRunOneSweepAtOnce) {
  std::array children{launch({.numWorkers = 2}), launch({.numWorkers = 2})};
  for (pid_t child : children)
    EXPECT_EQ(waitFor(child), 0);
  EXPECT_EQ(ask(path, SelectResults), AllPass);
  EXPECT_EQ(ask(path, "SELECT DISTINCT count(*) FROM trials GROUP BY sweep"),
            "4");
}

} // namespace
} // namespace hilt
