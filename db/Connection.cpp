#include "db/Connection.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sqlite3.h>

#include <chrono>
#include <thread>

using namespace std::chrono_literals;
namespace fs = llvm::sys::fs;

namespace hilt::db {
namespace {

/// hilt holds the write lock for milliseconds, but a person's SQL shell may
/// not, and giving up would lose a trial.
constexpr std::chrono::milliseconds LockPatience = 5min;

Status getBlame(int code) {
  switch (code) {
  case SQLITE_CANTOPEN:
  case SQLITE_CORRUPT:
  case SQLITE_ERROR:
  case SQLITE_MISMATCH:
  case SQLITE_NOTADB:
  case SQLITE_READONLY:
  case SQLITE_TOOBIG:
    return Status::Invalid;
  default:
    return Status::Error;
  }
}

llvm::Error getLastError(sqlite3 *connection, llvm::StringRef path) {
  return fail(getBlame(sqlite3_errcode(connection)), "{0}: {1}", path,
              sqlite3_errmsg(connection));
}

/// Escapes the path, so that no name of a file means anything else to SQLite.
std::string toUri(llvm::StringRef path) {
  std::string uri = llvm::sys::path::is_absolute(path) ? "file:" : "file:./";
  for (char c : path)
    uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

struct Binder {
  int operator()(Null) const { return sqlite3_bind_null(statement, index); }
  int operator()(int64_t value) const {
    return sqlite3_bind_int64(statement, index, value);
  }
  int operator()(double value) const {
    return sqlite3_bind_double(statement, index, value);
  }
  int operator()(const std::string &text) const {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(),
                               SQLITE_TRANSIENT, SQLITE_UTF8);
  }
  int operator()(const Blob &blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.data(),
                               blob.bytes.size(), SQLITE_TRANSIENT);
  }

  sqlite3_stmt *statement;
  int index;
};

Value getColumn(sqlite3_stmt *statement, int index) {
  auto getBytes = [&] {
    const void *data = sqlite3_column_blob(statement, index);
    size_t size = sqlite3_column_bytes(statement, index);
    return llvm::StringRef(static_cast<const char *>(data), size).str();
  };
  switch (sqlite3_column_type(statement, index)) {
  case SQLITE_INTEGER:
    return int64_t{sqlite3_column_int64(statement, index)};
  case SQLITE_FLOAT:
    return sqlite3_column_double(statement, index);
  case SQLITE_TEXT:
    return getBytes();
  case SQLITE_BLOB:
    return Blob{getBytes()};
  default:
    return Null();
  }
}

} // namespace

void Statement::Finalize::operator()(sqlite3_stmt *statement) const {
  sqlite3_finalize(statement);
}

llvm::Expected<bool> Statement::step() {
  int code = sqlite3_step(handle.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE)
    return getLastError(sqlite3_db_handle(handle.get()), path);
  return code == SQLITE_ROW;
}

llvm::Error Statement::forEachRow(llvm::function_ref<void()> visit) {
  return tryEachRow([&] {
    visit();
    return llvm::Error::success();
  });
}

llvm::Error Statement::tryEachRow(llvm::function_ref<llvm::Error()> visit) {
  while (true) {
    llvm::Expected<bool> hasRow = step();
    if (!hasRow || !*hasRow)
      return hasRow.takeError();
    if (llvm::Error error = visit())
      return error;
  }
}

llvm::Error Statement::restart(llvm::ArrayRef<Value> arguments) {
  sqlite3_reset(handle.get());
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (std::visit(Binder{handle.get(), static_cast<int>(index + 1)},
                   argument) != SQLITE_OK)
      return getLastError(sqlite3_db_handle(handle.get()), path);
  return llvm::Error::success();
}

std::vector<std::string> Statement::getColumnNames() const {
  std::vector<std::string> names(sqlite3_column_count(handle.get()));
  for (auto [index, name] : llvm::enumerate(names))
    name = sqlite3_column_name(handle.get(), static_cast<int>(index));
  return names;
}

std::vector<llvm::StringRef> Statement::getParameterNames() const {
  std::vector<llvm::StringRef> names(
      sqlite3_bind_parameter_count(handle.get()));
  for (auto [index, name] : llvm::enumerate(names)) {
    name =
        sqlite3_bind_parameter_name(handle.get(), static_cast<int>(index + 1));
    name.consume_front(":");
  }
  return names;
}

