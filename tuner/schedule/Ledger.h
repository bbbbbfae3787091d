// The trials of one sweep in the database: stored, reused or derived.
#pragma once

#include "tuner/Sweep.h"
#include "tuner/pool/TrialPool.h"

namespace hilt {

/// A trial is in the database before any of these returns its record.
class Ledger {
public:
  Ledger(const Sweep &sweep, db::SweepId id, db::Database &database)
      : sweep(sweep), id(id), database(database) {}

  /// The job's trial, if this sweep or another has it already.
  llvm::Expected<std::optional<db::TrialRecord>> reuse(const Job &job);

  /// Whether a stored trial stands for a run with that key.
  llvm::Expected<bool> hasTwin(const RunKey &key);
  /// The trial of a job that was skipped, if one does.
  llvm::Expected<std::optional<db::TrialRecord>>
  derive(const TrialPool::Finished &skipped);

  llvm::Expected<db::TrialRecord> store(const TrialPool::Finished &finished);

private:
  llvm::Expected<Config> getConfig(const Job &job) const;
  db::TrialSlot getSlot(const Job &job, const Config &config) const;
  db::TrialRecord getRecord(const TrialPool::Finished &finished,
                            const Config &config) const;

  const Sweep &sweep;
  db::SweepId id;
  db::Database &database;
};

} // namespace hilt
