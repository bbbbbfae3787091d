#include "tests/tuner/SweepFixture.h"
#include "tuner/search/GaussianProcess.h"
#include "tuner/search/Pressures.h"

#include <cmath>

namespace hilt {
namespace {

using namespace test;

/// 2,304 points.
constexpr const char *Valley = R"(
  space.hw.lanes = {range = [1, 32], power_of_two = true}
  space.hw.spm_kib = {range = [4, 512], power_of_two = true}
  space.sw.block_x = [0, 1, 2, 4, 8, 16, 32, 64]
  space.sw.fusion = ['off', 'store', 'recompute']
  space.sw.double_buffer = [false, true]
)";

/// The least is 10,000, at one point alone.
void descend(const Config &config, const RunOptions &, RunResult &result) {
  auto getDistance = [&](const char *name, double best) {
    return std::abs(
        std::log2(std::max<double>(config.getInteger(name), 0.5) / best));
  };
  result.cycles =
      std::lround(10000 * (1 + 0.3 * getDistance("hw.lanes", 8)) *
                  (1 + 0.1 * getDistance("hw.spm_kib", 32) +
                   0.1 * getDistance("sw.block_x", 4)) *
                  (config.getChoice("sw.fusion") == "store" ? 1 : 1.2) *
                  (config.getBoolean("sw.double_buffer") ? 1 : 1.1));
}

class GuidedTest : public SweepFixture {
protected:
  GuidedTest() { amend = descend; }

  std::string askLatest(const std::string &columns,
                        const std::string &rest = "") {
    return ask(path,
               "SELECT " + columns +
                   " FROM trials WHERE sweep = (SELECT max(id) FROM sweeps) " +
                   rest);
  }
};

TEST_F(GuidedTest, FindsTheOneBestOfThousandsInFiftyTrials) {
  setKeys(Valley, "budget.trials = 50\nhistory = false");
  for (const uint64_t seed : {1, 2, 3}) {
    overrides.searchSeed = seed;
    run();
    EXPECT_EQ(askLatest("count(DISTINCT key), min(cycles)"), "50,10000");
  }
}

TEST_F(GuidedTest, TriesEveryPointOnceIfItMay) {
  setKeys("space.hw.lanes = [1, 2, 4, 8]\nspace.sw.block_x.range = [0, 9]",
          "strategy = 'guided'");
  run({.numWorkers = 20});
  EXPECT_EQ(askLatest("count(DISTINCT key), count(*)"), "40,40");
  EXPECT_EQ(run().totals.reused, 40);
}

TEST_F(GuidedTest, LearnsWhereTrialsFailAndKeepsWithinLimits) {
  setKeys(Valley,
          "budget.trials = 40\nobjective = 'area'\nlimits.cycles = 13500");
  amend = [](const Config &config, const RunOptions &options,
             RunResult &result) {
    descend(config, options, result);
    if (config.getInteger("hw.spm_kib") < 16)
      result.setFailure(fail(Status::Infeasible, "too small"));
  };
  run();
  EXPECT_THAT(output, testing::ContainsRegex(
                          "settings\n[^\n]*hw.lanes=4 hw.spm_kib=32"));
}

TEST_F(GuidedTest, SpreadsOverAFront) {
  setKeys("space.hw.lanes.range = [1, 12]\nspace.hw.spm_kib = [8, 16, 64, 256, "
          "512]\n"
          "space.hw.imem_kib = [8, 16, 32, 64, 128]",
          "budget.trials = 40\nobjective = ['cycles', 'area']");
  amend = nullptr;
  run();
  EXPECT_EQ(askLatest("count(*)", R"(AND params ->> '$."hw.spm_kib"' = 8
                                     AND params ->> '$."hw.imem_kib"' = 8)"),
            "12");
}

TEST_F(GuidedTest, ResumesWithinItsBudget) {
  setKeys(Valley, "budget.trials = 20");
  run({.isInterrupted = [&] { return getVisits().size() >= 10; }});
  const int before = std::stoi(askLatest("count(*)"));
  EXPECT_EQ(run().id, 1);
  EXPECT_EQ(askLatest("count(*)"), "20");
  EXPECT_EQ(getVisits().size(), 20U - before);
}

TEST_F(GuidedTest, ResumesTwoEntriesOfOneName) {
  setKeys(R"(constraints = ['sw.block_x < 10']
             space.sw.block_x.range = [0, 19]
             [[workload]]
             kernel = 'k.mlir'
             set.sw.chunks = 1
             constraints = ['sw.block_x >= 10']
             space.sw.block_x.range = [0, 19])",
          "budget.trials = 15");
  run({.isInterrupted = [&] { return getVisits().size() >= 13; }});
  EXPECT_EQ(run().id, 1);
  EXPECT_EQ(askLatest("count(*)"), "20");
}

