#include "tuner/Sweep.h"

#include "tests/support/Helpers.h"
#include "tests/tuner/FakeEvaluator.h"
#include "tuner/Keys.h"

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
    return Sweep::load(folder.write("sweeps/s.toml", text),
                       FakeEvaluator::getFactory(behaviour));
  }

  /// `keys` are those of one workload, and start on line 3.
  llvm::Expected<Sweep> load(const std::string &keys) {
    return loadFile(header + keys);
  }

  std::vector<std::string> getPoints(const std::string &keys) {
    Sweep sweep = unwrap(load(keys));
    SweepWorkload &workload = sweep.workloads.front();
    std::vector<std::string> points;
    while (std::optional<Point> point = workload.strategy->propose())
      points.push_back(workload.space.describe(*point));
    EXPECT_EQ(points.size(), workload.strategy->getBudget());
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
            "argument 1 is given twice"},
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
       {"configs/sweeps/demo.toml", "configs/sweeps/matmul.toml",
        "configs/sweeps/nightly.toml"})
    EXPECT_EQ(getOutcome(Sweep::load(getDataPath(name), createRtlEvaluator)),
              "pass");
}

} // namespace
} // namespace hilt
