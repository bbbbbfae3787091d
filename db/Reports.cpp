#include "db/Reports.h"

#include "compiler/Support/Suggest.h"

namespace hilt::db {
namespace {

llvm::Error printRows(llvm::Expected<Statement> statement, Format format,
                      llvm::raw_ostream &os,
                      llvm::ArrayRef<llvm::StringRef> jsonColumns = {}) {
  if (!statement)
    return statement.takeError();
  // Most errors show in the first step, before anything is printed.
  llvm::Expected<bool> hasRow = statement->step();
  if (!hasRow)
    return hasRow.takeError();

  std::vector<Column> columns;
  for (const std::string &name : statement->getColumnNames())
    columns.push_back({name, llvm::is_contained(jsonColumns, name)});
  auto writer = TableWriter::create(format, std::move(columns), os);
  while (*hasRow) {
    writer->writeRow(statement->getRow());
    hasRow = statement->step();
    if (!hasRow)
      return hasRow.takeError();
  }
  writer->finish();
  return llvm::Error::success();
}

/// Hops from one name to the next in the index; DISTINCT would read all of it.
constexpr llvm::StringLiteral SelectWorkloads = R"sql(
  WITH RECURSIVE workloads (name) AS (
    SELECT min(workload) FROM trial
    UNION ALL
    SELECT (SELECT min(workload) FROM trial WHERE workload > name)
    FROM workloads WHERE name IS NOT NULL)
  SELECT CAST(name AS TEXT) FROM workloads
  WHERE EXISTS (SELECT 1 FROM trial WHERE workload = name AND ?1 IS NULL)
     OR EXISTS (SELECT 1 FROM trial WHERE workload = name AND sweep = ?1))sql";

/// The best ?3 trials of workload ?1, in sweep ?2 or else as
/// BestOptions describes: each one's id, and whether it is inexact by design. A
/// sweep has one kernel and one set of inputs for a workload, so any of its
/// trials stands for all. Of two that are equally fast, the one whose ADCs do
/// less harm is better.
constexpr llvm::StringLiteral SelectBest = R"sql(
  WITH
    chosen AS MATERIALIZED (
      SELECT sweep, provenance FROM trial
      WHERE workload = ?1 AND sweep = coalesce(
        ?2, (SELECT max(sweep) FROM trial WHERE workload = ?1))
      LIMIT 1),
    runs AS NOT MATERIALIZED (
      SELECT id, status, cycles, metrics, provenance FROM trial
      WHERE ?2 IS NULL AND workload = ?1 AND sweep IS NULL
        AND id > coalesce((SELECT after_trial FROM sweep
                           WHERE id = (SELECT sweep FROM chosen)), 0)),
    comparable AS MATERIALIZED (
      SELECT other.id
      FROM provenance AS latest
      JOIN provenance AS other USING (kernel_hash, inputs_hash)
      WHERE latest.id = coalesce(
        (SELECT provenance FROM trial
         WHERE id = (SELECT max(id) FROM runs WHERE cycles IS NOT NULL)),
        (SELECT provenance FROM chosen))),
    passed AS (
      SELECT id, cycles, metrics FROM trial
      WHERE workload = ?1 AND status = 'pass'
        AND sweep = (SELECT sweep FROM chosen WHERE provenance IN comparable)
      UNION ALL
      SELECT id, cycles, metrics FROM runs
      WHERE status = 'pass' AND provenance IN comparable)
  SELECT id, metrics ->> 'adc_clipped' IS 1 OR metrics ->> 'quantized' IS 1
  FROM passed
  ORDER BY cycles,
    iif(metrics ->> 'adc_clipped', metrics ->> 'relative_rms_error', -1), id
  LIMIT ?3)sql";

/// Both take a JSON array of ids. People get the columns that fit a terminal,
/// and at {0} those of ErrorColumns if any trial is inexact by design.
constexpr const char *SelectBriefTrials = R"sql(
  SELECT workload, target, sweep, trials.id, cycles, bound_cycles, {0}
         (SELECT group_concat(s.key || '=' ||
                   iif(s.type IN ('true', 'false'), s.type, s.value), ' ')
          FROM json_each(settings) AS s) AS settings
  FROM json_each(?1) AS rank CROSS JOIN trials ON trials.id = rank.value
  ORDER BY rank.key)sql";
