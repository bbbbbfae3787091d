// Prints the trials of a sweep that failed.
#include "compiler/Support/Text.h"
#include "db/queries/Comparison.h"
#include "db/text/Printing.h"
#include "db/text/Reports.h"

namespace hilt::db {
namespace {

/// Those of sweep ?1 and workload ?2, if that is given, and the infeasible ones
/// among the ids ?3.
constexpr llvm::StringLiteral WhereFailed = R"sql(
  WHERE trial.id IN (
      SELECT id FROM trial INDEXED BY trial_by_sweep
      WHERE sweep = ?1 AND status NOT IN ('pass', 'infeasible')
      UNION SELECT value FROM json_each(?3))
    AND (?2 IS NULL OR +workload = ?2)
  ORDER BY trial.id)sql";

/// Not set if there is no earlier sweep to tell by.
llvm::Expected<std::optional<std::set<TrialId>>>
findNewFailures(Database &database, const StoredSweep &sweep) {
  auto comparison = compareWithBaseline(database, sweep);
  if (!comparison)
    return comparison.takeError();
  if (!*comparison)
    return std::nullopt;
  std::set<TrialId> ids;
  for (const WorkloadComparison &workload : (*comparison)->workloads)
    for (const WorkloadComparison::Failure &failure : workload.newFailures)
      ids.insert(failure.after.id);
  return ids;
}

} // namespace

llvm::Error printFailures(Database &database, const SweepFilter &filter,
                          llvm::StringRef replayOptions, Format format,
                          llvm::raw_ostream &os) {
  llvm::Expected<StoredSweep> sweep = chooseSweep(database, filter);
  if (!sweep)
    return sweep.takeError();
  auto newIds = findNewFailures(database, *sweep);
  if (!newIds)
    return newIds.takeError();
  const std::string listed =
      toText(llvm::json::Array(newIds->value_or(std::set<TrialId>())));

  auto writer = TableWriter::create(format,
                                    {{"workload"},
                                     {"sweep"},
                                     {"id"},
                                     {"status"},
                                     {"new"},
                                     {"replay"},
                                     {"settings", /*holdsJson=*/true},
                                     {"message"}},
                                    os);
  const bool isTable = format == Format::Table;
  auto write = [&](const StoredTrial &stored) {
    const TrialRecord &trial = stored.record;
    const bool isNew = !*newIds || (*newIds)->contains(stored.id);
    Value novelty = isTable ? Value(isNew ? "yes" : "no") : int64_t{isNew};
    writer->writeRow({trial.workload, sweep->id, stored.id,
                      toString(trial.status).str(),
                      trial.status == Status::Error ? Value() : novelty,
                      spellReplay(stored.id, replayOptions),
                      toSettingsCell(trial.settings, format),
                      isTable ? getHeadline(trial.message) : trial.message});
  };
  if (llvm::Error error =
          visitTrials(database.getConnection(), WhereFailed,
                      {sweep->id, orNull(filter.workload), listed}, write))
    return error;
  writer->finish();
  return llvm::Error::success();
}

} // namespace hilt::db
