#include "db/text/Reports.h"

#include "tests/db/Nights.h"

#include <filesystem>

namespace hilt::db {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::StartsWith;

class ReportsTest : public testing::Test {
protected:
  void startSweep() {
    sweep = unwrap(database.openSweep(
                       {.name = "night", .file = std::to_string(sweep)}))
                .id;
  }

  static TrialRecord makeTrial(const char *workload, int64_t cycles,
                               Status status, const char *kernel) {
    return {.workload = workload,
            .target = "pim",
            .settings =
                llvm::json::Object{{"hw.mesh", "2x2"}, {"sw.fuse", true}},
            .params = llvm::json::Object{{"hw.lanes", 4}},
            .status = status,
            .cycles = cycles,
            .kernelHash = kernel};
  }

  void addTrial(const char *workload, int64_t cycles,
                Status status = Status::Pass) {
    EXPECT_EQ(getOutcome(database.addTrial(
                  {sweep, std::to_string(++numKeys), workload},
                  makeTrial(workload, cycles, status, "k"))),
              "pass");
  }

  void addRun(const char *workload, int64_t cycles, const char *kernel = "k",
              Status status = Status::Pass) {
    EXPECT_EQ(getOutcome(
                  database.addRun(makeTrial(workload, cycles, status, kernel))),
              "pass");
  }

  std::string printBest(const BestOptions &options, Format format) {
    return capture(
        [&](auto &os) { return db::printBest(database, options, format, os); });
  }

  /// "workload:cycles" for each row.
  std::string getBest(const BestOptions &options = {}) {
    return pick(printBest(options, Format::Json), {"workload", "cycles"});
  }

  std::string query(llvm::StringRef sql, Format format) {
    Database reader = unwrap(Database::openToRead(path));
    return capture(
        [&](auto &os) { return printQuery(reader, sql, format, os); });
  }

