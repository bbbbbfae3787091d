// One trial, as the database holds it.
#pragma once

#include "compiler/Support/Status.h"
#include "db/Connection.h"
#include "db/Goal.h"

#include <chrono>

namespace hilt::db {

using SweepId = int64_t;
using TrialId = int64_t;

/// The columns of the view `trials` that say what was run and how it ended.
struct TrialRecord {
  /// All unknown unless it passed.
  Score getScore() const;

  std::string workload;
  std::string target;
  llvm::json::Object settings;
  llvm::json::Object params;
  /// Equal for trials on one chip. Empty if the settings could not be read.
  std::string hardware;

  Status status = Status::Pass;
  std::string message;
  std::optional<int64_t> cycles;
  std::optional<int64_t> boundCycles;
  llvm::json::Object counters;
  llvm::json::Object metrics;
  int64_t dataSets = 1;
  std::string bottleneck;
  /// How busy each tile was.
  llvm::json::Object activity;

  std::optional<double> area;
  std::optional<double> energy;
  llvm::json::Object costs;

  llvm::json::Object seconds;
  bool modelBuilt = false;
  std::chrono::system_clock::time_point startedAt;

  /// Only cycles for one kernel and one set of inputs are compared.
  std::string kernelHash;
  std::string inputsHash;
  llvm::json::Object provenance;

  std::optional<TrialId> reusedFrom;
  /// The trial whose run stands for this one's, and why it may.
  std::optional<TrialId> derivedFrom;
  std::string derivation;
  /// Empty unless it was checked as a winner.
  llvm::json::Object confirmation;

  /// As in RunKey. Empty unless other trials may be derived from this one.
  std::string runKey;
  std::string fifoKey;
  std::vector<int64_t> fifoSizes;
};

struct StoredTrial {
  TrialId id = 0;
  /// Neither is set for a single run.
  std::optional<SweepId> sweep;
  std::string key;
  /// Without `startedAt`.
  TrialRecord record;
};

/// A condition on a row of `trial`: it says nothing of the design. A kernel
/// that compiled and is still invalid met a model that did not build, for which
/// the tools may be to blame.
constexpr llvm::StringLiteral IsVoid = R"sql(
  (status = 'error' OR (status = 'invalid' AND bound_cycles IS NOT NULL)))sql";

/// The update changes nothing, but makes an existing row return its id.
constexpr llvm::StringLiteral InsertProvenance = R"sql(
  INSERT INTO provenance (kernel_hash, inputs_hash, details)
  VALUES (:kernel_hash, :inputs_hash, :details)
  ON CONFLICT DO UPDATE SET details = details RETURNING id)sql";

/// Shows `visit` the trials that `clauses` select: the SQL that follows
/// `FROM trial`, in which their own id is `trial.id`.
llvm::Error visitTrials(Connection &connection, llvm::StringRef clauses,
                        llvm::ArrayRef<Value> arguments,
                        llvm::function_ref<void(StoredTrial)> visit);

/// Does nothing if the sweep has a trial with that key and workload. Takes two
/// statements, so it belongs in a transaction.
llvm::Error insertTrial(Connection &connection, std::optional<SweepId> sweep,
                        const std::string &key, const TrialRecord &trial);

/// ISO 8601 in UTC, which sorts as text and which SQLite's date functions read.
std::string toText(std::chrono::system_clock::time_point time);
/// Keys are sorted, so equal objects give equal text.
std::string toText(const llvm::json::Object &object);
std::string toText(llvm::json::Array array);
/// Anything unknown is Status::Error.
Status toStatus(const Value &value);

} // namespace hilt::db
