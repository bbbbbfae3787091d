// tests/e2e/slurm.test uses a real cluster. These tests make the faults that
// would be slow or hard to make there.
#include "tests/db/Queries.h"
#include "tests/tuner/FakeEvaluator.h"
#include "tests/tuner/MockSlurm.h"
#include "tuner/schedule/Scheduler.h"
#include "tuner/slurm/Claims.h"
#include "tuner/slurm/SlurmPool.h"
#include "tuner/slurm/Task.h"

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

using namespace std::chrono_literals;

namespace hilt {
namespace {

using namespace test;
using namespace testing;
namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral Workload =
    "[[workload]]\nkernel = 'k.mlir'\n"
    "space.hw.lanes = [1, 2, 4, 8]\nspace.sw.chunks = [1, 2, 4]\n";
constexpr const char *ControllerDown =
    "Unable to contact slurm controller (connect failure)";

class SlurmTest : public Test {
protected:
  SlurmTest() {
    folder.write("k.mlir", "k");
    folder.write("s.toml", Workload);
  }

  llvm::Expected<std::unique_ptr<TrialPool>> createPool() {
    return slurm::createPool(sweep, "1d", options, {"hilt"});
  }

  Sweep load(const SweepOverrides &overrides = {}) {
    return unwrap(
        Sweep::load(path, FakeEvaluator::getFactory(behaviour), overrides));
  }

  /// Starts a new pool, and gives it the first points.
  void start(Point numPoints) {
    pool.reset();
    sweep = load();
    pool = unwrap(createPool());
    for (Point point = 0; point < numPoints; ++point)
      submit({0, point});
  }

  void submit(const Job &job) {
    EXPECT_EQ(getOutcome(pool->submit(job)), "pass");
  }

  /// Has the pool ask Slurm, collect results and submit its queue.
  llvm::Expected<TrialPool::News> tryLook() {
    std::this_thread::sleep_for(options.pollInterval);
    return pool->wait(1s);
  }
  TrialPool::News look() { return unwrap(tryLook()); }

  void runTask(
      int id, uint64_t index,
      std::function<bool()> isInterrupted = [] { return false; }) {
    const MockSlurm::Array array = cluster.getArrays().at(id - 1);
    EXPECT_EQ(getOutcome(slurm::runTask({path, array.spool, array.batch, index,
                                         "n7", std::move(isInterrupted)},
                                        FakeEvaluator::getFactory(behaviour),
                                        llvm::nulls())),
              "pass");
  }

  std::vector<int> getArraySizes() const {
    std::vector<int> sizes;
    for (const MockSlurm::Array &array : cluster.getArrays())
      sizes.push_back(array.numTasks);
    return sizes;
  }

  static std::vector<Point> getPoints(const TrialPool::News &news) {
    std::vector<Point> points;
    for (const TrialPool::Finished &finished : news.finished)
      points.push_back(finished.job.point);
    return points;
  }

  std::string getResultName(int id, Point point) const {
    return llvm::formatv("hilt-1d/results/0-{0}-trial.{1}.json", point,
                         cluster.getArrays().at(id - 1).batch);
  }
  bool exists(llvm::StringRef name) { return fs::exists(folder.getPath(name)); }

  std::string readOptions(const std::string &keys) {
    return getOutcome(slurm::readOptions(folder.write("s.toml", keys)));
  }