std::vector<Value> Statement::getRow() const {
  std::vector<Value> row(sqlite3_column_count(handle.get()));
  for (auto [index, value] : llvm::enumerate(row))
    value = getColumn(handle.get(), static_cast<int>(index));
  return row;
}

bool Statement::isReadOnly() const {
  return sqlite3_stmt_readonly(handle.get()) != 0;
}

std::optional<int64_t> Statement::getInteger(int column) const {
  // NULL reads as 0, so most values need no second call.
  const int64_t value = sqlite3_column_int64(handle.get(), column);
  if (value == 0 && sqlite3_column_type(handle.get(), column) == SQLITE_NULL)
    return std::nullopt;
  return value;
}

std::optional<double> Statement::getReal(int column) const {
  const double value = sqlite3_column_double(handle.get(), column);
  if (value == 0 && sqlite3_column_type(handle.get(), column) == SQLITE_NULL)
    return std::nullopt;
  return value;
}

llvm::StringRef Statement::getText(int column) const {
  const void *data = sqlite3_column_blob(handle.get(), column);
  const size_t size = sqlite3_column_bytes(handle.get(), column);
  return {static_cast<const char *>(data), size};
}

void Connection::Close::operator()(sqlite3 *connection) const {
  sqlite3_close_v2(connection);
}

llvm::Expected<Connection> Connection::open(llvm::StringRef path,
                                            const std::string &uri, int flags) {
  sqlite3 *raw = nullptr;
  int code =
      sqlite3_open_v2(uri.c_str(), &raw, flags | SQLITE_OPEN_URI, nullptr);
  Connection connection(raw, path.str());
  if (code != SQLITE_OK)
    return getLastError(raw, path);
  sqlite3_busy_timeout(raw, static_cast<int>(LockPatience.count()));
  // ATTACH and VACUUM INTO would create files even from a read-only connection.
  sqlite3_limit(raw, SQLITE_LIMIT_ATTACHED, 0);
  return connection;
}

llvm::Expected<Connection> Connection::openToRead(llvm::StringRef path) {
  // SQLite takes a file of one byte for an empty database.
  if (uint64_t size = 0; !fs::file_size(path, size) && size == 1)
    return fail(Status::Invalid, "{0}: file is not a database", path);
  llvm::SmallString<128> file;
  if (std::error_code error = fs::real_path(path, file))
    return fail(Status::Invalid, "{0}: {1}", path, error.message());
  if (!fs::is_regular_file(file))
    return fail(Status::Invalid, "{0}: not a regular file", path);

  // SQLite would fill up a last page that is cut short with zeros. After a
  // crash, the log or the journal holds the rest.
  constexpr uint64_t LeastPageBytes = 512;
  if (uint64_t size = 0;
      !fs::exists(file + "-wal") && !fs::exists(file + "-journal") &&
      !fs::file_size(file, size) && size % LeastPageBytes != 0)
    return fail(Status::Invalid, "{0}: file is not a database, or is truncated",
                path);

  // Even a reader takes its locks in the files beside a database that has a
  // write-ahead log. If they exist, it shares them and leaves the log alone.
  // If not, it must be allowed to write in order to remove them afterwards.
  // Where it is not, it does without locks.
  std::string uri = toUri(file);
  int flags = SQLITE_OPEN_READONLY;
  if (!fs::exists(file + "-wal")) {
    if (fs::can_write(file) &&
        fs::can_write(llvm::sys::path::parent_path(file)))
      flags = SQLITE_OPEN_READWRITE;
    else
      uri += "?immutable=1";
  }

  llvm::Expected<Connection> connection =
      open(path, uri, flags | SQLITE_OPEN_NOMUTEX);
  if (!connection)
    return connection;
  if (llvm::Error error = connection->execute("PRAGMA query_only = ON"))
    return error;
  return connection;
}

