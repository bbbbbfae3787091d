// The record of sweeps and their trials.
#pragma once

#include "compiler/Support/Status.h"
#include "db/Connection.h"

#include "llvm/Support/JSON.h"

#include <chrono>
#include <map>

namespace hilt::db {

constexpr llvm::StringLiteral DefaultPath = "hilt.db";

using SweepId = int64_t;

struct SweepRecord {
  std::string name;
  /// The real path of the sweep file, and its text.
  std::string file;
  std::string definition;
  /// Equal for two sweeps that would run the same trials.
  std::string fingerprint;
  std::string strategy;
};

struct OpenedSweep {
  SweepId id;
  bool resumed;
};

/// Where in a sweep a trial belongs. A slot holds at most one trial.
struct TrialSlot {
  SweepId sweep;
  /// Covers everything that decides the result.
  std::string key;
  std::string workload;
};

/// The columns of the view `trials` that say what was run and how it ended.
struct TrialRecord {
  std::string workload;
  std::string target;
  llvm::json::Object settings;
  llvm::json::Object params;

  Status status = Status::Pass;
  std::string message;
  std::optional<int64_t> cycles;
  std::optional<int64_t> boundCycles;
  llvm::json::Object counters;
  llvm::json::Object metrics;
  int64_t dataSets = 1;

  llvm::json::Object seconds;
  bool modelBuilt = false;
  std::chrono::system_clock::time_point startedAt;

  /// Only cycles for one kernel and one set of inputs are compared.
  std::string kernelHash;
  std::string inputsHash;
  llvm::json::Object provenance;
};

struct SweepTotals {
  std::map<Status, int64_t> trials;
  int64_t reused = 0;
  int64_t modelBuilds = 0;
};

/// Each method that writes commits before it returns. Any number of processes
/// may have the file open. One that is no database, is another program's or
/// comes from a later release is refused untouched, with Status::Invalid.
class Database {
public:
  /// Creates the database, or brings it to the latest format.
  static llvm::Expected<Database> openToWrite(llvm::StringRef path);
  /// Leaves the file as it is: an older format is updated in a private copy.
  static llvm::Expected<Database> openToRead(llvm::StringRef path);

  /// Resumes the latest sweep of the same file if that is unfinished and has
  /// the same fingerprint. Otherwise starts a new one.
  llvm::Expected<OpenedSweep> openSweep(const SweepRecord &sweep);
  llvm::Error finishSweep(SweepId sweep);
  llvm::Expected<SweepTotals> getTotals(SweepId sweep);

  /// Fills the slot from a stored trial with the same key, unless it is full
  /// already, and gives the status of what it then holds. A trial that ended
  /// in Status::Error says nothing of the design, and counts as absent.
  llvm::Expected<std::optional<Status>>
  reuseTrial(const TrialSlot &slot, const llvm::json::Object &settings);

  /// Fills the slot, unless another process was first. Replaces an error.
  llvm::Error addTrial(const TrialSlot &slot, const TrialRecord &trial);
  /// Stores a trial that belongs to no sweep.
  llvm::Error addRun(const TrialRecord &trial);

  /// For the reports of this folder.
  Connection &getConnection() { return connection; }

private:
  explicit Database(Connection connection)
      : connection(std::move(connection)) {}

  llvm::Error removeError(const TrialSlot &slot);
  llvm::Error insertTrial(Value sweep, Value key, const TrialRecord &trial);

  Connection connection;
};

} // namespace hilt::db
