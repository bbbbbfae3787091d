#include "db/Merge.h"

#include "db/Refutations.h"

#include "llvm/ADT/StringExtras.h"

#include <unordered_map>

namespace hilt::db {
namespace {

// Each statement that writes takes the columns of a source's row by name.

/// Ids do not tell which of two databases' runs came first, so `after_trial`
/// leaves that to their times.
constexpr llvm::StringLiteral InsertSweep = R"sql(
  INSERT INTO sweep (uid, name, file, definition, fingerprint, strategy, goals,
                     after_trial, started_at, finished_at)
  SELECT :uid, :name, :file, :definition, :fingerprint, :strategy, :goals, 0,
         :started_at, :finished_at
  WHERE NOT EXISTS (SELECT 1 FROM sweep WHERE uid = :uid)
  RETURNING id)sql";

constexpr llvm::StringLiteral FinishSweep = R"sql(
  UPDATE sweep SET finished_at = coalesce(finished_at, :finished_at)
  WHERE uid = :uid RETURNING id)sql";

constexpr llvm::StringLiteral InsertRtl =
    "INSERT INTO rtl VALUES (:hash, :files) ON CONFLICT DO NOTHING";

/// Has IsVoid at {0}.
constexpr const char *DeleteVoid = R"sql(
  DELETE FROM trial
  WHERE key = :key AND sweep = :sweep AND workload = :workload
    AND {0} AND :status NOT IN (status, 'error')
  RETURNING id)sql";

constexpr llvm::StringLiteral SelectSlot = R"sql(
  SELECT id FROM trial
  WHERE key = :key AND sweep = :sweep AND workload = :workload)sql";

/// A single run has no key. One among those up to id {0} is the same run if it
/// has the same times and the same result.
constexpr const char *SelectRun = R"sql(
  SELECT id FROM trial INDEXED BY run_by_time
  WHERE sweep IS NULL AND workload = :workload AND finished_at = :finished_at
    AND id <= {0}
    AND (started_at, target, settings, provenance, status, cycles, seconds) IS
        (:started_at, :target, :settings, :provenance, :status, :cycles,
         :seconds))sql";

/// A refutation overrides a confirmation, and never the other way round.
constexpr llvm::StringLiteral Confirm = R"sql(
  UPDATE trial SET confirmation = :confirmation, status = :status,
    message = :message
  WHERE key = :key AND sweep = :sweep AND workload = :workload
    AND status = 'pass' AND :confirmation IS NOT NULL AND :status != 'error'
    AND (confirmation IS NULL OR :status != 'pass')
  RETURNING id)sql";

using Row = llvm::StringMap<Value>;
using IdMap = std::unordered_map<int64_t, int64_t>;

int64_t getId(Row &row) {
  const auto *id = std::get_if<int64_t>(&row["id"]);
  return id ? *id : 0;
}

/// Says whether the id is in the map. If not, it becomes NULL.
bool remap(Value &value, const IdMap &ids) {
  const auto *id = std::get_if<int64_t>(&value);
  const auto found = id ? ids.find(*id) : ids.end();
  value = found == ids.end() ? Value() : found->second;
  return found != ids.end();
}

class Merger {
public:
  Merger(Connection &into, Connection &from) : into(into), from(from) {}

  llvm::Expected<MergeTotals> run() {
    if (llvm::Error error = prepareTrials())
      return error;
    // A trial refers only to earlier ones.
    for (auto [rows, copy] :
         {std::pair{"SELECT * FROM rtl", &Merger::copyRtl},
          {"SELECT * FROM provenance", &Merger::copyProvenance},
          {"SELECT * FROM sweep ORDER BY started_at, id", &Merger::copySweep},
          {"SELECT * FROM trial ORDER BY id", &Merger::copyTrial}})
      if (llvm::Error error = copyRows(rows, copy))
        return error;
    if (llvm::Error error = spreadRefutations(into))
      return error;
    return totals;
  }

private:
  llvm::Error prepareTrials() {
    auto lastId = into.queryInteger("SELECT max(id) FROM trial");
    if (!lastId)
      return lastId.takeError();
    selectRun = llvm::formatv(SelectRun, lastId->value_or(0));

    std::vector<std::string> columns;
    if (llvm::Error error = into.forEachRow(
            "SELECT name FROM pragma_table_info('trial') WHERE name != 'id'",
            {}, [&](const Statement &row) {
              columns.push_back(row.getText(0).str());
            }))
      return error;
    insertTrial =
        llvm::formatv("INSERT INTO trial ({0}) VALUES (:{1}) "
                      "RETURNING id",
                      llvm::join(columns, ", "), llvm::join(columns, ", :"));
    return llvm::Error::success();
  }

