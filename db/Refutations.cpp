#include "db/Refutations.h"

namespace hilt::db {

/// A run is named by the trial that was simulated.
static constexpr llvm::StringLiteral Spread = R"sql(
  WITH wrong AS MATERIALIZED (
    SELECT coalesce(same.derived_from, same.reused_from, same.id) AS run,
      refuted.status, refuted.message, refuted.confirmation
    FROM trial AS refuted INDEXED BY trial_by_refutation
    CROSS JOIN trial AS same USING (key)
    WHERE refuted.confirmation IS NOT NULL AND refuted.status != 'pass'
    GROUP BY run)
  UPDATE trial SET (status, message, confirmation) = (
    SELECT status, message, confirmation FROM wrong
    WHERE run IN (trial.id, trial.reused_from, trial.derived_from))
  WHERE +status = 'pass' AND (id IN (SELECT run FROM wrong) OR
    reused_from IN (SELECT run FROM wrong) OR
    derived_from IN (SELECT run FROM wrong)))sql";

llvm::Error spreadRefutations(Connection &connection) {
  return connection.execute(Spread);
}

llvm::Expected<bool> isDiscredited(Connection &connection, TrialId id) {
  auto found = connection.queryInteger(
      ("SELECT id FROM trial WHERE id = ?1 AND " + IsDiscredited).str(), {id});
  if (!found)
    return found.takeError();
  return found->has_value();
}

} // namespace hilt::db
