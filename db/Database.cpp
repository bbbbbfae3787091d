#include "db/Database.h"

#include "db/Schema.h"

#include "llvm/Support/FileSystem.h"

namespace hilt::db {
namespace {

constexpr llvm::StringLiteral SelectResumable = R"sql(
  SELECT id FROM sweep
  WHERE id = (SELECT max(id) FROM sweep WHERE file = ?1)
    AND fingerprint = ?2 AND finished_at IS NULL)sql";

constexpr llvm::StringLiteral InsertSweep = R"sql(
  INSERT INTO sweep (name, file, definition, fingerprint, strategy,
                     started_at, after_trial)
  VALUES (?, ?, ?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM trial))
  RETURNING id)sql";

constexpr llvm::StringLiteral SelectTotals = R"sql(
  SELECT status, count(*), count(reused_from), sum(model_built != 0)
  FROM trial WHERE sweep = ?1 GROUP BY status)sql";

/// Prefers the trial that is in the slot itself.
constexpr llvm::StringLiteral SelectReusable = R"sql(
  SELECT id, status FROM trial WHERE key = ?1 AND status != 'error'
  ORDER BY sweep = ?2 AND workload = ?3 DESC LIMIT 1)sql";

/// Copies trial ?1 into a slot, unless that is full.
constexpr llvm::StringLiteral CopyTrial = R"sql(
  INSERT INTO trial (sweep, key, workload, target, status, cycles,
    bound_cycles, provenance, reused_from, model_built, started_at,
    finished_at, settings, params, counters, seconds, message, metrics,
    data_sets)
  SELECT ?2, key, ?3, target, status, cycles, bound_cycles, provenance,
    coalesce(reused_from, id), 0, ?4, ?4, ?5, params, counters, NULL,
    message, metrics, data_sets
  FROM trial WHERE id = ?1 AND NOT EXISTS (
    SELECT 1 FROM trial WHERE key = ?6 AND sweep = ?2 AND workload = ?3))sql";

constexpr llvm::StringLiteral DeleteError = R"sql(
  DELETE FROM trial
  WHERE key = ?1 AND sweep = ?2 AND workload = ?3 AND status = 'error')sql";

/// The update changes nothing, but makes an existing row return its id.
constexpr llvm::StringLiteral InsertProvenance = R"sql(
  INSERT INTO provenance (kernel_hash, inputs_hash, details)
  VALUES (?1, ?2, ?3)
  ON CONFLICT DO UPDATE SET details = details RETURNING id)sql";

constexpr llvm::StringLiteral InsertTrial = R"sql(
  INSERT INTO trial (sweep, key, workload, target, status, cycles,
    bound_cycles, provenance, model_built, started_at, finished_at, settings,
    params, counters, seconds, message, metrics, data_sets)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO NOTHING)sql";

using Clock = std::chrono::system_clock;

/// ISO 8601 in UTC, which sorts as text and which SQLite's date functions read.
std::string toText(Clock::time_point time) {
  auto day = std::chrono::floor<std::chrono::days>(time);
  std::chrono::year_month_day date(day);
  std::chrono::hh_mm_ss clock(
      std::chrono::floor<std::chrono::milliseconds>(time - day));
  return llvm::formatv("{0}-{1,0+2}-{2,0+2}T{3,0+2}:{4,0+2}:{5,0+2}.{6,0+3}Z",
                       int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, clock.hours().count(),
                       clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
}

/// Keys are sorted, so equal objects give equal text.
std::string toText(const llvm::json::Object &object) {
  return llvm::formatv("{0}", llvm::json::Value(llvm::json::Object(object)));
}

Status toStatus(const Value &value) {
  const auto *text = std::get_if<std::string>(&value);
  return parseStatus(text ? *text : "").value_or(Status::Error);
}

struct CheckedFile {
  Connection connection;
  int64_t version;
};

/// Opens a file that this release can use, without changing it.
llvm::Expected<CheckedFile> openChecked(llvm::StringRef path) {
  // SQLite takes a file of one byte for an empty database.
  if (uint64_t size = 0; !llvm::sys::fs::file_size(path, size) && size == 1)
    return fail(Status::Invalid, "{0}: file is not a database", path);
  llvm::Expected<Connection> connection = Connection::openToRead(path);
  if (!connection)
    return connection.takeError();
  llvm::Expected<int64_t> version = readVersion(*connection);
  if (!version)
    return version.takeError();
  return CheckedFile{std::move(*connection), *version};
}

} // namespace

