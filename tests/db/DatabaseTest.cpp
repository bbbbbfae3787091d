#include "db/Database.h"

#include "db/Schema.h"
#include "tests/db/Queries.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <future>

namespace hilt::db {
namespace {

using namespace test;
using testing::HasSubstr;

class DatabaseTest : public testing::Test {
protected:
  Database open() { return unwrap(Database::openToWrite(path)); }

  void runScript(const std::string &script) {
    ASSERT_EQ(
        getOutcome(unwrap(Connection::openToWrite(path)).executeScript(script)),
        "pass");
  }

  /// The names and the bytes of all files in the folder.
  std::map<std::string, std::string> takeSnapshot() const {
    std::map<std::string, std::string> files;
    for (const auto &entry :
         std::filesystem::directory_iterator(folder.getPath()))
      files[entry.path()] = read(entry.path().string());
    return files;
  }

  static std::string read(llvm::StringRef file) {
    return unwrap(readFile(file, 1 << 24))->getBuffer().str();
  }

  void expectRefusedUntouched(const std::string &cause) {
    auto before = takeSnapshot();
    for (auto *open : {Database::openToRead, Database::openToWrite})
      EXPECT_THAT(
          getOutcome(open(path)),
          AllOf(testing::StartsWith("invalid: " + path), HasSubstr(cause)));
    EXPECT_TRUE(takeSnapshot() == before);
  }

  static OpenedSweep openSweep(Database &database, const char *file = "a.toml",
                               const char *fingerprint = "f") {
    return unwrap(
        database.openSweep({.file = file, .fingerprint = fingerprint}));
  }

  static void add(Database &database, const TrialSlot &slot, Status status,
                  int64_t cycles) {
    EXPECT_EQ(getOutcome(database.addTrial(slot, {.workload = slot.workload,
                                                  .status = status,
                                                  .cycles = cycles})),
              "pass");
  }

  ScratchFolder folder;
  std::string path = folder.getPath("hilt.db");
};

TEST_F(DatabaseTest, ViewShowsWhatWasStored) {
  Database database = open();
  ASSERT_EQ(getOutcome(database.addRun(
                {.workload = "it's; --",
                 .target = "pim",
                 .params = llvm::json::Object{{"hw.lanes", 4}},
                 .status = Status::Mismatch,
                 .message = "wrong",
                 .cycles = int64_t{1} << 40,
                 .boundCycles = 7,
                 .counters = llvm::json::Object{{"stream_words", 9}},
                 .startedAt = std::chrono::system_clock::time_point(
                     std::chrono::milliseconds(86'400'123)),
                 .provenance = llvm::json::Object{{"seed", 3}}})),
            "pass");
  EXPECT_EQ(ask(path, R"(
    SELECT id, sweep, workload, target, json_extract(params, '$."hw.lanes"'),
           status, message, cycles, bound_cycles, counters ->> 'stream_words',
           provenance ->> 'seed', started_at, finished_at > started_at
    FROM trials)"),
            "1,,it's; --,pim,4,mismatch,wrong,1099511627776,7,9,3,"
            "1970-01-02T00:00:00.123Z,1");
}

TEST_F(DatabaseTest, Format1StillOpens) {
  runScript(read(FIXTURE_FOLDER "/format1.sql"));
  const char *query = R"(
    SELECT trials.id, name, workload, params ->> '$."hw.lanes"', status, cycles,
           reused_from, provenance ->> 'kernel_hash'
    FROM trials LEFT JOIN sweeps ON sweeps.id = sweep ORDER BY trials.id)";
  std::string rows = "1,nightly,heat3d,2,pass,900,,k1;"
                     "2,nightly,heat3d,4,infeasible,,,k1;"
                     "3,nightly,heat3d,2,pass,900,1,k1;"
                     "4,,gemm,4,mismatch,70,,k2";
  auto before = takeSnapshot();
  EXPECT_EQ(ask(path, query), rows);
  EXPECT_TRUE(takeSnapshot() == before);

