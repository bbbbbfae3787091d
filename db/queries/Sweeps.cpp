#include "db/queries/Sweeps.h"

#include "compiler/Support/Suggest.h"

namespace hilt::db {
namespace {

constexpr llvm::StringLiteral SelectSweeps = R"sql(
  SELECT id, name, started_at, finished_at IS NOT NULL, goals FROM sweep )sql";

constexpr llvm::StringLiteral WhereWorkload = R"sql(
  WHERE ?1 IS NULL OR EXISTS (
    SELECT 1 FROM trial WHERE workload = ?1 AND trial.sweep = sweep.id) )sql";

/// Hops from one name to the next in the index; DISTINCT would read all of it.
constexpr llvm::StringLiteral SelectWorkloads = R"sql(
  WITH RECURSIVE workloads (name) AS (
    SELECT min(workload) FROM trial
    UNION ALL
    SELECT (SELECT min(workload) FROM trial WHERE workload > name)
    FROM workloads WHERE name IS NOT NULL)
  SELECT name FROM workloads
  WHERE EXISTS (SELECT 1 FROM trial WHERE workload = name AND ?1 IS NULL)
     OR EXISTS (SELECT 1 FROM trial WHERE workload = name AND sweep = ?1))sql";

llvm::Expected<std::vector<StoredSweep>>
selectSweeps(Database &database, const llvm::Twine &clauses,
             const Value &argument) {
  Connection &connection = database.getConnection();
  std::vector<StoredSweep> sweeps;
  std::vector<std::string> goals;
  if (llvm::Error error = connection.forEachRow(
          (SelectSweeps + clauses).str(), {argument},
          [&](const Statement &row) {
            sweeps.push_back({.id = row.getInteger(0).value_or(0),
                              .name = row.getText(1).str(),
                              .startedAt = row.getText(2).str(),
                              .finished = row.getInteger(3) == 1});
            goals.push_back(row.getText(4).str());
          }))
    return error;

  for (auto [sweep, text] : llvm::zip_equal(sweeps, goals)) {
    auto parsed = llvm::json::parse<SweepGoals>(text, "goals");
    if (!parsed)
      return fail(Status::Invalid, "{0}: the goals of sweep {1}: {2}",
                  connection.getPath(), sweep.id,
                  llvm::toString(parsed.takeError()));
    sweep.goals = std::move(*parsed);
  }
  return sweeps;
}

} // namespace

llvm::Expected<StoredSweep> getSweep(Database &database, SweepId id) {
  auto sweeps = selectSweeps(database, "WHERE id = ?1", id);
  if (!sweeps)
    return sweeps.takeError();
  if (sweeps->empty())
    return fail(Status::Invalid,
                "{0}: no sweep {1}; `hilt db sweeps` lists them",
                database.getConnection().getPath(), id);
  return std::move(sweeps->front());
}

llvm::Expected<std::vector<StoredSweep>>
listSweeps(Database &database, const std::optional<std::string> &workload) {
  return selectSweeps(database, WhereWorkload + "ORDER BY started_at, id",
                      orNull(workload));
}

llvm::Expected<std::optional<StoredSweep>>
findLatestSweep(Database &database,
                const std::optional<std::string> &workload) {
  auto sweeps = selectSweeps(
      database, WhereWorkload + "ORDER BY started_at DESC, id DESC LIMIT 1",
      orNull(workload));
  if (!sweeps)
    return sweeps.takeError();
  if (sweeps->empty())
    return std::nullopt;
  return std::move(sweeps->front());
}

llvm::Expected<StoredSweep> chooseSweep(Database &database,
                                        const SweepFilter &filter) {
  if (llvm::Error error =
          listWorkloads(database, filter.sweep, filter.workload).takeError())
    return error;
  if (filter.sweep)
    return getSweep(database, *filter.sweep);
  auto latest = findLatestSweep(database, filter.workload);
  if (!latest)
    return latest.takeError();
  if (!*latest)
    return fail(Status::Invalid, "{0}: no sweep{1}; `hilt tune` records one",
                database.getConnection().getPath(),
                filter.workload ? " of '" + *filter.workload + "'" : "");
  return std::move(**latest);
}

llvm::Expected<std::vector<std::string>>
listWorkloads(Database &database, std::optional<SweepId> sweep,
              const std::optional<std::string> &only) {
  if (sweep)
    if (llvm::Error error = getSweep(database, *sweep).takeError())
      return error;

  Connection &connection = database.getConnection();
  std::vector<std::string> names;
  if (llvm::Error error = connection.forEachRow(
          SelectWorkloads, {orNull(sweep)},
          [&](const Statement &row) { names.push_back(row.getText(0).str()); }))
    return error;
  if (!only)
    return names;
  if (llvm::is_contained(names, *only))
    return std::vector{*only};

  std::vector<llvm::StringRef> known(names.begin(), names.end());
  return fail(Status::Invalid, "{0}: no trial of workload '{1}'{2}",
              connection.getPath(), *only,
              known.empty() ? "" : "; " + suggest(*only, known));
}

} // namespace hilt::db