llvm::Expected<Database> Database::openToWrite(llvm::StringRef path) {
  if (llvm::sys::fs::exists(path))
    if (llvm::Error error = openChecked(path).takeError())
      return error;
  llvm::Expected<Connection> connection = Connection::openToWrite(path);
  if (!connection)
    return connection.takeError();
  if (llvm::Error error = connection->enableWriteAheadLog())
    return error;
  if (llvm::Error error = migrate(*connection))
    return error;
  return Database(std::move(*connection));
}

llvm::Expected<Database> Database::openToRead(llvm::StringRef path) {
  llvm::Expected<CheckedFile> file = openChecked(path);
  if (!file)
    return file.takeError();
  if (file->version == getLatestVersion())
    return Database(std::move(file->connection));

  llvm::Expected<Connection> copy = file->connection.copyToTemporary();
  if (!copy)
    return copy.takeError();
  if (llvm::Error error = migrate(*copy))
    return error;
  return Database(std::move(*copy));
}

llvm::Expected<OpenedSweep> Database::openSweep(const SweepRecord &sweep) {
  OpenedSweep opened{};
  llvm::Error error = connection.transact([&]() -> llvm::Error {
    auto id = connection.queryInteger(SelectResumable,
                                      {sweep.file, sweep.fingerprint});
    if (!id)
      return id.takeError();
    opened.resumed = id->has_value();
    if (!opened.resumed)
      id = connection.queryInteger(InsertSweep,
                                   {sweep.name, sweep.file, sweep.definition,
                                    sweep.fingerprint, sweep.strategy,
                                    toText(Clock::now())});
    if (!id)
      return id.takeError();
    opened.id = id->value_or(0);
    return llvm::Error::success();
  });
  if (error)
    return error;
  return opened;
}

llvm::Error Database::finishSweep(SweepId sweep) {
  return connection.execute("UPDATE sweep SET finished_at = ?2 WHERE id = ?1",
                            {sweep, toText(Clock::now())});
}

llvm::Expected<SweepTotals> Database::getTotals(SweepId sweep) {
  llvm::Expected<Connection::Rows> rows =
      connection.query(SelectTotals, {sweep});
  if (!rows)
    return rows.takeError();
  SweepTotals totals;
  for (const std::vector<Value> &row : *rows) {
    totals.trials[toStatus(row[0])] += std::get<int64_t>(row[1]);
    totals.reused += std::get<int64_t>(row[2]);
    totals.modelBuilds += std::get<int64_t>(row[3]);
  }
  return totals;
}

llvm::Expected<std::optional<Status>>
Database::reuseTrial(const TrialSlot &slot,
                     const llvm::json::Object &settings) {
  llvm::Expected<Connection::Rows> found =
      connection.query(SelectReusable, {slot.key, slot.sweep, slot.workload});
  if (!found)
    return found.takeError();
  if (found->empty())
    return std::nullopt;

  llvm::Error error = connection.transact([&]() -> llvm::Error {
    if (llvm::Error error = removeError(slot))
      return error;
    return connection.execute(CopyTrial, {found->front()[0], slot.sweep,
                                          slot.workload, toText(Clock::now()),
                                          toText(settings), slot.key});
  });
  if (error)
    return error;
  return toStatus(found->front()[1]);
}

llvm::Error Database::addTrial(const TrialSlot &slot,
                               const TrialRecord &trial) {
  return connection.transact([&]() -> llvm::Error {
    if (llvm::Error error = removeError(slot))
      return error;
    return insertTrial(slot.sweep, slot.key, trial);
  });
}

llvm::Error Database::addRun(const TrialRecord &trial) {
  return connection.transact(
      [&] { return insertTrial(Null(), Null(), trial); });
}

llvm::Error Database::removeError(const TrialSlot &slot) {
  return connection.execute(DeleteError, {slot.key, slot.sweep, slot.workload});
}

llvm::Error Database::insertTrial(Value sweep, Value key,
                                  const TrialRecord &trial) {
  auto provenance = connection.queryInteger(
      InsertProvenance,
      {trial.kernelHash, trial.inputsHash, toText(trial.provenance)});
  if (!provenance)
    return provenance.takeError();
  return connection.execute(
      InsertTrial,
      {std::move(sweep), std::move(key), trial.workload, trial.target,
       toString(trial.status).str(), orNull(trial.cycles),
       orNull(trial.boundCycles), orNull(*provenance),
       int64_t{trial.modelBuilt}, toText(trial.startedAt), toText(Clock::now()),
       toText(trial.settings), toText(trial.params), toText(trial.counters),
       toText(trial.seconds), trial.message, toText(trial.metrics),
       trial.dataSets});
}

} // namespace hilt::db
