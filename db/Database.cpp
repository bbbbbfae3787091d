#include "db/Database.h"

#include "db/Refutations.h"
#include "db/Schema.h"

#include "llvm/Support/FileSystem.h"

namespace hilt::db {
namespace {

constexpr llvm::StringLiteral SelectResumable = R"sql(
  SELECT id, uid FROM sweep
  WHERE id = (SELECT id FROM sweep WHERE file = ?1
              ORDER BY started_at DESC, id DESC LIMIT 1)
    AND fingerprint = ?2 AND finished_at IS NULL)sql";

constexpr llvm::StringLiteral InsertSweep = R"sql(
  INSERT INTO sweep (name, file, definition, fingerprint, strategy, goals,
                     started_at, after_trial)
  VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM trial))
  RETURNING id, uid)sql";

constexpr llvm::StringLiteral SelectTotals = R"sql(
  SELECT status, count(*), count(reused_from),
         sum(derived_from IS NOT NULL AND reused_from IS NULL),
         sum(model_built != 0)
  FROM trial WHERE sweep = ?1 GROUP BY status)sql";

/// This and DeleteVoid have IsVoid at {0}.
constexpr const char *WhereReusable = R"sql(
  WHERE trial.id = (
    SELECT id FROM trial WHERE key = ?1 AND NOT {0}
    ORDER BY sweep = ?2 AND workload = ?3 DESC, confirmation IS NULL, id DESC
    LIMIT 1))sql";

constexpr llvm::StringLiteral WhereTwin = R"sql(
  WHERE trial.id = coalesce(
    (SELECT min(id) FROM trial WHERE run_key = ?1),
    (SELECT min(id) FROM trial WHERE fifo_key = ?2 AND NOT EXISTS (
       SELECT 1 FROM json_each(fifo_sizes) AS size
       WHERE size.value > ?3 ->> size.key))))sql";

constexpr llvm::StringLiteral WhereEarlier = R"sql(
  WHERE trial.id IN (
    SELECT trial.id FROM sweep CROSS JOIN trial ON trial.sweep = sweep.id
    WHERE workload = ?2 AND sweep.id != ?1 AND status = 'pass'
    ORDER BY sweep.started_at DESC, cycles LIMIT ?3)
  ORDER BY (SELECT started_at FROM sweep WHERE id = trial.sweep) DESC,
    sweep DESC, cycles, trial.id)sql";

constexpr llvm::StringLiteral Confirm = R"sql(
  UPDATE trial SET status = ?2, message = ?3,
    confirmation = json_set(?4, '$.checked_at', ?5)
  WHERE id = ?1 AND status = 'pass')sql";

constexpr const char *DeleteVoid = R"sql(
  DELETE FROM trial
  WHERE key = ?1 AND sweep = ?2 AND workload = ?3 AND {0})sql";

using Clock = std::chrono::system_clock;

struct CheckedFile {
  Connection connection;
  int64_t version;
};

/// Opens a file that this release can use, without changing it.
llvm::Expected<CheckedFile> openChecked(llvm::StringRef path) {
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
    auto rows =
        connection.query(SelectResumable, {sweep.file, sweep.fingerprint});
    if (!rows)
      return rows.takeError();
    opened.resumed = !rows->empty();
    if (!opened.resumed)
      rows = connection.query(InsertSweep,
                              {sweep.name, sweep.file, sweep.definition,
                               sweep.fingerprint, sweep.strategy,
                               llvm::formatv("{0}", toJSON(sweep.goals)).str(),
                               toText(Clock::now())});
    if (!rows)
      return rows.takeError();
    opened.id = std::get<int64_t>(rows->front()[0]);
    opened.uid = std::get<std::string>(rows->front()[1]);
    return llvm::Error::success();
  });
  if (error)
    return error;
  return opened;
}

llvm::Expected<std::optional<SweepId>>
Database::findResumable(const SweepRecord &sweep) {
  return connection.queryInteger(SelectResumable,
                                 {sweep.file, sweep.fingerprint});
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
    totals.derived += std::get<int64_t>(row[3]);
    totals.modelBuilds += std::get<int64_t>(row[4]);
  }
  return totals;
}