TEST_F(GuidedTest, ALaterNightStartsWithTheWinnerAndGoesOnToNewPoints) {
  setKeys(Valley, "budget.trials = 50");
  run();
  overrides.budget.trials = 20;
  EXPECT_EQ(run().totals.reused, 5);
  EXPECT_EQ(askLatest("cycles", "ORDER BY id LIMIT 1"), "10000");

  // After a change the old trials are only hints.
  behaviour.rtlHash = "changed";
  amend = [](const Config &config, const RunOptions &options,
             RunResult &result) {
    descend(config, options, result);
    result.cycles = result.cycles.value_or(0) * 2;
  };
  EXPECT_EQ(run().totals.reused, 0);
  EXPECT_EQ(askLatest("cycles", "ORDER BY id LIMIT 1"), "20000");
}

TEST_F(GuidedTest, FindsTheChipThatSuitsTwoWorkloads) {
  // Alone, one would have 2 lanes and the other 32.
  amend = [](const Config &config, auto &, RunResult &result) {
    const auto wish = static_cast<double>(config.getInteger("sw.chunks"));
    const double miss = std::log2(config.getInteger("hw.lanes") / wish);
    result.cycles =
        std::lround(1000 * std::exp(miss * miss / 10) *
                    (1 + std::abs(config.getInteger("sw.block_x") - 5) / 10.0) *
                    (1 + 8.0 / config.getInteger("hw.spm_kib")));
  };
  std::string text = R"(
    budget.trials = 30
    [chip]
    space.hw.lanes = {range = [1, 32], power_of_two = true}
    space.hw.spm_kib = [4, 8, 16, 32])";
  for (const int wish : {2, 32})
    text += llvm::formatv(R"(
      [[workload]]
      kernel = 'k.mlir'
      name = 'k{0}'
      set.sw.chunks = {0}
      space.sw.block_x.range = [1, 8])",
                          wish);
  folder.write("s.toml", text);
  run();
  EXPECT_EQ(askLatest("count(*)", R"(AND params ->> '$."hw.lanes"' = 8
                                     AND params ->> '$."hw.spm_kib"' = 32
                                     AND params ->> '$."sw.block_x"' = 5)"),
            "2");
  EXPECT_LE(std::stoi(askLatest("count(*)")), 60);
}

TEST(GuidedBoundTest, APointWhoseBoundCannotWinComesLast) {
  Space space(unwrap(Target::load("stencil")));
  ASSERT_EQ(getOutcome(space.addDimension({"sw.chunks", {}, {1, 1, 40}})),
            "pass");
  auto isHopeless = [](Point point) { return point % 4 != 0; };
  auto getBound = [&](const Config &config) {
    return isHopeless(config.getInteger("sw.chunks") - 1) ? 101 : 99;
  };
  auto strategy = unwrap(createGuidedStrategy(
      {.members = {{.space = &space, .getBound = getBound}}}));
  std::vector<bool> hopeless;
  while (std::optional<Job> job = strategy->propose()) {
    hopeless.push_back(isHopeless(job->point));
    strategy->observe(*job, {.cycles = hopeless.back() ? 102 : 100});
  }
  ASSERT_EQ(hopeless.size(), 40U);
  const auto firstHope = llvm::find(hopeless, false);
  EXPECT_EQ(std::count(firstHope, firstHope + 10, false), 10);
}

TEST(PressuresTest, StallsPointToTheParametersThatRelieveThem) {
  const db::TrialRecord trial{
      .cycles = 100,
      .counters = llvm::json::Object{{"bank_conflict_stalls", 50},
                                     {"stream_full_stalls", 20}},
      .bottleneck = "global_memory",
      .activity = llvm::json::Object{{"columns", 2}, {"rows", 1}}};
  EXPECT_DOUBLE_EQ(getPressure(trial, "hw.spm_banks"), 0.25);
  EXPECT_DOUBLE_EQ(getPressure(trial, "sw.stream_depth.a_b"), 0.1);
  EXPECT_DOUBLE_EQ(getPressure(trial, "hw.global_bytes"), 0.5);
  EXPECT_DOUBLE_EQ(getPressure(trial, "hw.lanes"), 0);
}

TEST(GaussianProcessTest, InterpolatesAndKnowsWhereItCannot) {
  auto at = [](double x) { return GaussianProcess::Input{{x}, {x - 0.5}}; };
  std::vector<GaussianProcess::Input> inputs;
  std::vector<double> values;
  for (const double x : {0.0, 0.1, 0.2, 0.3, 0.4, 0.5}) {
    inputs.push_back(at(x));
    values.push_back(std::sin(4 * x));
  }
  GaussianProcess model({0});
  model.fit(inputs, values, /*adapts=*/true);
  EXPECT_NEAR(model.predict(at(0.25)).mean, std::sin(1.0), 0.01);
  const GaussianProcess::Estimate far = model.predict(at(1));
  EXPECT_GT(far.deviation, 10 * model.predict(at(0.25)).deviation);

  model.expect(at(1));
  EXPECT_NEAR(model.predict(at(1)).mean, far.mean, 1e-9);
  EXPECT_LT(model.predict(at(1)).deviation, far.deviation / 10);
}

} // namespace
} // namespace hilt
