#include "db/Inspection.h"

#include "db/Schema.h"

#include <sqlite3.h>

namespace hilt::db {

llvm::Expected<Inspection> inspect(llvm::StringRef path) {
  llvm::Expected<Connection> connection = Connection::openToRead(path);
  if (!connection)
    return connection.takeError();
  Inspection found;
  if (llvm::Error error = readVersion(*connection).moveInto(found.format))
    return error;
  found.isLatest = found.format == getLatestVersion();

  // SQLite reports some damage as a row, and some as an error.
  if (llvm::Error error = connection->forEachRow(
          "PRAGMA quick_check(1)", {}, [&](const Statement &row) {
            if (row.getText(0) != "ok")
              found.damage = row.getText(0);
          }))
    found.damage = llvm::toString(std::move(error));
  if (found.format == 0 || !found.damage.empty())
    return found;

  auto trials = connection->queryInteger("SELECT count(*) FROM trial");
  if (!trials)
    return trials.takeError();
  found.trials = trials->value_or(0);
  return found;
}

llvm::StringRef getSqliteVersion() { return sqlite3_libversion(); }

} // namespace hilt::db