llvm::Expected<std::optional<StoredTrial>>
Database::selectTrial(llvm::StringRef clauses,
                      llvm::ArrayRef<Value> arguments) {
  std::optional<StoredTrial> found;
  if (llvm::Error error =
          visitTrials(connection, clauses, arguments,
                      [&](StoredTrial trial) { found = std::move(trial); }))
    return error;
  return found;
}

llvm::Expected<std::optional<StoredTrial>>
Database::findTrial(const TrialSlot &slot) {
  return selectTrial(llvm::formatv(WhereReusable, IsVoid).str(),
                     {slot.key, slot.sweep, slot.workload});
}

llvm::Expected<StoredTrial> Database::getTrial(TrialId id) {
  auto found = selectTrial("WHERE trial.id = ?1", {id});
  if (!found)
    return found.takeError();
  if (!*found)
    return fail(Status::Invalid, "{0}: no trial {1}", connection.getPath(), id);
  return std::move(**found);
}

llvm::Expected<std::optional<Status>>
Database::reuseTrial(const TrialSlot &slot, const llvm::json::Object &settings,
                     llvm::function_ref<void(TrialRecord &)> amend) {
  auto found = findTrial(slot);
  if (!found)
    return found.takeError();
  if (!*found)
    return std::nullopt;

  auto &[id, sweep, key, trial] = **found;
  const bool isInSlot = sweep == slot.sweep && trial.workload == slot.workload;
  trial.workload = slot.workload;
  trial.settings = settings;
  trial.reusedFrom = trial.reusedFrom.value_or(id);
  trial.modelBuilt = false;
  trial.startedAt = Clock::now();
  trial.runKey.clear();
  trial.fifoKey.clear();
  if (amend)
    amend(trial);
  if (!isInSlot)
    if (llvm::Error error = addTrial(slot, trial))
      return error;
  return trial.status;
}

llvm::Expected<std::optional<StoredTrial>>
Database::findTwin(const std::string &runKey, const std::string &fifoKey,
                   llvm::ArrayRef<int64_t> fifoSizes) {
  return selectTrial(WhereTwin,
                     {runKey, fifoKey, toText(llvm::json::Array(fifoSizes))});
}

llvm::Error Database::visitSweep(SweepId sweep, const std::string &workload,
                                 llvm::function_ref<void(StoredTrial)> visit) {
  return visitTrials(connection,
                     "WHERE sweep = ?1 AND workload = ?2 ORDER BY trial.id",
                     {sweep, workload}, visit);
}

llvm::Error
Database::visitEarlier(SweepId sweep, const std::string &workload,
                       int64_t count,
                       llvm::function_ref<void(StoredTrial)> visit) {
  return visitTrials(connection, WhereEarlier, {sweep, workload, count}, visit);
}

llvm::Error Database::addTrial(const TrialSlot &slot,
                               const TrialRecord &trial) {
  return connection.transact([&]() -> llvm::Error {
    if (llvm::Error error =
            connection.execute(llvm::formatv(DeleteVoid, IsVoid).str(),
                               {slot.key, slot.sweep, slot.workload}))
      return error;
    return insertTrial(connection, slot.sweep, slot.key, trial);
  });
}

llvm::Error Database::addRun(const TrialRecord &trial) {
  return connection.transact(
      [&] { return insertTrial(connection, std::nullopt, "", trial); });
}

llvm::Error Database::confirmTrial(TrialId id,
                                   const llvm::json::Object &confirmation,
                                   Status status, const std::string &message) {
  return connection.transact([&]() -> llvm::Error {
    if (llvm::Error error = connection.execute(
            Confirm, {id, toString(status).str(), message, toText(confirmation),
                      toText(Clock::now())}))
      return error;
    return status == Status::Pass ? llvm::Error::success()
                                  : spreadRefutations(connection);
  });
}

llvm::Error Database::addRtl(const std::string &hash,
                             const llvm::json::Object &files) {
  return connection.execute(
      "INSERT INTO rtl VALUES (?1, ?2) ON CONFLICT DO NOTHING",
      {hash, toText(files)});
}

} // namespace hilt::db
