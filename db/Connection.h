// A thin layer over SQLite's C interface that owns its handles.
#pragma once

#include "db/Value.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace hilt::db {

/// A prepared statement. It must not outlive its connection.
class Statement {
public:
  /// Moves to the next row, and says whether there was one.
  llvm::Expected<bool> step();
  /// Calls `visit` at each row that remains.
  llvm::Error forEachRow(llvm::function_ref<void()> visit);

  /// Likewise, up to the first error of `visit`.
  llvm::Error tryEachRow(llvm::function_ref<llvm::Error()> visit);
  /// Starts again, with other arguments.
  llvm::Error restart(llvm::ArrayRef<Value> arguments);

  std::vector<std::string> getColumnNames() const;
  /// In the order of the arguments, for parameters that are spelt `:name`.
  std::vector<llvm::StringRef> getParameterNames() const;
  std::vector<Value> getRow() const;
  bool isReadOnly() const;

  /// One column of the row, without a copy: text lasts until the next step.
  /// NULL is an empty text.
  std::optional<int64_t> getInteger(int column) const;
  std::optional<double> getReal(int column) const;
  llvm::StringRef getText(int column) const;

private:
  friend class Connection;
  struct Finalize {
    void operator()(sqlite3_stmt *statement) const;
  };

  Statement(sqlite3_stmt *statement, std::string path)
      : handle(statement), path(std::move(path)) {}

  std::unique_ptr<sqlite3_stmt, Finalize> handle;
  std::string path;
};

/// Errors name the file. A bad file or bad SQL is Status::Invalid; a full disk
/// or a lock that is never released is Status::Error.
class Connection {
public:
  /// Opens an existing file, for one thread at a time. SQLite refuses every
  /// write.
  static llvm::Expected<Connection> openToRead(llvm::StringRef path);
  /// Creates the file if there is none.
  static llvm::Expected<Connection> openToWrite(llvm::StringRef path);

  /// A writable copy that is private to the result, and gone with it.
  llvm::Expected<Connection> copyToTemporary();

  /// Lets readers and one writer use the file at once, from now on.
  llvm::Error enableWriteAheadLog();

  /// `sql` must be exactly one statement. `arguments` are its ?1, ?2, ...
  llvm::Expected<Statement> prepare(llvm::StringRef sql,
                                    llvm::ArrayRef<Value> arguments = {});

  using Rows = std::vector<std::vector<Value>>;
  llvm::Expected<Rows> query(llvm::StringRef sql,
                             llvm::ArrayRef<Value> arguments = {});
  /// The first value of the first row, if there is one and it is an integer.
  llvm::Expected<std::optional<int64_t>>
  queryInteger(llvm::StringRef sql, llvm::ArrayRef<Value> arguments = {});
  llvm::Error execute(llvm::StringRef sql,
                      llvm::ArrayRef<Value> arguments = {});
  /// Shows `visit` the statement at each of its rows.
  llvm::Error forEachRow(llvm::StringRef sql, llvm::ArrayRef<Value> arguments,
                         llvm::function_ref<void(const Statement &)> visit);
  /// Runs any number of statements.
  llvm::Error executeScript(const std::string &script);

  /// Runs `body` as the only writer. If it fails, nothing that it did remains.
  llvm::Error transact(llvm::function_ref<llvm::Error()> body);

  /// From now on, reads see the database as it is at this moment, whatever
  /// other processes write.
  llvm::Error freeze();

  /// As the user wrote it.
  const std::string &getPath() const { return path; }

private:
  struct Close {
    void operator()(sqlite3 *connection) const;
  };

  Connection(sqlite3 *connection, std::string path)
      : handle(connection), path(std::move(path)) {}

  static llvm::Expected<Connection> open(llvm::StringRef path,
                                         const std::string &uri, int flags);

  std::unique_ptr<sqlite3, Close> handle;
  std::string path;
};

} // namespace hilt::db
