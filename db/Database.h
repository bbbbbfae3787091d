// The record of sweeps and their trials.
#pragma once

#include "db/Trial.h"

#include <map>

namespace hilt::db {

constexpr llvm::StringLiteral DefaultPath = "hilt.db";

struct SweepRecord {
  std::string name;
  /// The real path of the sweep file, and its text.
  std::string file;
  std::string definition;
  /// Equal for two sweeps that would run the same trials.
  std::string fingerprint;
  std::string strategy;
  SweepGoals goals;
};

struct OpenedSweep {
  SweepId id;
  bool resumed;
  /// Names it in any copy of the database.
  std::string uid;
};

/// Where in a sweep a trial belongs. A slot holds at most one trial.
struct TrialSlot {
  SweepId sweep;
  /// Covers everything that decides the result.
  std::string key;
  std::string workload;
};

struct SweepTotals {
  std::map<Status, int64_t> trials;
  int64_t reused = 0;
  int64_t derived = 0;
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
  /// The sweep that openSweep() would resume.
  llvm::Expected<std::optional<SweepId>>
  findResumable(const SweepRecord &sweep);
  llvm::Error finishSweep(SweepId sweep);
  llvm::Expected<SweepTotals> getTotals(SweepId sweep);

  /// The trial in the slot, or else one with the same key, by preference one
  /// that was checked as a winner. One that ended in Status::Error, or whose
  /// model did not build, says nothing of the design and counts as absent.
  llvm::Expected<std::optional<StoredTrial>> findTrial(const TrialSlot &slot);
  /// An id that the database lacks is Status::Invalid.
  llvm::Expected<StoredTrial> getTrial(TrialId id);

  /// Fills the slot with a copy of what findTrial() gives, unless it is full
  /// already, and gives the status of what it then holds. `amend` may bring the
  /// copy up to date, and sees the trial in either case.
  llvm::Expected<std::optional<Status>>
  reuseTrial(const TrialSlot &slot, const llvm::json::Object &settings,
             llvm::function_ref<void(TrialRecord &)> amend = nullptr);

  /// The first trial with that TrialRecord::runKey, or else with that fifoKey
  /// and with no FIFO larger than in `fifoSizes`.
  llvm::Expected<std::optional<StoredTrial>>
  findTwin(const std::string &runKey, const std::string &fifoKey,
           llvm::ArrayRef<int64_t> fifoSizes);

  /// The trials of a workload in a sweep, in their order.
  llvm::Error visitSweep(SweepId sweep, const std::string &workload,
                         llvm::function_ref<void(StoredTrial)> visit);
  /// At most `count` of its passes in other sweeps: the latest sweep's first,
  /// and of those the fastest first.
  llvm::Error visitEarlier(SweepId sweep, const std::string &workload,
                           int64_t count,
                           llvm::function_ref<void(StoredTrial)> visit);

  /// Fills the slot, unless another process was first. Replaces an error.
  llvm::Error addTrial(const TrialSlot &slot, const TrialRecord &trial);
  /// Stores a trial that belongs to no sweep.
  llvm::Error addRun(const TrialRecord &trial);

  /// Records how a winner stood up to its checks. Unless `status` is a pass, it
  /// becomes the trial's, and that of all trials that share its run.
  llvm::Error confirmTrial(TrialId id, const llvm::json::Object &confirmation,
                           Status status, const std::string &message);

  /// Notes which files, with which hashes, make up the RTL of `hash`.
  llvm::Error addRtl(const std::string &hash, const llvm::json::Object &files);

  /// For the reports of this folder.
  Connection &getConnection() { return connection; }

private:
  explicit Database(Connection connection)
      : connection(std::move(connection)) {}

  /// The first that visitTrials() gives.
  llvm::Expected<std::optional<StoredTrial>>
  selectTrial(llvm::StringRef clauses, llvm::ArrayRef<Value> arguments);

  Connection connection;
};

} // namespace hilt::db
