// Fills a database with sweeps in tests.
#pragma once

#include "db/Spelling.h"
#include "tests/db/Queries.h"

#include <gmock/gmock.h>

namespace hilt::test {

/// What `print` writes, or else its error.
inline std::string
capture(llvm::function_ref<llvm::Error(llvm::raw_ostream &)> print) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::Error error = print(os);
  return error ? getOutcome(std::move(error)) : text;
}

/// The values of `keys` in each row of a JSON array, as in "a:1 b:2".
inline std::string pick(llvm::StringRef text,
                        llvm::ArrayRef<llvm::StringRef> keys) {
  llvm::Expected<llvm::json::Value> rows = llvm::json::parse(text);
  if (!rows)
    return llvm::toString(rows.takeError()) + " in " + text.str();
  std::vector<std::string> words;
  for (const llvm::json::Value &row : *rows->getAsArray()) {
    auto get = [&](llvm::StringRef key) {
      const llvm::json::Value *value = row.getAsObject()->get(key);
      return value ? db::spell(*value) : "absent";
    };
    words.push_back(llvm::join(llvm::map_range(keys, get), ":"));
  }
  return llvm::join(words, " ");
}

/// A trial whose one setting is `x`.
struct Point {
  int64_t x = 0;
  int64_t cycles = 100;
  Status status = Status::Pass;
  std::string workload = "a";
  std::optional<double> area = std::nullopt;
  std::optional<double> energy = std::nullopt;
  double error = 0;
  std::string hardware = "chip";
};

class Nights {
public:
  explicit Nights(std::string file)
      : path(std::move(file)),
        database(unwrap(db::Database::openToWrite(path))) {}

  /// Finishes the last sweep, and starts one on that day of January.
  db::SweepId start(int day, const db::SweepGoals &goals = {},
                    const char *name = "night") {
    expectPass(database.finishSweep(sweep));
    sweep = unwrap(database.openSweep({.name = name, .goals = goals})).id;
    expectPass(database.getConnection().execute(
        "UPDATE sweep SET started_at = printf('2020-01-%02dT00:00:00.000Z', "
        "?2) WHERE id = ?1",
        {sweep, int64_t{day}}));
    return sweep;
  }

  /// `model` with the values of the point.
  db::TrialRecord makeTrial(const Point &point) const {
    db::TrialRecord trial = model;
    trial.workload = point.workload;
    trial.settings = llvm::json::Object{{"x", point.x}};
    trial.status = point.status;
    trial.cycles = point.cycles;
    trial.area = point.area;
    trial.energy = point.energy;
    trial.metrics = llvm::json::Object{{"relative_rms_error", point.error}};
    trial.hardware = point.hardware;
    return trial;
  }

  void add(llvm::ArrayRef<Point> points) {
    for (const Point &point : points)
      expectPass(database.addTrial(
          {sweep, std::to_string(point.x), point.workload}, makeTrial(point)));
  }

  static void expectPass(llvm::Error error) {
    EXPECT_EQ(getOutcome(std::move(error)), "pass");
  }

  std::string path;
  db::Database database;
  db::SweepId sweep = 0;
  db::TrialRecord model{.target = "pim"};
};

class NightsTest : private ScratchFolder, public Nights, public testing::Test {
protected:
  NightsTest() : Nights(getPath("hilt.db")) {}

  using ScratchFolder::getPath;
};

} // namespace hilt::test
