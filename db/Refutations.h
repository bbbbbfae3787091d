// Keeps a result that failed its confirmation from winning anywhere.
#pragma once

#include "db/Trial.h"

namespace hilt::db {

/// Gives the status of each refuted trial to every pass that has its key or
/// shares its run, in any sweep. Trials derived from those later inherit it.
llvm::Error spreadRefutations(Connection &connection);

/// A condition on a row of `trial`: its point was refuted since, or on the same
/// RTL and kernel. That catches the passes which have no key in common with the
/// refuted trial: single runs, and those from before a change.
constexpr llvm::StringLiteral IsDiscredited = R"sql(
  EXISTS (
    SELECT 1 FROM trial AS refuted INDEXED BY trial_by_refutation
    WHERE refuted.confirmation IS NOT NULL AND refuted.status != 'pass'
      AND refuted.hardware = trial.hardware
      AND refuted.workload = trial.workload AND refuted.params = trial.params
      AND (refuted.confirmation ->> 'checked_at' > trial.finished_at OR (
        SELECT count(DISTINCT kernel_hash || (details ->> 'rtl_hash')) = 1
        FROM provenance
        WHERE id IN (refuted.provenance, trial.provenance)))))sql";

llvm::Expected<bool> isDiscredited(Connection &connection, TrialId id);

} // namespace hilt::db