  llvm::Error copyRows(llvm::StringRef sql,
                       llvm::Error (Merger::*copy)(Row &)) {
    llvm::Expected<Statement> rows = from.prepare(sql);
    if (!rows)
      return rows.takeError();
    const std::vector<std::string> names = rows->getColumnNames();
    Row row;
    return rows->tryEachRow([&] {
      std::vector<Value> values = rows->getRow();
      for (auto [name, value] : llvm::zip_equal(names, values))
        row[name] = std::move(value);
      return (this->*copy)(row);
    });
  }

  /// Runs `sql` on the destination, and sets `id` to what it gives, if
  /// anything. Each is prepared once.
  llvm::Error apply(llvm::StringRef sql, const Row &row,
                    std::optional<int64_t> &id) {
    auto prepared = statements.find(sql.data());
    if (prepared == statements.end()) {
      llvm::Expected<Statement> statement = into.prepare(sql);
      if (!statement)
        return statement.takeError();
      prepared = statements.emplace(sql.data(), std::move(*statement)).first;
    }
    Statement &statement = prepared->second;
    std::vector<Value> arguments;
    for (llvm::StringRef name : statement.getParameterNames())
      arguments.push_back(row.lookup(name));
    if (llvm::Error error = statement.restart(arguments))
      return error;
    return statement.forEachRow([&] { id = statement.getInteger(0); });
  }

  llvm::Error copyRtl(Row &row) {
    std::optional<int64_t> none;
    return apply(InsertRtl, row, none);
  }

  llvm::Error copyProvenance(Row &row) {
    std::optional<int64_t> id;
    llvm::Error error = apply(InsertProvenance, row, id);
    provenanceIds[getId(row)] = id.value_or(0);
    return error;
  }

  llvm::Error copySweep(Row &row) {
    std::optional<int64_t> id;
    if (llvm::Error error = apply(InsertSweep, row, id))
      return error;
    totals.sweeps += id ? 1 : 0;
    llvm::Error error = apply(FinishSweep, row, id);
    sweepIds[getId(row)] = id.value_or(0);
    return error;
  }

  llvm::Error copyTrial(Row &row) {
    const bool isRun = std::holds_alternative<Null>(row["sweep"]);
    if (!remap(row["provenance"], provenanceIds) ||
        (!remap(row["sweep"], sweepIds) && !isRun))
      return fail(Status::Invalid,
                  "{0}: trial {1} refers to a row that is missing",
                  from.getPath(), getId(row));
    remap(row["reused_from"], trialIds);
    remap(row["derived_from"], trialIds);

    std::optional<int64_t> changed;
    std::optional<int64_t> id;
    for (const char *update : {deleteVoid.c_str(), Confirm.data()})
      if (llvm::Error error = apply(update, row, changed))
        return error;
    if (llvm::Error error =
            apply(isRun ? selectRun.c_str() : SelectSlot.data(), row, id))
      return error;
    ++(changed ? totals.updated : id ? totals.known : totals.trials);
    if (!id)
      if (llvm::Error error = apply(insertTrial, row, id))
        return error;
    trialIds[getId(row)] = id.value_or(0);
    return llvm::Error::success();
  }

  Connection &into;
  Connection &from;
  std::string deleteVoid = llvm::formatv(DeleteVoid, IsVoid);
  std::string selectRun;
  std::string insertTrial;
  /// By the address of their text.
  std::map<const char *, Statement> statements;

  /// From the source's ids to the destination's.
  IdMap sweepIds;
  IdMap provenanceIds;
  IdMap trialIds;
  MergeTotals totals;
};

llvm::Expected<MergeTotals> mergeOne(Connection &into,
                                     const std::string &path) {
  llvm::Expected<Database> source = Database::openToRead(path);
  if (!source)
    return source.takeError();
  if (llvm::Error error = source->getConnection().freeze())
    return error;
  return Merger(into, source->getConnection()).run();
}

} // namespace

llvm::Expected<std::vector<MergeTotals>>
mergeDatabases(llvm::StringRef path, llvm::ArrayRef<std::string> sources) {
  for (const std::string &source : sources)
    if (llvm::Error error = Database::openToRead(source).takeError())
      return error;
  llvm::Expected<Database> database = Database::openToWrite(path);
  if (!database)
    return database.takeError();

  Connection &connection = database->getConnection();
  // Keys are hashes, so each trial goes to other pages of their indexes.
  if (llvm::Error error = connection.execute("PRAGMA cache_size = -262144"))
    return error;
  std::vector<MergeTotals> totals;
  if (llvm::Error error = connection.transact([&]() -> llvm::Error {
        for (const std::string &source : sources)
          if (llvm::Error error =
                  mergeOne(connection, source).moveInto(totals.emplace_back()))
            return error;
        return llvm::Error::success();
      }))
    return error;
  return totals;
}

} // namespace hilt::db
