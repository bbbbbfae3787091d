#include "db/text/Export.h"

#include "db/text/Printing.h"

namespace hilt::db {
namespace {

namespace json = llvm::json;

/// By way of an index, so that only ids are sorted.
constexpr llvm::StringLiteral WhereInSweep = R"sql(
  id IN (SELECT id FROM trial INDEXED BY trial_by_point
         WHERE sweep = ?1 AND (?2 IS NULL OR workload = ?2))
  ORDER BY 1)sql";

constexpr llvm::StringLiteral SelectTwoSpaces = R"sql(
  SELECT count(*) FROM (
    SELECT DISTINCT workload, target FROM trial
    WHERE sweep = ?1 AND (?2 IS NULL OR workload = ?2) LIMIT 2))sql";

llvm::StringRef toInvalidity(Status status) {
  switch (status) {
  case Status::Pass:
    return "correct";
  case Status::Mismatch:
    return "correctness";
  case Status::Deadlock:
  case Status::Timeout:
    return "timeout";
  case Status::Trap:
  case Status::Error:
    return "runtime";
  case Status::Invalid:
    return "compile";
  case Status::Infeasible:
    return "constraints";
  }
  llvm_unreachable("unknown status");
}

/// In milliseconds. The schema says `compilation_time`, and Kernel Tuner, whose
/// files other tools read, `compilation`.
json::Object getTimes(const TrialRecord &trial) {
  auto get = [&](llvm::StringRef phase) {
    return 1000 * trial.seconds.getNumber(phase).value_or(0);
  };
  const double compilation = get("compile") + get("model_build");
  json::Array runtimes;
  if (trial.cycles)
    runtimes.push_back(get("simulate"));
  return json::Object{{"compilation_time", compilation},
                      {"compilation", compilation},
                      {"benchmark", get("simulate")},
                      {"runtimes", std::move(runtimes)},
                      {"framework", 0},
                      {"search_algorithm", 0},
                      {"validation", get("reference")}};
}

/// A failed trial has none, so that no tool takes it for a winner.
json::Array getMeasurements(const TrialRecord &trial) {
  json::Array measurements;
  auto add = [&](llvm::StringRef name, json::Value value, const char *unit) {
    if (trial.status == Status::Pass && value.getAsNumber())
      measurements.push_back(json::Object{
          {"name", name}, {"value", std::move(value)}, {"unit", unit}});
  };
  add("cycles", trial.cycles, "cycles");
  add("area", trial.area, "mm^2");
  add("energy", trial.energy, "uJ");
  add("error", trial.metrics.getNumber("relative_rms_error"), "");
  add("bound_cycles", trial.boundCycles, "cycles");
  for (const auto *counter : json::sortedElements(trial.counters))
    add(counter->first, counter->second, "");
  return measurements;
}

json::Value toT4(const TrialRecord &trial, llvm::StringRef finishedAt,
                 const Goal &goal, bool hasSeveralSpaces) {
  json::Object configuration = trial.settings;
  if (hasSeveralSpaces) {
    configuration["workload"] = trial.workload;
    configuration["target"] = trial.target;
  }
  json::Array objectives;
  for (Objective objective : goal.objectives)
    objectives.push_back(toString(objective));
  return json::Object{{"timestamp", finishedAt},
                      {"configuration", std::move(configuration)},
                      {"objectives", std::move(objectives)},
                      {"times", getTimes(trial)},
                      {"invalidity", toInvalidity(trial.status)},
                      {"correctness", trial.status == Status::Pass ? 1 : 0},
                      {"measurements", getMeasurements(trial)}};
}

} // namespace

llvm::Error exportTrials(Database &database, const SweepFilter &filter,
                         Format format, llvm::raw_ostream &os) {
  if (llvm::Error error =
          listWorkloads(database, filter.sweep, filter.workload).takeError())
    return error;
  const llvm::StringRef condition =
      filter.sweep ? llvm::StringRef(WhereInSweep)
                   : "?2 IS NULL OR workload = ?2 ORDER BY id";
  return printRows(database.getConnection().prepare(
                       ("SELECT * FROM trials WHERE " + condition).str(),
                       {orNull(filter.sweep), orNull(filter.workload)}),
                   format, os, /*areTrials=*/true);
}

llvm::Error exportT4(Database &database, const SweepFilter &filter,
                     llvm::raw_ostream &os) {
  llvm::Expected<StoredSweep> sweep = chooseSweep(database, filter);
  if (!sweep)
    return sweep.takeError();
  Connection &connection = database.getConnection();
  const std::array<Value, 2> arguments{sweep->id, orNull(filter.workload)};
  auto numSpaces = connection.queryInteger(SelectTwoSpaces, arguments);
  if (!numSpaces)
    return numSpaces.takeError();
  llvm::Expected<Statement> times = connection.prepare(
      ("SELECT id, finished_at FROM trial WHERE " + WhereInSweep).str(),
      arguments);
  if (!times)
    return times.takeError();

  os << R"({"schema_version":"1.0.0","metadata":{"timeunit":"milliseconds"},)"
     << R"("results":[)";
  const char *separator = "\n";
  auto write = [&]() -> llvm::Error {
    auto stored = database.getTrial(times->getInteger(0).value_or(0));
    if (!stored)
      return stored.takeError();
    const TrialRecord &trial = stored->record;
    const Goal goal =
        sweep->goals.chip.value_or(sweep->goals.getGoal(trial.workload));
    if (trial.status != Status::Error)
      os << std::exchange(separator, ",\n")
         << toT4(trial, times->getText(1), goal, *numSpaces > 1);
    return llvm::Error::success();
  };
  if (llvm::Error error = times->tryEachRow(write))
    return error;
  os << "\n]}\n";
  return llvm::Error::success();
}

} // namespace hilt::db
