#include "db/text/Export.h"
#include "db/text/ReportComparison.h"
#include "tests/db/Nights.h"

namespace hilt::db {
namespace {

using namespace test;
using llvm::json::Object;
using testing::HasSubstr;
using enum Status;

class ComparisonTest : public NightsTest {
protected:
  Comparison compare() { return unwrap(compareSweeps(database, database, {})); }

  std::string print(Format format, double threshold = DefaultThreshold) {
    return capture([&](auto &os) {
      return printComparison(database, compare(), threshold, format, os);
    });
  }

  std::string get(llvm::ArrayRef<llvm::StringRef> keys) {
    return pick(print(Format::Json), keys);
  }

  std::string getFailures(const SweepFilter &filter = {}) {
    return pick(capture([&](auto &os) {
                  return printFailures(database, filter, "", Format::Json, os);
                }),
                {"id", "status", "new"});
  }
};

TEST_F(ComparisonTest, AnyPairedPointCanBeASlowdown) {
  start(1);
  add({{1, 100}, {2, 200}, {1, 100, Pass, "b"}, {1, 100, Pass, "c"}});
  start(2);
  add({{2, 250}, {1, 100}, {1, 101, Pass, "b"}, {1, 50, Pass, "c"}});
  EXPECT_EQ(get({"workload", "verdict", "change_percent", "worst_percent"}),
            "a:slower:0:25 b:ok:1:1 c:faster:-50:-50");
  EXPECT_TRUE(compare().hasRegressed(24.9));
  EXPECT_FALSE(compare().hasRegressed(25));
  EXPECT_THAT(print(Format::Table),
              testing::EndsWith("changed: no input\n"
                                "slower: a by up to 25.00%, from 200 to 250 "
                                "cycles in trial 5 (x=2)\nRegressed: a\n"));
}

TEST_F(ComparisonTest, ABestThatIsNotFoundAgainIsNoSlowdown) {
  start(1);
  add({{1, 100}, {2, 200}, {5, 300}, {1, 1, Pass, "gone"}});
  start(2);
  add({{2, 200}, {3, 150}});
  EXPECT_EQ(get({"verdict", "old_cycles", "new_cycles", "paired", "only_old",
                 "only_new", "paired_change_percent"}),
            "ok:100:150:1:2:1:0 unpaired:1:null:0:1:0:null");
  EXPECT_FALSE(compare().hasRegressed(0));
  EXPECT_THAT(print(Format::Table), HasSubstr("which is no slowdown"));
}

TEST_F(ComparisonTest, PointsOfAnotherTargetAreNotPaired) {
  start(1);
  add({{1, 100}});
  start(2);
  model.target = "stencil";
  add({{1, 200}});
  EXPECT_THAT(print(Format::Table),
              AllOf(HasSubstr("changed: target pim -> stencil\n"),
                    HasSubstr("no point in common")));
}

TEST_F(ComparisonTest, OnlyAFailureThatWasNotThereIsNew) {
  start(1);
  add({{1}, {2}, {3}, {4, 1, Deadlock}, {5, 1, Deadlock}, {6, 1, Infeasible}});
  EXPECT_EQ(getFailures(), "4:deadlock:1 5:deadlock:1");
  start(2);
  add({{1, 1, Mismatch},
       {2, 1, Infeasible},
       {3, 1, Error},
       {4, 1, Timeout},
       {5},
       {6, 1, Trap},
       {7, 1, Deadlock},
       {8, 1, Mismatch},
       {9, 1, Infeasible}});
  EXPECT_EQ(get({"verdict", "new_failure_ids", "fixed_ids", "errors"}),
            "failing:[7,8,12,14]:[11]:1");
  EXPECT_EQ(getFailures(),
            "7:mismatch:1 8:infeasible:1 9:error:null "
            "10:timeout:0 12:trap:1 13:deadlock:0 14:mismatch:1");
  EXPECT_EQ(getFailures({.sweep = 1}), "4:deadlock:1 5:deadlock:1");
}

TEST_F(ComparisonTest, AFaultOfTheEnvironmentIsNoRegression) {
  start(1);
  add({{1}, {2}});
  start(2);
  add({{1}, {2, 1, Error}});
  EXPECT_FALSE(compare().hasRegressed(0));
}

TEST_F(ComparisonTest, ANightOfErrorsIsNoBaseline) {
  start(1);
  add({{1, 100}, {1, 100, Pass, "b"}});
  start(2);
  add({{1, 0, Error}, {1, 100, Pass, "b"}});
  start(3);
  add({{1, 200}, {1, 100, Pass, "b"}});
  EXPECT_EQ(get({"old_sweep", "verdict"}), "1:slower 1:ok");
}

TEST_F(ComparisonTest, ARefutationIsNewOnTheNightThatMadeIt) {
  start(1);
  add({{1, 100}});
  start(2);
  add({{1, 100}});
  expectPass(database.getConnection().execute(
      "UPDATE sweep SET finished_at = started_at WHERE id = 1"));
  expectPass(database.confirmTrial(2, {}, Trap, "wrong"));
  EXPECT_EQ(ask(database, "SELECT status FROM trials"), "trap;trap");
  EXPECT_EQ(get({"verdict"}), "failing");
}

TEST_F(ComparisonTest, NamesEachInputThatChanged) {
  expectPass(database.addRtl(
      "r1", Object{{"same.sv", "1"}, {"fma.sv", "1"}, {"old.sv", "1"}}));
  expectPass(database.addRtl(
      "r2", Object{{"same.sv", "1"}, {"fma.sv", "2"}, {"new.sv", "1"}}));
  for (int night : {1, 2}) {
    const std::string digit = std::to_string(night);
    start(night);
    model.params = Object{{"hw.lanes", 4 * night}, {"hw.mesh", "4x4"}};
    model.provenance = Object{{"rtl_hash", "r" + digit},
                              {"kernel_hash", "k" + digit},
                              {"inputs_hash", "i"},
                              {"seed", night},
                              {"hilt_build", digit},
                              {"target_hash", digit},
                              {"host", digit}};
    add({{1}});
  }
  std::vector<std::string> changes;
  const Comparison comparison = compare();
  for (const ChangedInput &change : comparison.workloads.front().changes)
    changes.push_back(toString(change));
  EXPECT_THAT(changes,
              testing::ElementsAre(
                  "rtl fma.sv", "rtl new.sv (added)", "rtl old.sv (removed)",
                  "kernel", "seed 1 -> 2", "hilt build", "target definition",
                  "parameter default hw.lanes 4 -> 8"));
}

TEST_F(ComparisonTest, ChoosesTheLatestTwoOfOneName) {
  auto choose = [&](Database &old, const SweepChoice &choice) -> std::string {
    llvm::Expected<Comparison> found = compareSweeps(old, database, choice);
    if (!found)
      return getOutcome(found.takeError());
    return llvm::formatv("{0} {1}", found->before.id, found->after.id);
  };
  EXPECT_THAT(choose(database, {}), HasSubstr("no sweep"));
  start(5);
  EXPECT_THAT(choose(database, {}), HasSubstr("is the first named 'night'"));
  start(6, {}, "other");
  start(9);
  start(1);
  start(2, {}, "other");
  EXPECT_EQ(choose(database, {}), "1 3");
  EXPECT_EQ(choose(database, {.name = "other"}), "5 2");
  EXPECT_EQ(choose(database, {.before = 4}), "4 3");
  EXPECT_EQ(choose(database, {.before = 2, .after = 1}), "2 1");
  EXPECT_THAT(choose(database, {.before = 3}), HasSubstr("is the latest"));
  EXPECT_THAT(choose(database, {.before = 8}), HasSubstr("no sweep 8"));

  Nights old(getPath("old.db"));
  old.start(1, {}, "other");
  old.start(2);
  old.start(3, {}, "other");
  EXPECT_EQ(choose(old.database, {}), "2 3");
}

using HistoryTest = NightsTest;

TEST_F(HistoryTest, FollowsTheBestOrOnePointInTheOrderOfTime) {
  start(2);
  add({{1, 150}, {2, 300}});
  start(1);
  add({{1, 100}, {2, 200}});
  start(3);
  add({{2, 5, Trap}});
  start(4, {}, "other");
  add({{1, 7}});
  start(5);
  add({{1, 75}, {2, 30}});

  const std::array<llvm::StringRef, 4> keys{"sweep", "status", "cycles",
                                            "change_percent"};
  EXPECT_EQ(pick(capture([&](auto &os) {
                   return printHistory(database, {}, Format::Json, os);
                 }),
                 keys),
            "2:pass:100:null 1:pass:150:50 3:null:null:null 4:pass:7:null "
            "5:pass:30:-80");
  EXPECT_EQ(pick(capture([&](auto &os) {
                   return printPointHistory(database, 2, Format::Json, os);
                 }),
                 keys),
            "2:pass:200:null 1:pass:300:50 3:trap:5:null 5:pass:30:-90");
}

using ShowTest = NightsTest;

TEST_F(ShowTest, SaysWhereAResultCameFromAndHowItWasConfirmed) {
  start(1);
  add({{1}});
  start(2);
  model.derivedFrom = 1;
  model.derivation = "the same program";
  model.message = "two\nlines\x1b";
  model.confirmation = Object{{"confirmed", true},
                              {"model", "flat"},
                              {"stall_seed", 7},
                              {"seconds", 2.5}};
  model.costs = Object{{"area", Object{{"logic", 0.5}}}};
  add({{2}});
  EXPECT_THAT(
      capture([&](auto &os) {
        return printTrial(database, 2, "--db x", Format::Table, os);
      }),
      AllOf(HasSubstr("derived from  trial 1 of sweep 1: the same program\n"),
            HasSubstr("yes, on the flat mesh and with stall seed 7, in 2.5 s"),
            HasSubstr("two\n              lines\\x1B\n"),
            HasSubstr("hilt replay 2 --db x\n"),
            HasSubstr("\ncosts\n  area.logic  0.5\n")));
}

using ExportTest = NightsTest;

TEST_F(ExportTest, GivesAllTrialsUnlessItIsNarrowed) {
  start(1);
  add({{2}, {1}, {1, 1, Trap, "b"}});
  start(2);
  add({{1}});
  expectPass(database.addRun(makeTrial({})));
  auto getIds = [&](const SweepFilter &filter) {
    return pick(capture([&](auto &os) {
                  return exportTrials(database, filter, Format::Json, os);
                }),
                {"id"});
  };
  EXPECT_EQ(getIds({}), "1 2 3 4 5");
  EXPECT_EQ(getIds({.sweep = 1}), "1 2 3");
  EXPECT_EQ(getIds({.workload = "a"}), "1 2 4 5");
  EXPECT_EQ(getIds({1, "b"}), "3");
}

TEST_F(ExportTest, T4MeasuresOnlyPasses) {
  start(1);
  model.seconds = Object{{"compile", 0.25}, {"simulate", 0.5}};
  add({{1, 70}, {2, 1, Mismatch}, {3, 1, Error}, {1, 1, Infeasible, "b"}});
  auto get = [&](const SweepFilter &filter,
                 llvm::ArrayRef<llvm::StringRef> keys) {
    const llvm::json::Value file = unwrap(llvm::json::parse(
        capture([&](auto &os) { return exportT4(database, filter, os); })));
    return pick(spell(*file.getAsObject()->get("results")), keys);
  };
  EXPECT_EQ(get({.workload = "a"},
                {"configuration", "invalidity", "correctness", "measurements"}),
            R"({"x":1}:correct:1:[{"name":"cycles","unit":"cycles","value":70})"
            R"(,{"name":"error","unit":"","value":0}] )"
            R"({"x":2}:correctness:0:[])");
  EXPECT_THAT(get({}, {"configuration", "invalidity", "times"}),
              AllOf(HasSubstr(R"("workload":"b","x":1}:constraints)"),
                    HasSubstr(R"("compilation_time":250,)"),
                    HasSubstr(R"("runtimes":[500])")));
}

} // namespace
} // namespace hilt::db