constexpr llvm::StringLiteral ErrorColumns = R"sql(
  iif(metrics = '{}', NULL, printf('%.3g', metrics ->> 'relative_rms_error'))
    AS rms_error,
  iif(metrics ->> 'adc_clipped', 'clipped', 'exact') AS adcs,)sql";
constexpr llvm::StringLiteral SelectWholeTrials = R"sql(
  SELECT trials.*
  FROM json_each(?1) AS rank CROSS JOIN trials ON trials.id = rank.value
  ORDER BY rank.key)sql";

constexpr llvm::StringLiteral SelectSweeps = R"sql(
  SELECT sweep.id, name, sweep.started_at, sweep.finished_at,
         count(trial.id) AS trials,
         count(*) FILTER (WHERE status = 'pass') AS passed,
         count(*) FILTER (WHERE status = 'infeasible') AS infeasible,
         count(*) FILTER (WHERE status NOT IN ('pass', 'infeasible')) AS failed,
         count(reused_from) AS reused, file
  FROM sweep LEFT JOIN trial ON trial.sweep = sweep.id
  GROUP BY sweep.id ORDER BY sweep.id)sql";

llvm::Expected<std::vector<std::string>>
selectWorkloads(Connection &connection, const BestOptions &options) {
  if (options.sweep) {
    auto sweep = connection.queryInteger("SELECT id FROM sweep WHERE id = ?1",
                                         {*options.sweep});
    if (!sweep)
      return sweep.takeError();
    if (!*sweep)
      return fail(Status::Invalid,
                  "{0}: no sweep {1}; `hilt db sweeps` lists them",
                  connection.getPath(), *options.sweep);
  }

  auto rows = connection.query(SelectWorkloads, {orNull(options.sweep)});
  if (!rows)
    return rows.takeError();
  std::vector<std::string> names;
  for (const std::vector<Value> &row : *rows)
    names.push_back(std::get<std::string>(row.front()));
  if (!options.workload)
    return names;
  if (llvm::is_contained(names, *options.workload))
    return std::vector{*options.workload};

  std::vector<llvm::StringRef> known(names.begin(), names.end());
  return fail(Status::Invalid, "{0}: no trial of workload '{1}'{2}",
              connection.getPath(), *options.workload,
              known.empty() ? "" : "; " + suggest(*options.workload, known));
}

} // namespace

llvm::Error printBest(Database &database, const BestOptions &options,
                      Format format, llvm::raw_ostream &os) {
  Connection &connection = database.getConnection();
  auto workloads = selectWorkloads(connection, options);
  if (!workloads)
    return workloads.takeError();

  llvm::json::Array ids;
  bool anyInexact = false;
  for (const std::string &workload : *workloads) {
    auto rows = connection.query(
        SelectBest, {workload, orNull(options.sweep), int64_t{options.count}});
    if (!rows)
      return rows.takeError();
    for (const std::vector<Value> &row : *rows) {
      ids.push_back(std::get<int64_t>(row[0]));
      anyInexact |= std::get<int64_t>(row[1]) != 0;
    }
  }

  std::string ranking = llvm::formatv("{0}", llvm::json::Value(std::move(ids)));
  const std::string sql =
      format == Format::Table
          ? llvm::formatv(SelectBriefTrials, anyInexact ? ErrorColumns : "")
                .str()
          : SelectWholeTrials.str();
  return printRows(
      connection.prepare(sql, {ranking}), format, os,
      {"params", "settings", "counters", "seconds", "provenance", "metrics"});
}

llvm::Error printWinners(Database &database, SweepId sweep, unsigned count,
                         llvm::raw_ostream &os) {
  return printBest(
      database,
      {.sweep = sweep, .count = count, .selection = Selection::ByGoal},
      Format::Table, os);
}

llvm::Error printSweeps(Database &database, Format format,
                        llvm::raw_ostream &os) {
  return printRows(database.getConnection().prepare(SelectSweeps), format, os);
}

llvm::Error printQuery(Database &database, llvm::StringRef sql, Format format,
                       llvm::raw_ostream &os) {
  llvm::Expected<Statement> statement = database.getConnection().prepare(sql);
  if (statement &&
      (!statement->isReadOnly() || statement->getColumnNames().empty()))
    return fail(Status::Invalid,
                "the database is read-only here: expected a query, such as "
                "SELECT * FROM trials");
  return printRows(std::move(statement), format, os);
}

} // namespace hilt::db