  Database database = open();
  EXPECT_EQ(ask(database, query), rows);
  EXPECT_EQ(unwrap(readVersion(database.getConnection())), getLatestVersion());
  EXPECT_TRUE(openSweep(database, "/sweeps/nightly.toml", "f1").resumed);
  EXPECT_EQ(unwrap(database.reuseTrial({2, "key2", "heat3d"}, {})),
            Status::Infeasible);
}

TEST_F(DatabaseTest, MigratedFormat1EqualsANewDatabase) {
  runScript(read(FIXTURE_FOLDER "/format1.sql"));
  const char *query = "SELECT name, sql FROM sqlite_master ORDER BY name";
  Database fresh = unwrap(Database::openToWrite(folder.getPath("new.db")));
  Database migrated = open();
  EXPECT_EQ(ask(migrated, query), ask(fresh, query));
}

TEST_F(DatabaseTest, MigratingFormat1KeepsEveryColumnAndTheUsersViews) {
  runScript(read(FIXTURE_FOLDER "/format1.sql") +
            "CREATE TABLE before AS SELECT * FROM trials;"
            "CREATE VIEW mine AS SELECT max(cycles) FROM trials;");
  Database database = open();
  const std::string columns = llvm::join(
      llvm::split(ask(database, "SELECT name FROM pragma_table_info('before')"),
                  ';'),
      ", ");
  EXPECT_EQ(ask(database, "SELECT " + columns +
                              ", metrics, data_sets "
                              "FROM trials ORDER BY id"),
            ask(database, "SELECT *, '{}', 1 FROM before ORDER BY id"));
  EXPECT_EQ(ask(database, "SELECT * FROM mine"), "900");
}

TEST_F(DatabaseTest, Format2StillOpensAndItsMetricsAreReused) {
  runScript(read(FIXTURE_FOLDER "/format2.sql"));
  Database database = open();
  SweepId sweep = openSweep(database, "/sweeps/adcs.toml", "f1").id;
  EXPECT_EQ(unwrap(database.reuseTrial({sweep, "key1", "digits"}, {})),
            Status::Pass);
  EXPECT_EQ(ask(database, "SELECT metrics ->> 'relative_rms_error', data_sets, "
                          "reused_from FROM trials ORDER BY id"),
            "0.5,4,;0.01,4,;0.5,4,1");

  const char *schema = "SELECT name, sql FROM sqlite_master ORDER BY name";
  Database fresh = unwrap(Database::openToWrite(folder.getPath("new.db")));
  EXPECT_EQ(ask(database, schema), ask(fresh, schema));
}

TEST_F(DatabaseTest, Format3StillOpensAndKeepsItsGoal) {
  runScript(read(FIXTURE_FOLDER "/format3.sql"));
  Database database = open();
  EXPECT_EQ(ask(database, "SELECT area, error, derived_from, confirmed "
                          "FROM trials ORDER BY id"),
            "10.5,0.25,,1;11,0.25,1,;14,0.25,,");
  EXPECT_THAT(unwrap(findWinners(database, 1)), testing::ElementsAre(1));

  const char *schema = "SELECT name, sql FROM sqlite_master ORDER BY name";
  Database fresh = unwrap(Database::openToWrite(folder.getPath("new.db")));
  EXPECT_EQ(ask(database, schema), ask(fresh, schema));
}

TEST_F(DatabaseTest, RefusesANewerFormat) {
  open();
  runScript("PRAGMA user_version = 1000");
  expectRefusedUntouched("newer hilt in format 1000");
}

TEST_F(DatabaseTest, RefusesAnotherProgramsDatabase) {
  runScript("CREATE TABLE trials (id)");
  expectRefusedUntouched("not hilt's");
  runScript("PRAGMA user_version = 1; PRAGMA journal_mode = WAL");
  expectRefusedUntouched("not hilt's");
}

TEST_F(DatabaseTest, RefusesAFileThatIsNoDatabase) {
  for (size_t size : {1, 2, 100, 5000}) {
    folder.write("hilt.db", std::string(size, 'x'));
    expectRefusedUntouched("not a database");
  }
}

TEST_F(DatabaseTest, RefusesATruncatedFile) {
  open();
  folder.write("hilt.db", read(path).substr(0, 5000));
  expectRefusedUntouched("truncated");
}

TEST_F(DatabaseTest, RefusesPathsThatCannotHoldOne) {
  EXPECT_THAT(getOutcome(Database::openToWrite(folder.getPath())),
              HasSubstr("not a regular file"));
  EXPECT_THAT(getOutcome(Database::openToWrite(folder.getPath("no/such.db"))),
              testing::StartsWith("invalid: "));
}

TEST_F(DatabaseTest, ReadingLeavesTheFolderAsItWas) {
  EXPECT_THAT(getOutcome(Database::openToRead(path)),
              HasSubstr("No such file"));
  EXPECT_TRUE(takeSnapshot().empty());

  // An empty file is what a writer has made just before its first commit.
  folder.write("hilt.db");
  for (int round = 0; round < 2; ++round) {
    auto before = takeSnapshot();
    EXPECT_EQ(ask(path, "SELECT count(*) FROM trials"), "0");
    EXPECT_TRUE(takeSnapshot() == before);
    open();
  }
}

TEST_F(DatabaseTest, AFileNameMeansNothingToSqlite) {
  path = folder.getPath("é 100%41?mode=memory#.db");
  ASSERT_EQ(getOutcome(open().addRun({})), "pass");
  EXPECT_THAT(takeSnapshot(), testing::ElementsAre(testing::Key(path)));
  EXPECT_EQ(ask(path, "SELECT count(*) FROM trials"), "1");
}

TEST_F(DatabaseTest, FailedTransactionLeavesNothing) {
  Database database = open();
  Connection &connection = database.getConnection();
  EXPECT_THAT(getOutcome(connection.transact([&] {
                return connection.executeScript("CREATE TABLE t (a); oops");
              })),
              HasSubstr("syntax error"));
  EXPECT_THAT(ask(database, "SELECT * FROM t"), HasSubstr("no such table"));
}

TEST_F(DatabaseTest, FullDiskKeepsEarlierTrials) {
  Database database = open();
  ASSERT_EQ(getOutcome(database.addRun({.cycles = 1})), "pass");
  ASSERT_EQ(
      getOutcome(database.getConnection().execute("PRAGMA max_page_count = 1")),
      "pass");
  EXPECT_EQ(getOutcome(database.addRun({.message = std::string(1 << 20, 'x')})),
            "error: " + path + ": database or disk is full");
  EXPECT_EQ(ask(path, "SELECT cycles FROM trials"), "1");
}

TEST_F(DatabaseTest, ResumesOnlyTheLatestUnfinishedSweepOfTheSameFile) {
  Database database = open();
  EXPECT_FALSE(openSweep(database).resumed);
  EXPECT_EQ(openSweep(database, "other.toml").id, 2);
  OpenedSweep again = openSweep(database);
  EXPECT_TRUE(again.resumed);
  EXPECT_EQ(again.id, 1);

  EXPECT_EQ(openSweep(database, "a.toml", "edited").id, 3);
  EXPECT_EQ(openSweep(database).id, 4);
  ASSERT_EQ(getOutcome(database.finishSweep(4)), "pass");
  EXPECT_EQ(openSweep(database).id, 5);
}

TEST_F(DatabaseTest, ReusedTrialsPointToTheOriginal) {
  Database database = open();
  add(database, {openSweep(database).id, "key", "w"}, Status::Deadlock, 5);
  for (const char *file : {"b.toml", "c.toml", "c.toml"}) {
    SweepId sweep = openSweep(database, file).id;
    EXPECT_EQ(unwrap(database.reuseTrial({sweep, "key", "v"}, {})),
              Status::Deadlock);
    EXPECT_EQ(unwrap(database.reuseTrial({sweep, "other", "v"}, {})),
              std::nullopt);
  }
  EXPECT_EQ(
      ask(path, "SELECT sweep, workload, cycles, reused_from FROM trials"),
      "1,w,5,;2,v,5,1;3,v,5,1");
}

TEST_F(DatabaseTest, OnlyAnErrorIsReplaced) {
  Database database = open();
  TrialSlot slot{openSweep(database).id, "key", "w"};
  add(database, slot, Status::Error, 1);
  EXPECT_EQ(unwrap(database.reuseTrial(slot, {})), std::nullopt);
  add(database, slot, Status::Pass, 2);
  add(database, slot, Status::Error, 3);
  EXPECT_EQ(ask(path, "SELECT status, cycles FROM trials"), "pass,2");
}

TEST_F(DatabaseTest, AReaderHoldsUpNoWriter) {
  ASSERT_EQ(getOutcome(open().addRun({})), "pass");
  Database reader = unwrap(Database::openToRead(path));
  Statement unfinished =
      unwrap(reader.getConnection().prepare("SELECT id FROM trials"));
  ASSERT_TRUE(unwrap(unfinished.step()));

  EXPECT_EQ(getOutcome(open().addRun({})), "pass");
  EXPECT_FALSE(unwrap(unfinished.step()));
  EXPECT_EQ(ask(reader, "SELECT count(*) FROM trials"), "2");
}

TEST_F(DatabaseTest, WritersMayCreateAndFillItAtOnce) {
  std::vector<std::future<void>> writers;
  for (int i = 0; i < 6; ++i)
    writers.push_back(std::async(std::launch::async, [&] {
      for (int run = 0; run < 5; ++run)
        EXPECT_EQ(getOutcome(open().addRun({})), "pass");
    }));
  for (std::future<void> &writer : writers)
    writer.get();
  EXPECT_EQ(ask(path, "SELECT count(*) FROM trials"), "30");
}

} // namespace
} // namespace hilt::db
