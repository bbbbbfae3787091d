#include "tuner/Sweep.h"

#include "tests/support/Helpers.h"
#include "tests/tuner/FakeEvaluator.h"
#include "tuner/Keys.h"
#include "tuner/search/Search.h"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

namespace hilt {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

class SweepTest : public testing::Test {
protected:
  SweepTest() {
    folder.write("kernels/k.mlir", "k");
    folder.write("sweeps/k.mlir", "another");
  }

  llvm::Expected<Sweep> loadFile(const std::string &text) {
    llvm::Expected<Sweep> sweep =
        Sweep::load(folder.write("sweeps/s.toml", text),
                    FakeEvaluator::getFactory(behaviour), overrides);
    if (sweep)
      if (llvm::Error error = planSearches(*sweep).moveInto(searches))
        return error;
    return sweep;
  }

  /// `keys` are those of one workload, and start on line 3.
  llvm::Expected<Sweep> load(const std::string &keys) {
    return loadFile(header + keys);
  }

  std::vector<std::string> getPoints(const std::string &keys) {
    Sweep sweep = unwrap(load(keys));
    SweepWorkload &workload = sweep.workloads.front();
    std::vector<std::string> points;
    while (std::optional<Job> job = searches.front().strategy->propose())
      points.push_back(workload.space.describe(job->point));
    EXPECT_EQ(points.size(), countTrials(searches));
    return points;
  }

  std::string getKey(const std::string &keys = "") {
    Sweep sweep = unwrap(load(keys));
    const SweepWorkload &workload = sweep.workloads.front();
    return getTrialKey(workload, unwrap(workload.space.getConfig(0)));
  }

  void expectRefused(llvm::Expected<Sweep> sweep, int line, const char *cause) {
    EXPECT_THAT(getOutcome(std::move(sweep)),
                AllOf(testing::StartsWith(
                          "invalid: " + folder.getPath("sweeps/s.toml") + ":" +
                          std::to_string(line) + ":"),
                      HasSubstr(cause)));
  }

