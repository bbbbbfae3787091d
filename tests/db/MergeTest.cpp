#include "db/Merge.h"

#include "tests/db/Nights.h"

#include <filesystem>

namespace hilt::db {
namespace {

using namespace test;
using llvm::json::Object;
using testing::HasSubstr;
using enum Status;

class MergeTest : public NightsTest {
protected:
  /// The totals of the last source, or the error.
  std::string merge(llvm::ArrayRef<std::string> sources) {
    auto totals = mergeDatabases(path, sources);
    if (!totals)
      return getOutcome(totals.takeError());
    const MergeTotals &last = totals->back();
    return llvm::formatv("{0} sweeps, {1} new, {2} updated, {3} known",
                         last.sweeps, last.trials, last.updated, last.known);
  }

  std::string getBest() {
    return pick(capture([&](auto &os) {
                  return printBest(database, {}, Format::Json, os);
                }),
                {"workload", "cycles"});
  }

  static std::string read(llvm::StringRef file) {
    return unwrap(readFile(file, 1 << 24))->getBuffer().str();
  }

  std::string create(const char *name, const std::string &script) {
    expectPass(
        unwrap(Connection::openToWrite(getPath(name))).executeScript(script));
    return getPath(name);
  }

  Nights other{getPath("other.db")};
};

TEST_F(MergeTest, KeepsEveryValueAndRemapsIds) {
  start(1);
  add({{1}, {2}, {3}});
  other.model.provenance = Object{{"host", "other"}};
  expectPass(other.database.addRtl("r", Object{{"a.sv", "1"}}));
  other.start(2, {.chip = Goal()});
  other.add({{.x = 1, .cycles = 11, .area = 1.5, .hardware = "h"}});
  other.start(3);
  unwrap(other.database.reuseTrial({2, "1", "a"}, {}));
  other.model.derivedFrom = 1;
  other.add({{2, 11}});

  EXPECT_EQ(merge({other.path}), "2 sweeps, 3 new, 0 updated, 0 known");
  EXPECT_EQ(ask(database, "SELECT id, sweep, reused_from, derived_from "
                          "FROM trials WHERE id > 3"),
            "4,2,,;5,3,4,;6,3,,4");
  const char *values = R"(
    SELECT uid, goals, sweeps.finished_at, key, settings, cycles, area, metrics,
           hardware, provenance, trials.finished_at, (SELECT files FROM rtl)
    FROM trials JOIN sweeps ON sweeps.id = sweep WHERE cycles = 11 ORDER BY 1, 4)";
  EXPECT_EQ(ask(database, values), ask(other.database, values));
}

TEST_F(MergeTest, MergingAgainChangesNothing) {
  other.start(1);
  other.add({{1}, {2, 1, Error}});
  for (int run = 0; run < 2; ++run)
    expectPass(other.database.addRun(other.makeTrial({})));
  EXPECT_EQ(merge({other.path}), "1 sweeps, 4 new, 0 updated, 0 known");
  const std::string before = ask(database, "SELECT * FROM trials, sweeps");
  for (const std::string &source : {other.path, path})
    EXPECT_EQ(merge({source}), "0 sweeps, 0 new, 0 updated, 4 known");
  EXPECT_EQ(ask(database, "SELECT * FROM trials, sweeps"), before);
}

TEST_F(MergeTest, TopsUpASweepAndNeverTakesBackWhatItLearnt) {
  other.start(1);
  other.add({{1}, {2}, {3, 1, Error}});
  merge({other.path});
  const std::string early = getPath("early.db");
  unwrap(mergeDatabases(early, {other.path}));

  other.add({{3}, {4}});
  expectPass(other.database.confirmTrial(1, Object{{"confirmed", false}},
                                         Mismatch, "wrong"));
  expectPass(
      other.database.confirmTrial(2, Object{{"confirmed", true}}, Pass, ""));
  expectPass(other.database.finishSweep(other.sweep));
  EXPECT_EQ(merge({other.path}), "0 sweeps, 1 new, 3 updated, 0 known");
  EXPECT_EQ(merge({early}), "0 sweeps, 0 new, 0 updated, 3 known");
  EXPECT_EQ(ask(database, "SELECT status, confirmed FROM trials ORDER BY key"),
            "mismatch,0;pass,1;pass,;pass,");
  EXPECT_EQ(ask(database, "SELECT count(finished_at) FROM sweeps"), "1");
}

TEST_F(MergeTest, ARefutationReachesTheSameRunInTheOtherDatabase) {
  start(1);
  add({{1, 10}, {2, 20}});
  expectPass(database.confirmTrial(1, {}, Trap, "wrong"));
  other.start(2);
  other.add({{1, 10}, {2, 20}});
  other.model.derivedFrom = 1;
  other.add({{3, 10}});
  merge({other.path});
  EXPECT_EQ(getBest(), "a:20");
}

TEST_F(MergeTest, OlderResultsDoNotBecomeTheLatest) {
  start(5);
  add({{1, 50}});
  expectPass(database.addRun(makeTrial({.cycles = 20, .workload = "b"})));
  other.start(1);
  other.add({{1, 10}, {1, 30, Pass, "b"}});
  expectPass(other.database.addRun(other.makeTrial({.cycles = 5})));
  expectPass(other.database.getConnection().execute(
      "UPDATE trial SET finished_at = '2020-01-02T00:00:00.000Z'"));
  merge({other.path});
  EXPECT_EQ(getBest(), "a:50 b:20");
}

TEST_F(MergeTest, TakesOlderFormatsAndLeavesThemAlone) {
  const std::array sources{create("1.db", read(FIXTURE_FOLDER "/format1.sql")),
                           create("3.db", read(FIXTURE_FOLDER "/format3.sql"))};
  const std::string before = read(sources[0]) + read(sources[1]);
  merge(sources);
  EXPECT_EQ(ask(database, "SELECT count(*), count(area) FROM trials"), "7,3");
  EXPECT_TRUE(read(sources[0]) + read(sources[1]) == before);
}

TEST_F(MergeTest, OneBadSourceLeavesAllAsItWas) {
  other.start(1);
  other.add({{1}});
  const std::string fixture = read(FIXTURE_FOLDER "/format3.sql");
  const std::string newer =
      create("new.db", fixture + "PRAGMA user_version=99");
  EXPECT_THAT(merge({other.path, newer}), HasSubstr("newer hilt"));
  EXPECT_THAT(merge({other.path, create("foreign.db", "CREATE TABLE t (a)")}),
              HasSubstr("not hilt's"));
  // This one fails only when it is half copied.
  EXPECT_THAT(merge({other.path,
                     create("torn.db", fixture + "PRAGMA foreign_keys = OFF;"
                                                 "DELETE FROM provenance")}),
              AllOf(testing::StartsWith("invalid: "), HasSubstr("torn.db")));
  EXPECT_EQ(ask(database, "SELECT count(*) FROM sweeps"), "0");

  EXPECT_NE(getOutcome(mergeDatabases(getPath("none.db"), {newer})), "pass");
  EXPECT_FALSE(std::filesystem::exists(getPath("none.db")));
}

} // namespace
} // namespace hilt::db