  ScratchFolder folder;
  std::string path = folder.getPath("hilt.db");
  Database database = unwrap(Database::openToWrite(path));
  SweepId sweep = 0;
  int numKeys = 0;
};

TEST_F(ReportsTest, BestOfNothingIsEmpty) { EXPECT_EQ(getBest(), ""); }

TEST_F(ReportsTest, BestShowsTheErrorOfAdcsAndBreaksTiesByIt) {
  auto add = [&](int64_t cycles, bool clipped, double error) {
    TrialRecord trial = makeTrial("net", cycles, Status::Pass, "k");
    trial.metrics = llvm::json::Object{{"adc_clipped", clipped},
                                       {"relative_rms_error", error}};
    EXPECT_EQ(getOutcome(database.addRun(trial)), "pass");
  };
  add(100, true, 0.5);
  add(100, true, 0.25);
  add(100, false, 0);
  EXPECT_THAT(printBest({}, Format::Table), testing::Not(HasSubstr("error")));
  add(90, true, 0.75);
  EXPECT_THAT(
      printBest({.count = 4}, Format::Table),
      testing::ContainsRegex("rms_error +adcs.* 0.75 +clipped.* 0 +exact"
                             ".* 0.25 +clipped.* 0.5 +clipped"));
}

TEST_F(ReportsTest, AWrongResultNeverWins) {
  startSweep();
  for (Status status : {Status::Mismatch, Status::Deadlock, Status::Timeout,
                        Status::Trap, Status::Infeasible, Status::Error}) {
    addTrial("a", 1, status);
    addTrial("b", 1, status);
    addRun("a", 1, "k", status);
  }
  for (int cycles : {30, 100, 20})
    addTrial("a", cycles);
  EXPECT_EQ(getBest(), "a:20");
  EXPECT_EQ(getBest({.count = 9}), "a:20 a:30 a:100");
}

TEST_F(ReportsTest, BestIsOfTheLatestSweepThatHasTheWorkload) {
  startSweep();
  for (const char *workload : {"c", "b", "a"})
    addTrial(workload, 10);
  startSweep();
  addTrial("a", 50);
  addTrial("c", 5, Status::Mismatch);
  EXPECT_EQ(getBest(), "a:50 b:10");
  EXPECT_EQ(getBest({.sweep = 1}), "a:10 b:10 c:10");
  EXPECT_EQ(getBest({.sweep = 2}), "a:50");
  EXPECT_EQ(getBest({.workload = "b"}), "b:10");
}

TEST_F(ReportsTest, SingleRunsCompeteWithEachOther) {
  for (int cycles : {30, 10, 20})
    addRun("a", cycles);
  EXPECT_EQ(getBest({.count = 2}), "a:10 a:20");
}

TEST_F(ReportsTest, SingleRunsCompeteWithTheSweepBeforeThem) {
  addRun("a", 1);
  startSweep();
  addTrial("a", 20);
  addTrial("a", 40);
  addRun("a", 30);
  EXPECT_EQ(getBest({.count = 9}), "a:20 a:30 a:40");
  EXPECT_EQ(getBest({.sweep = 1, .count = 9}), "a:20 a:40");
}

TEST_F(ReportsTest, AnEditedKernelIsNotComparedWithItsOldSelf) {
  startSweep();
  addTrial("a", 10);
  addRun("a", 20);
  addRun("a", 30, "edited");
  EXPECT_EQ(getBest({.count = 9}), "a:30");
}

TEST_F(ReportsTest, BestNamesWhatIsMissing) {
  startSweep();
  addTrial("heat3d", 10);
  EXPECT_THAT(printBest({.sweep = 7}, Format::Table), HasSubstr("no sweep 7"));
  EXPECT_EQ(printBest({.workload = "heat3"}, Format::Table),
            "invalid: " + path +
                ": no trial of workload 'heat3'; did you mean 'heat3d'?");
}

TEST_F(ReportsTest, BestIsBriefForPeopleAndNestedForPrograms) {
  startSweep();
  addTrial("a", 10);
  EXPECT_EQ(printBest({}, Format::Table),
            "workload  target  sweep  id  cycles  bound_cycles  settings\n"
            "a         pim         1   1      10                "
            "hw.mesh=2x2 sw.fuse=true\n");
  EXPECT_THAT(printBest({}, Format::Json),
              HasSubstr(R"("params":{"hw.lanes":4})"));
}

TEST_F(ReportsTest, SweepsCountsTrialsByOutcome) {
  startSweep();
  for (Status status : {Status::Pass, Status::Pass, Status::Pass, Status::Trap,
                        Status::Error, Status::Infeasible})
    addTrial("a", 1, status);
  startSweep();
  EXPECT_THAT(
      capture(
          [&](auto &os) { return printSweeps(database, Format::Json, os); }),
      AllOf(HasSubstr(R"("trials":6,"passed":3,"infeasible":1,"failed":2)"),
            HasSubstr(R"("trials":0,"passed":0,"infeasible":0,"failed":0)")));
}

TEST_F(ReportsTest, QueriesCannotWrite) {
  addRun("a", 1);
  std::string other = folder.getPath("other.db");
  for (const std::string &sql : std::vector<std::string>{
           "DELETE FROM trial", "DELETE FROM trial RETURNING id",
           "WITH t AS (SELECT 1) UPDATE trial SET cycles = 2",
           "DROP VIEW trials", "CREATE TEMP TABLE t (a)",
           "PRAGMA user_version = 9", "PRAGMA journal_mode = DELETE",
           "SELECT 1; DELETE FROM trial",
           "PRAGMA query_only = OFF; DELETE FROM trial",
           "ATTACH '" + other + "' AS other", "VACUUM INTO '" + other + "'"})
    EXPECT_THAT(query(sql, Format::Csv), StartsWith("invalid: ")) << sql;
  EXPECT_EQ(ask(path, "SELECT cycles FROM trials"), "1");
  EXPECT_FALSE(std::filesystem::exists(other));
}

TEST_F(ReportsTest, SqliteItselfKeepsAReaderFromWriting) {
  Database reader = unwrap(Database::openToRead(path));
  EXPECT_THAT(getOutcome(reader.addRun({})), HasSubstr("readonly"));
}

TEST_F(ReportsTest, BadSqlIsBadInput) {
  EXPECT_THAT(
      query("SELECT cycle FROM trials", Format::Csv),
      AllOf(StartsWith("invalid: "), HasSubstr("no such column: cycle")));
  EXPECT_EQ(query(" -- nothing", Format::Csv),
            "invalid: expected exactly one SQL statement");
  EXPECT_EQ(query("SELECT 1 AS a; -- done", Format::Csv), "a\n1\n");
}

constexpr llvm::StringLiteral AwkwardValues = R"sql(
  SELECT 'a,"b"' || char(10) || 'é' AS "x,y", NULL AS n, '' AS n, -3 AS i,
         0.1 AS r, 9e999 AS big, x'00ff' AS b, '=1+1' AS f,
         CAST(x'ff' AS TEXT) AS u)sql";

TEST_F(ReportsTest, CsvIsQuoted) {
  EXPECT_EQ(query(AwkwardValues, Format::Csv),
            "\"x,y\",n,n,i,r,big,b,f,u\n"
            "\"a,\"\"b\"\"\né\",,\"\",-3,0.1,9e999,00ff,'=1+1,\uFFFD\n");
}

TEST_F(ReportsTest, JsonKeepsTypesAndEveryColumn) {
  EXPECT_EQ(query(AwkwardValues, Format::Json),
            "[\n"
            R"({"x,y":"a,\"b\"\né","n":null,"n:1":"","i":-3,"r":0.1,)"
            R"("big":9e999,"b":"00ff","f":"=1+1","u":")"
            "\uFFFD\"}\n]\n");
}

TEST_F(ReportsTest, TableAlignsByCharactersAndKeepsARowOnOneLine) {
  EXPECT_EQ(query("SELECT 'éé' AS a, 5 AS b UNION ALL "
                  "SELECT 'x' || char(10), 100",
                  Format::Table),
            "a      b\néé     5\nx\\n  100\n");
}

TEST_F(ReportsTest, LongTablesLoseNoRow) {
  std::string text = query("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT "
                           "i + 1 FROM n WHERE i < 2500) SELECT i FROM n",
                           Format::Table);
  EXPECT_EQ(llvm::count(text, '\n'), 2501);
  EXPECT_THAT(text, testing::EndsWith("\n2500\n"));
}

} // namespace
} // namespace hilt::db