  ScratchFolder folder;
  FakeEvaluator::Behaviour behaviour;
  SweepOverrides overrides;
  /// Of the sweep that was loaded last.
  std::vector<Search> searches;
  std::string header = "[[workload]]\nkernel = '../kernels/k.mlir'\n";
};

TEST_F(SweepTest, GridKeepsTheOrderOfTheFile) {
  EXPECT_THAT(getPoints(R"(
    constraints = ["sw.vector_width <= hw.lanes"]
    set.hw.mesh = "2x2"
    [workload.space]
    sw.vector_width = [4, 2]
    "hw.lanes" = [2, 4])"),
              ElementsAre("hw.mesh=2x2 sw.vector_width=4 hw.lanes=4",
                          "hw.mesh=2x2 sw.vector_width=2 hw.lanes=2",
                          "hw.mesh=2x2 sw.vector_width=2 hw.lanes=4"));
}

TEST_F(SweepTest, ConstraintsSeeDefaults) {
  EXPECT_THAT(getPoints("constraints = ['sw.vector_width > 2']\n"
                        "space.hw.lanes = [2, 4]"),
              ElementsAre("hw.lanes=4"));
}

TEST_F(SweepTest, RangesIncludeBothEnds) {
  EXPECT_THAT(getPoints("space.hw.lanes = {range = [2, 8], step = 3}"),
              ElementsAre("hw.lanes=2", "hw.lanes=5", "hw.lanes=8"));
  EXPECT_THAT(
      getPoints("space.sw.chunks = {range = [3, 8], power_of_two = true}"),
      ElementsAre("sw.chunks=4", "sw.chunks=8"));
  EXPECT_THAT(getPoints("space.hw.link_bytes.range = [8, 20]"),
              ElementsAre("hw.link_bytes=8", "hw.link_bytes=16"));
  EXPECT_THAT(
      getPoints("space.hw.mesh.range = [1, 2]"),
      ElementsAre("hw.mesh=1x1", "hw.mesh=1x2", "hw.mesh=2x1", "hw.mesh=2x2"));
}

TEST_F(SweepTest, ABudgetMakesTheSearchGuided) {
  EXPECT_EQ(unwrap(load("")).record.strategy, "grid");
  for (const std::string budget :
       {"trials = 3", "duration = '1h'", "until = 06:00:00"})
    EXPECT_EQ(
        unwrap(loadFile("budget." + budget + "\n" + header)).record.strategy,
        "guided");
  overrides = {.strategy = "grid", .budget = {.trials = 2}};
  EXPECT_THAT(getPoints("space.hw.lanes = [1, 2, 4]"),
              ElementsAre("hw.lanes=1", "hw.lanes=2"));
}

TEST_F(SweepTest, ALimitOnTheAreaTakesPointsAway) {
  const std::string space = "space.hw.lanes = [1, 2, 4]\n";
  const Sweep sweep = unwrap(load(space));
  const double middle =
      estimateArea(unwrap(sweep.workloads.front().space.getConfig(1)))
          .value_or(0);
  EXPECT_THAT(
      getPoints(space + "limits.area = " + std::to_string(middle + 1e-4)),
      ElementsAre("hw.lanes=1", "hw.lanes=2"));
  expectRefused(load(space + "limits.area = 0.001"), 1,
                "the limit of 0.001 mm² on the area leaves no point");
}

TEST_F(SweepTest, AChipOwnsTheHardwareAndTheGoal) {
  const std::string chip = "[chip]\nspace.hw.lanes = [2, 4]\n" + header;
  expectRefused(loadFile(chip + "set.hw.spm_kib = 8"), 5, "belongs in [chip]");
  expectRefused(loadFile(chip + "objective = 'area'"), 5, "belongs in [chip]");
  expectRefused(loadFile(chip + "target = 'pim'"), 5, "belongs in [chip]");
  expectRefused(loadFile(chip + "weight = 0"), 5, "above 0");
  expectRefused(loadFile(chip + header), 5, "called 'k' already");
  expectRefused(loadFile("[chip]\nset.sw.chunks = 1\n" + header), 2,
                "belongs in a [[workload]]");
  expectRefused(loadFile("budget.trials = 5\n" + chip +
                         "constraints = ['hw.lanes == 2']\n" + header +
                         "name = 'other'\nconstraints = ['hw.lanes == 4']"),
                4, "no chip meets the constraints of all workloads");
}

TEST_F(SweepTest, OnlyTheKernelIsRequired) {
  Sweep sweep = unwrap(load(""));
  EXPECT_EQ(sweep.record.name, "s");
  EXPECT_EQ(sweep.workloads.front().name, "k");
  EXPECT_EQ(sweep.workloads.front().space.getTarget()->name, "stencil");
  EXPECT_THAT(getPoints(""), ElementsAre("the defaults"));
}

TEST_F(SweepTest, PathsAreRelativeToTheFile) {
  folder.write("sweeps/mine.toml", "extends = 'pim'");
  Sweep sweep = unwrap(load("target = 'mine.toml'\ninputs.1 = 'in.npy'"));
  const SweepWorkload &workload = sweep.workloads.front();
  EXPECT_EQ(workload.space.getTarget()->name, "mine");
  EXPECT_EQ(workload.request.workload.inputs.at(1),
            folder.getPath("sweeps/in.npy"));
}

TEST_F(SweepTest, MistakesInAWorkloadNameTheirLineAndCause) {
  for (const auto &[keys, cause] :
       std::vector<std::pair<std::string, const char *>>{
           {"constraint = []", "did you mean 'constraints'?"},
           {"name = ''", "'name' is empty"},
           {"target = 'pym'", "did you mean 'pim'?"},
           {"seed = -1", "'seed' must be finite and at least 0"},
           {"max_cycles = 0", "'max_cycles' must be finite and at least 1"},
           {"quantize = 'int4'", "expected int8 or none, found 'int4'"},
           {"rtol = nan", "'rtol' must be finite"},
           {"inputs.first = 'a.npy'", "the index of an argument"},
           {"inputs = {1 = 'a.npy', 01 = 'b.npy'}",
            "argument 01 is given twice"},
           {"space = [1]", "expected a table, found an array"},
           {"space.hw.lane = [1]", "did you mean 'hw.lanes'?"},
           {"space.hw.adc_bits = [1]", "hw.adc_bits"},
           {"space.hw.lanes = []", "'hw.lanes' has no values"},
           {"space.hw.lanes = {}", "expected an integer, found a table"},
           {"space.hw.lanes = ['4']", "expected an integer, found a string"},
           {"space.hw.lanes = [2.5]", "expected an integer, found a number"},
           {"space.hw.lanes = [[2]]", "expected an integer, found an array"},
           {"space.hw.lanes = [0]", "hw.lanes cannot be '0'"},
           {"space.hw.mesh = ['2by2']", "hw.mesh cannot be '2by2'"},
           {"space.hw.lanes = [2, 4, 2]", "'hw.lanes' lists 2 twice"},
           {"space = {hw.lanes = [2], 'hw.lanes' = [4]}", "given twice"},
           {"space.hw.lanes = [2]\nset.hw.lanes = 4", "given twice"},
           {"set.hw.lanes = [2]", "a list belongs in 'space'"},
           {"space.hw.lanes = {range = [4, 2]}",
            "expected range = [LOW, HIGH]"},
           {"space.hw.lanes = {range = [1, 2, 3]}", "expected range ="},
           {"space.hw.lanes = {range = [0, 4]}", "is not within 1..32"},
           {"space.hw.lanes = {range = [1, 4], step = 0}", "at least 1"},
           {"space.hw.lanes = {range = [1, 4], stop = 2}",
            "did you mean 'step'?"},
           {"space.hw.lanes = {range = [5, 7], power_of_two = true}",
            "no power of two in 5..7"},
           {"space.hw.spm_banks = {range = [8, 64], step = 8}",
            "take no 'step'"},
           {"space.hw.lanes = {min = 1, max = 4}", "{range = [LOW, HIGH]}"},
           {"space.sw.fusion = {range = [0, 1]}", "not a range"},
           {"set.hw.lanes = {range = [1, 4]}", "belongs in 'space'"},
           {"objective = 'speed'", "unknown objective 'speed'"},
           {"objective = []", "'objective' has no values"},
           {"objective = ['area', 'area']", "lists area twice"},
           {"limits.power = 1", "unknown objective 'power'"},
           {"limits.area = -1", "at least 0"},
           {"weight = 2", "needs a [chip]"},
           {"constraints = 'true'", "expected an array"},
           {"constraints = ['hw.lanes <']", "hw.lanes <"},
           {"constraints = ['hw.lane < 2']", "did you mean 'hw.lanes'?"},
           {"constraints = ['1 / (hw.lanes - 4)']\nspace.hw.lanes = [3, 4]",
            "with hw.lanes=4"},
       }) {
    SCOPED_TRACE(keys);
    expectRefused(load(keys), 3, cause);
  }
}

TEST_F(SweepTest, MistakesInTheFileNameTheirLineAndCause) {
  expectRefused(loadFile(""), 1, "at least one [[workload]]");
  expectRefused(loadFile("\n[workload]\nkernel = 'k.mlir'"), 2,
                "double brackets");
  expectRefused(loadFile("\nstrategy = 'gird'"), 2, "did you mean 'grid'?");
  expectRefused(loadFile("\nnmae = 'a'"), 2, "did you mean 'name'?");
  for (const auto &[line, cause] :
       std::vector<std::pair<std::string, const char *>>{
           {"budget = 100", "expected a table"},
           {"budget.trials = 0", "at least 1"},
           {"budget.trails = 5", "did you mean 'trials'?"},
           {"budget.duration = 60", "needs a unit"},
           {"budget.duration = '1 fortnight'", "expected a duration"},
           {"budget.until = '24:00'", "expected a time of day"},
           {"trial_timeout = '0s'", "expected a duration"},
           {"retries = 11", "at most 10"},
           {"confirm = 'no'", "expected a boolean"}})
    expectRefused(loadFile("\n" + line + "\n" + header), 2, cause);
  expectRefused(loadFile("\n[[workload]]"), 2, "missing key 'kernel'");
  expectRefused(loadFile("[[workload]]\nkernel = 'no.mlir'"), 2, "no.mlir");
}

TEST_F(SweepTest, AnEmptySpaceNamesTheConstraintThatEmptiesIt) {
  expectRefused(load(R"(space.hw.lanes = [2, 4]
    constraints = ["hw.lanes > 2",
                   "hw.lanes < 4",
                   "hw.lanes == 7"])"),
                5, "\"hw.lanes < 4\" leaves no point");
}

TEST_F(SweepTest, WorkloadsShareANameOnlyIfTheirCyclesCompare) {
  EXPECT_EQ(getOutcome(load(header + "target = 'pim'")), "pass");
  expectRefused(load(header), 3, "workload 'k' is given twice");
  std::string other = "[[workload]]\nkernel = 'k.mlir'\n";
  expectRefused(load(other), 3, "give one of them a 'name'");
  EXPECT_EQ(getOutcome(load(other + "name = 'other'")), "pass");
}

TEST_F(SweepTest, AGridRefusesAHugeSpaceWithoutWalkingIt) {
  std::vector<int> values(1000);
  std::iota(values.begin(), values.end(), 4);
  std::string keys;
  for (const char *name :
       {"hw.fifo_depth", "hw.spm_kib", "hw.imem_kib", "sw.chunks"})
    keys += llvm::formatv("space.{0} = [{1}]\n", name,
                          llvm::make_range(values.begin(), values.end()));
  expectRefused(load(keys), 1, "has 1000000000000 points");
  overrides.strategy = "random";
  expectRefused(load(keys), 1, "needs a budget");
}

constexpr const char *HugeSpace = R"(
    space.hw.fifo_depth.range = [1, 1000]
    space.hw.spm_kib.range = [4, 1003]
    space.hw.imem_kib.range = [4, 1003]
    space.sw.chunks.range = [1, 1000]
)";