llvm::Expected<Connection> Connection::openToWrite(llvm::StringRef path) {
  llvm::Expected<Connection> connection =
      open(path, toUri(path), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  if (!connection)
    return connection;
  if (sqlite3_db_readonly(connection->handle.get(), "main") != 0)
    return fail(Status::Invalid, "{0}: no permission to write", path);
  if (llvm::Error error = connection->executeScript(
          "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL"))
    return error;
  return connection;
}

llvm::Expected<Connection> Connection::copyToTemporary() {
  llvm::Expected<Connection> copy = open(path, "", SQLITE_OPEN_READWRITE);
  if (!copy)
    return copy;
  sqlite3 *destination = copy->handle.get();
  sqlite3_backup *backup =
      sqlite3_backup_init(destination, "main", handle.get(), "main");
  if (!backup)
    return getLastError(destination, path);
  int code = sqlite3_backup_step(backup, /*nPage=*/-1);
  sqlite3_backup_finish(backup);
  if (code != SQLITE_DONE)
    return fail(getBlame(code), "{0}: {1}", path, sqlite3_errstr(code));
  return copy;
}

llvm::Error Connection::enableWriteAheadLog() {
  // The switch upgrades a read lock, for which SQLite itself never waits.
  auto deadline = std::chrono::steady_clock::now() + LockPatience;
  while (true) {
    int code = sqlite3_exec(handle.get(), "PRAGMA journal_mode = WAL", nullptr,
                            nullptr, nullptr);
    if (code == SQLITE_OK)
      return llvm::Error::success();
    if (code != SQLITE_BUSY || std::chrono::steady_clock::now() > deadline)
      return getLastError(handle.get(), path);
    std::this_thread::sleep_for(10ms);
  }
}

llvm::Expected<Statement> Connection::prepare(llvm::StringRef sql,
                                              llvm::ArrayRef<Value> arguments) {
  std::string text = sql.str();
  const char *rest = nullptr;
  sqlite3_stmt *raw = nullptr;
  if (sqlite3_prepare_v2(handle.get(), text.c_str(), -1, &raw, &rest) !=
      SQLITE_OK)
    return getLastError(handle.get(), path);
  Statement statement(raw, path);

  // Blanks and comments prepare to no statement.
  sqlite3_stmt *second = nullptr;
  bool restIsBlank = sqlite3_prepare_v2(handle.get(), rest, -1, &second,
                                        nullptr) == SQLITE_OK &&
                     !second;
  sqlite3_finalize(second);
  if (!raw || !restIsBlank)
    return fail(Status::Invalid, "expected exactly one SQL statement");

  if (llvm::Error error = statement.restart(arguments))
    return error;
  return statement;
}

llvm::Error
Connection::forEachRow(llvm::StringRef sql, llvm::ArrayRef<Value> arguments,
                       llvm::function_ref<void(const Statement &)> visit) {
  llvm::Expected<Statement> statement = prepare(sql, arguments);
  if (!statement)
    return statement.takeError();
  return statement->forEachRow([&] { visit(*statement); });
}

llvm::Expected<Connection::Rows>
Connection::query(llvm::StringRef sql, llvm::ArrayRef<Value> arguments) {
  Rows rows;
  if (llvm::Error error = forEachRow(sql, arguments, [&](const Statement &row) {
        rows.push_back(row.getRow());
      }))
    return error;
  return rows;
}

llvm::Expected<std::optional<int64_t>>
Connection::queryInteger(llvm::StringRef sql, llvm::ArrayRef<Value> arguments) {
  llvm::Expected<Rows> rows = query(sql, arguments);
  if (!rows)
    return rows.takeError();
  if (rows->empty() || !std::holds_alternative<int64_t>(rows->front().front()))
    return std::nullopt;
  return std::get<int64_t>(rows->front().front());
}

llvm::Error Connection::execute(llvm::StringRef sql,
                                llvm::ArrayRef<Value> arguments) {
  return query(sql, arguments).takeError();
}

llvm::Error Connection::executeScript(const std::string &script) {
  if (sqlite3_exec(handle.get(), script.c_str(), nullptr, nullptr, nullptr) !=
      SQLITE_OK)
    return getLastError(handle.get(), path);
  return llvm::Error::success();
}

llvm::Error Connection::transact(llvm::function_ref<llvm::Error()> body) {
  if (llvm::Error error = execute("BEGIN IMMEDIATE"))
    return error;
  llvm::Error error = body();
  if (!error)
    error = execute("COMMIT");
  // After some errors, such as a full disk, SQLite has rolled back by itself.
  if (error && sqlite3_get_autocommit(handle.get()) == 0)
    llvm::consumeError(execute("ROLLBACK"));
  return error;
}

llvm::Error Connection::freeze() {
  // A transaction takes its snapshot when it first reads.
  return executeScript("BEGIN; SELECT count(*) FROM sqlite_master");
}

} // namespace hilt::db