  MockSlurm cluster;
  ScratchFolder folder;
  std::string path = folder.getPath("s.toml");
  FakeEvaluator::Behaviour behaviour;
  slurm::Options options{.maxTasks = 2,
                         .trialsPerTask = 3,
                         .spool = folder.getPath(),
                         .pollInterval = 1ms,
                         .fileDelay = 0ms};
  Sweep sweep;
  std::unique_ptr<TrialPool> pool;
};

TEST_F(SlurmTest, JobsGoOutAsOneArrayOnceTheCallerWaits) {
  options.pollInterval = 1h;
  start(0);
  for (Point point = 0; point < 6; ++point) {
    submit({0, point});
    unwrap(pool->wait(0ms));
  }
  EXPECT_THAT(cluster.getCalls("sbatch"), IsEmpty());
  for (int round = 0; round < 5; ++round)
    unwrap(pool->wait(1ms));
  EXPECT_THAT(getArraySizes(), ElementsAre(2));
  EXPECT_THAT(cluster.getCalls("squeue"), SizeIs(1));
}

TEST_F(SlurmTest, ResultsComeBackAndAreKeptUntilTheNextWait) {
  start(6);
  look();
  runTask(1, 1);
  const TrialPool::News news = look();
  ASSERT_THAT(getPoints(news), ElementsAre(3, 4, 5));
  EXPECT_EQ(news.finished[2].result.cycles, 1000U / 2 + 4);
  EXPECT_EQ(news.finished[2].host, "n7");
  EXPECT_LT(std::chrono::system_clock::now() - news.finished[2].startedAt, 1h);
  EXPECT_TRUE(exists(getResultName(1, 3)));
  EXPECT_THAT(look().finished, IsEmpty());
  EXPECT_FALSE(exists(getResultName(1, 3)));
}

TEST_F(SlurmTest, NoMoreThanMaxTasksAreInTheQueue) {
  start(2);
  look();
  submit({0, 2});
  look();
  EXPECT_THAT(getArraySizes(), ElementsAre(2));
  runTask(1, 0);
  look();
  EXPECT_THAT(getArraySizes(), ElementsAre(2, 1));
}

TEST_F(SlurmTest, ArraysShrinkToTheClustersLimit) {
  options.maxTasks = 8;
  cluster.limitArrays(3, "Invalid job array specification");
  start(8);
  look();
  EXPECT_THAT(getArraySizes(), ElementsAre(2, 2, 2, 2));
  EXPECT_THAT(cluster.getCalls("sbatch"), SizeIs(2 + 4));
  runTask(4, 1);
  EXPECT_THAT(getPoints(look()), ElementsAre(7));
}

TEST_F(SlurmTest, AFullQueueIsWaitedFor) {
  cluster.limitArrays(0, "sbatch: error: QOSMaxSubmitJobPerUserLimit");
  start(2);
  EXPECT_THAT(look().notes, ElementsAre(HasSubstr("QOSMaxSubmitJob")));
  EXPECT_THAT(look().notes, IsEmpty());
  cluster.limitArrays(2, "");
  look();
  EXPECT_THAT(getArraySizes(), ElementsAre(2));
}

TEST_F(SlurmTest, OnlyTheFirstRefusalIsTheUsersFault) {
  start(1);
  cluster.breakCommand("sbatch", "Invalid account");
  EXPECT_EQ(getOutcome(tryLook()),
            "invalid: Slurm refuses the sweep's jobs: Invalid account");
  cluster.breakCommand("sbatch", "");
  look();
  submit({0, 1});
  cluster.breakCommand("sbatch", "Required partition not available");
  EXPECT_THAT(look().notes, ElementsAre(HasSubstr("waiting for the cluster")));
}

TEST_F(SlurmTest, AMissingCommandIsNamed) {
  cluster.removeCommand("squeue");
  EXPECT_THAT(getOutcome(createPool()),
              StartsWith("error: 'squeue' is needed"));
  EXPECT_FALSE(exists("hilt-1d"));
}

TEST_F(SlurmTest, AControllerThatIsDownLosesNoTask) {
  start(2);
  look();
  cluster.breakCommand("squeue", ControllerDown);
  EXPECT_THAT(look().notes, ElementsAre(HasSubstr(ControllerDown)));
  runTask(1, 0);
  EXPECT_THAT(getPoints(look()), ElementsAre(0));
  cluster.breakCommand("squeue", "");
  look();
  EXPECT_THAT(getArraySizes(), ElementsAre(2));
}

TEST_F(SlurmTest, PatienceEnds) {
  options.patience = 1ms;
  cluster.breakCommand("sbatch", ControllerDown);
  start(1);
  look();
  EXPECT_THAT(getOutcome(tryLook()), StartsWith("error: gave up waiting"));
}

TEST_F(SlurmTest, TheUsersFiltersHideNoTask) {
  setenv("SQUEUE_PARTITION", "other", /*overwrite=*/1);
  start(1);
  look();
  EXPECT_THAT(look().notes, IsEmpty());
  unsetenv("SQUEUE_PARTITION");
}

TEST_F(SlurmTest, ATaskThatIsHeldBackIsToldOfOnce) {
  start(2);
  look();
  cluster.setQueue("1_0 PENDING PartitionTimeLimit\n1_1 PENDING Resources\n");
  EXPECT_THAT(look().notes,
              ElementsAre("Slurm task 1_0 is pending: PartitionTimeLimit"));
  EXPECT_THAT(look().notes, IsEmpty());
}

TEST_F(SlurmTest, ALostTaskIsRepeatedWithoutWhatItFinished) {
  start(6);
  look();
  runTask(1, 0, [&] { return exists(getResultName(1, 0)); });
  cluster.setQueue("1_0 NODE_FAIL None\n1_1 SUSPENDED None\n");
  const TrialPool::News news = look();
  EXPECT_THAT(getPoints(news), ElementsAre(0));
  EXPECT_THAT(news.notes, ElementsAre("Slurm task 1_0 ended as NODE_FAIL; "
                                      "submitting 2 trials again"));
  runTask(2, 0);
  EXPECT_THAT(getPoints(look()), ElementsAre(1));
  runTask(3, 0);
  EXPECT_THAT(getPoints(look()), ElementsAre(2));
}

TEST_F(SlurmTest, AJobThatKeepsKillingItsTaskEndsAlone) {
  options.maxTasks = 1;
  start(2);
  look();
  runTask(1, 0, [] { return true; });
  folder.write("hilt-1d/logs/3_0.log", "oom-kill");
  TrialPool::News news;
  for (const char *task : {"1_0", "2_0", "3_0"}) {
    EXPECT_THAT(news.finished, IsEmpty());
    cluster.setQueue(task + std::string(" OUT_OF_MEMORY None\n"));
    news = look();
  }
  ASSERT_THAT(getPoints(news), ElementsAre(0));
  EXPECT_EQ(news.finished[0].result.status, Status::Error);
  EXPECT_THAT(news.finished[0].result.message,
              AllOf(StartsWith("the trial was lost 3 times: Slurm task 3_0 "
                               "ended as OUT_OF_MEMORY; its log is /"),
                    EndsWith("/hilt-1d-3_0.log")));
  runTask(4, 0);
  EXPECT_THAT(getPoints(look()), ElementsAre(1));

  pool->discardFiles();
  EXPECT_FALSE(exists("hilt-1d"));
  EXPECT_TRUE(exists("hilt-1d-3_0.log"));
}

TEST_F(SlurmTest, NodesThatCannotSeeTheSpoolStopTheSweep) {
  start(1);
  for (int round = 0; round < 3; ++round) {
    look();
    cluster.setQueue("");
  }
  EXPECT_THAT(getOutcome(tryLook()),
              AllOf(StartsWith("error: no task has got to work"),
                    HasSubstr("3_0 left the queue; it left no log")));
}

TEST_F(SlurmTest, AResultMayShowAfterItsTaskHasEnded) {
  options.fileDelay = 1h;
  start(1);
  look();
  cluster.setQueue("1_0 COMPLETED None\n");
  EXPECT_THAT(look().notes, IsEmpty());
  runTask(1, 0);
  EXPECT_THAT(getPoints(look()), ElementsAre(0));
  EXPECT_THAT(getArraySizes(), ElementsAre(1));
}

TEST_F(SlurmTest, ADamagedResultIsRunAgain) {
  start(2);
  look();
  runTask(1, 0);
  ASSERT_FALSE(fs::rename(folder.getPath(getResultName(1, 0)),
                          folder.getPath(getResultName(1, 1))));
  folder.write(getResultName(1, 0), R"({"host":"n7","key":"\xff)");
  folder.write("hilt-1d/results/junk.json");
  EXPECT_THAT(look().finished, IsEmpty());
  cluster.setQueue("");
  EXPECT_THAT(look().notes, ElementsAre(HasSubstr("is damaged"),
                                        HasSubstr("of another trial")));
  runTask(2, 0);
  runTask(2, 1);
  EXPECT_THAT(getPoints(look()), ElementsAre(0, 1));
}

TEST_F(SlurmTest, ANodeWithOtherFilesRunsNothing) {
  start(2);
  look();
  behaviour.rtlHash = "other";
  runTask(1, 0);
  folder.write("s.toml", "colour = 1");
  runTask(1, 1);
  const TrialPool::News news = look();
  ASSERT_THAT(news.finished, SizeIs(2));
  EXPECT_THAT(news.finished[0].result.message,
              StartsWith("on node n7: this is not the trial that was"));
  EXPECT_THAT(news.finished[1].result.message, HasSubstr("s.toml:1:"));
  for (const TrialPool::Finished &finished : news.finished)
    EXPECT_EQ(finished.result.status, Status::Error);
}

TEST_F(SlurmTest, ACrashCostsOneJobWhoseRetryRunsAgain) {
  options.maxTasks = 1;
  start(2);
  look();
  behaviour.amend = [](const Config &config, const RunOptions &, RunResult &) {
    if (config.getInteger("sw.chunks") == 1)
      std::raise(SIGKILL);
  };
  runTask(1, 0);
  TrialPool::News news = look();
  ASSERT_THAT(getPoints(news), ElementsAre(0, 1));
  EXPECT_THAT(news.finished[0].result.message, HasSubstr("died of signal 9"));
  EXPECT_EQ(news.finished[1].result.status, Status::Pass);

  submit({.point = 0, .retry = 1});
  EXPECT_THAT(look().finished, IsEmpty());
  behaviour = {};
  runTask(2, 0);
  news = look();
  ASSERT_THAT(news.finished, SizeIs(1));
  EXPECT_EQ(news.finished[0].job.retry, 1);
  EXPECT_EQ(news.finished[0].result.status, Status::Pass);
}

TEST_F(SlurmTest, ALaterPoolTakesResultsButNoErrorsAndCancelsStrays) {
  start(2);
  look();
  runTask(1, 0);
  behaviour.rtlHash = "other";
  runTask(1, 1);
  behaviour = {};
  start(2);
  EXPECT_THAT(cluster.getCalls("scancel"), ElementsAre(HasSubstr("--name=")));
  EXPECT_THAT(getPoints(look()), ElementsAre(0));
  EXPECT_EQ(cluster.getCalls("scancel").back(), "--quiet 1");
  EXPECT_THAT(getArraySizes(), ElementsAre(2, 1));
}

TEST_F(SlurmTest, AGuidedSweepEndsWithItsWinnerConfirmed) {
  behaviour.amend = [](const Config &, const RunOptions &run,
                       RunResult &result) {
    if (run.stallSeed && *run.stallSeed != 42)
      result.setFailure(fail(Status::Mismatch, "not the submitter's seed"));
  };
  sweep = load({.budget = {.trials = 9}, .searchSeed = 41});
  std::vector<Search> searches = unwrap(planSearches(sweep));
  db::Database database =
      unwrap(db::Database::openToWrite(folder.getPath("hilt.db")));
  size_t numRun = 0;
  auto runNewArrays = [&] {
    for (const std::vector<int> sizes = getArraySizes(); numRun < sizes.size();
         ++numRun)
      for (int index = 0; index < sizes[numRun]; ++index)
        runTask(static_cast<int>(numRun) + 1, index);
    return false;
  };
  const SweepOutcome outcome =
      unwrap(runSweep(sweep, searches, database,
                      {.createPool = [&](auto &&...) { return createPool(); },
                       .isInterrupted = runNewArrays},
                      llvm::nulls()));
  EXPECT_EQ(outcome.getStatus(), Status::Pass);
  EXPECT_EQ(outcome.confirmations.value_or(Confirmations()).confirmed, 1U);
  EXPECT_EQ(ask(database, "SELECT count(DISTINCT params), "
                          "min(provenance ->> 'host') FROM trials"),
            "9,n7");
  EXPECT_FALSE(exists("hilt-1d"));
}

TEST_F(SlurmTest, ASpoolStaysInItsFolder) {
  options.spool = folder.getPath("spool");
  unwrap(slurm::createPool(sweep, "/../..", options, {"hilt"}))->discardFiles();
  EXPECT_TRUE(exists("s.toml"));
  options.spool = folder.getPath("a\\b");
  EXPECT_THAT(getOutcome(createPool()), HasSubstr("has a backslash"));
  options.spool = path;
  EXPECT_THAT(getOutcome(createPool()), StartsWith("invalid: cannot create"));
}

TEST_F(SlurmTest, TheFilesKeysReachSbatch) {
  folder.write("s.toml", R"(executor = "slurm"
    [slurm]
    partition = "night"
    account = "hw"
    memory = "4G"
    time_limit = "1h30s"
    sbatch_args = ["--qos=low", "--exclusive"]
    spool = "a%j"
    poll_interval = "0.01s"
    )" + Workload.str());
  options = unwrap(slurm::readOptions(path));
  EXPECT_TRUE(options.isChosen);
  start(1);
  look();
  EXPECT_THAT(
      cluster.getCalls("sbatch"),
      ElementsAre(AllOf(HasSubstr("--partition=night --account=hw --mem=4G "
                                  "--time=61 --qos=low --exclusive"),
                        HasSubstr("/a%%j/hilt-1d/logs/%A_%a.log"))));
}

TEST_F(SlurmTest, BadKeysAreRefusedWithTheirPlace) {
  for (auto [keys, message] :
       {std::pair{"executor = 'slrum'", "did you mean 'slurm'?"},
        {"slurm = 1", "'slurm'"},
        {"slurm.partiton = 'a'", "did you mean 'partition'?"},
        {"slurm.partition = ''", "is empty"},
        {"slurm.max_tasks = 0", "at least 1"},
        {"slurm.trials_per_task = 10001", "at most 10000"},
        {"slurm.time_limit = '1:00:00'", "1:00:00"},
        {"slurm.poll_interval = '0s'", "0s"},
        {"slurm.sbatch_args = ['-q', 'low']", "takes long options"},
        {"slurm.sbatch_args = ['--qos low']", "takes long options"},
        {"slurm.sbatch_args = ['--array=1-9']", "cannot have --array"}})
    EXPECT_THAT(readOptions(keys), AllOf(StartsWith("invalid: " + path + ":1:"),
                                         HasSubstr(message)));
}

TEST(SlurmClaimsTest, OnlyTheFirstJobOfARunSimulates) {
  const ScratchFolder folder;
  slurm::Claims first(folder.getPath()), second(folder.getPath());
  EXPECT_FALSE(first.hasTwin({0, 1}, {.run = "a"}));
  EXPECT_TRUE(second.hasTwin({0, 2}, {.run = "a"}));
  EXPECT_FALSE(second.hasTwin({0, 3}, {.run = "b"}));
  EXPECT_FALSE(second.hasTwin({.point = 1, .retry = 1}, {.run = "a"}));
  EXPECT_FALSE(second.hasTwin({0, 2, Job::Mode::Simulate}, {.run = "a"}));
}

TEST(SlurmClaimsTest, ARunStandsForDeeperFifosUntilOneRefusesAPush) {
  const ScratchFolder folder;
  slurm::Claims first(folder.getPath()), second(folder.getPath());
  EXPECT_FALSE(first.hasTwin({0, 1}, {"a", "f", {4, 4}}));
  EXPECT_TRUE(second.hasTwin({0, 2}, {"b", "f", {4, 8}}));
  EXPECT_FALSE(second.hasTwin({0, 3}, {"c", "f", {16, 2}}));
  second.settle({.runKey = {"c", "f", {16, 2}}});
  first.settle({.runKey = {.run = "a"}});
  EXPECT_FALSE(first.hasTwin({0, 4}, {"d", "f", {8, 8}}));
  EXPECT_TRUE(first.hasTwin({0, 5}, {"e", "f", {32, 2}}));
}

} // namespace
} // namespace hilt