TEST_F(SweepTest, SamplesMeetConstraintsThatLeaveOnePointInAMillion) {
  overrides = {.strategy = "random", .budget = {.trials = 10}};
  const Sweep sweep = unwrap(load("constraints = ['hw.fifo_depth == "
                                  "sw.chunks', 'hw.spm_kib == hw.imem_kib']" +
                                  std::string(HugeSpace)));
  std::set<Point> points;
  while (std::optional<Job> job = searches.front().strategy->propose()) {
    points.insert(job->point);
    EXPECT_EQ(unwrap(sweep.workloads.front().space.findExcluding(job->point)),
              nullptr);
  }
  EXPECT_EQ(points.size(), 10U);
}

TEST_F(SweepTest, AnEmptyHugeSpaceNamesItsConstraintToo) {
  overrides.budget.trials = 10;
  expectRefused(load(R"(constraints = ["sw.chunks < 10",
                                       "hw.spm_kib > 1000 + sw.chunks * 5",
                                       "hw.imem_kib > 4"])" +
                     std::string(HugeSpace)),
                4, "\"hw.spm_kib > 1000 + sw.chunks * 5\" leaves no point");
}

TEST_F(SweepTest, SamplingLeavesOutWhatTheTargetRulesOut) {
  overrides.strategy = "random";
  EXPECT_THAT(getPoints("space.hw.lanes = [2, 4]\nset.sw.vector_width = 4"),
              ElementsAre("sw.vector_width=4 hw.lanes=4"));
  expectRefused(
      load("set.sw.vector_width = 8"), 1,
      "the target's constraint \"sw.vector_width <= hw.lanes\" leaves no");
}

TEST_F(SweepTest, RandomSearchFollowsItsSeedAndNeverRepeats) {
  overrides.strategy = "random";
  const std::string keys = "space.sw.chunks.range = [1, 200]";
  const std::vector<std::string> points = getPoints(keys);
  EXPECT_EQ(std::set(points.begin(), points.end()).size(), 200U);
  EXPECT_EQ(getPoints(keys), points);
  overrides.searchSeed = 1;
  EXPECT_NE(getPoints(keys), points);
}

TEST(SpaceTest, NumbersPointsThatItCouldNotStore) {
  Space space(nullptr);
  std::vector<std::string> digits{"0", "1", "2", "3", "4",
                                  "5", "6", "7", "8", "9"};
  for (char name = 'a'; name < 'a' + 19; ++name)
    ASSERT_EQ(getOutcome(space.addDimension({std::string(1, name), digits})),
              "pass");
  std::string spelled;
  for (const Setting &setting : space.getSettings(9'876'543'210'123'456'789U))
    spelled += setting.value;
  EXPECT_EQ(spelled, "9876543210123456789");
  EXPECT_THAT(getOutcome(space.addDimension({"z", digits})), HasSubstr("2^64"));
}

TEST_F(SweepTest, AKeyIgnoresHowAPointIsWritten) {
  std::string key = getKey();
  EXPECT_EQ(getKey("name = 'renamed'\ntarget = 'stencil'"), key);
  EXPECT_EQ(getKey("set.hw.lanes = 4"), key);
  EXPECT_EQ(getKey("space.hw.lanes = [4, 8]"), key);
}

TEST_F(SweepTest, AKeyCoversAllThatDecidesAResult) {
  std::set<std::string> keys{getKey()};
  auto expectNew = [&](const std::string &settings = "") {
    EXPECT_TRUE(keys.insert(getKey(settings)).second)
        << keys.size() << " " << settings;
  };
  for (const char *settings :
       {"set.sw.chunks = 7", "target = 'pim'", "seed = 1", "max_cycles = 1",
        "rtol = 1", "atol = 1", "noise_factor = 1"})
    expectNew(settings);
  for (std::string *hash :
       {&behaviour.inputsHash, &behaviour.rtlHash, &behaviour.hiltBuild}) {
    *hash = "changed";
    expectNew();
  }
  folder.write("kernels/k.mlir", "changed");
  expectNew();
  for (const char *text :
       {"", "rtl.parameters.HasCrossbars = 1",
        "[[constraint]]\ncondition = 'hw.lanes < 2'\nmessage = 'no'"}) {
    folder.write("sweeps/mine.toml",
                 std::string("extends = 'stencil'\n") + text);
    expectNew("target = 'mine.toml'");
  }
}

TEST(ShippedSweepsTest, Load) {
  for (const char *name :
       {"chip", "demo", "formats", "matmul", "nightly", "streams"}) {
    Sweep sweep = unwrap(Sweep::load(
        getDataPath(llvm::formatv("configs/sweeps/{0}.toml", name).str()),
        createRtlEvaluator));
    EXPECT_EQ(getOutcome(planSearches(sweep)), "pass");
  }
}

} // namespace
} // namespace hilt
