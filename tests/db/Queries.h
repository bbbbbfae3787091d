// Reads a database in tests.
#pragma once

#include "db/text/Reports.h"
#include "tests/support/Helpers.h"

namespace hilt::test {

/// The rows of a query as CSV, without the header and joined by semicolons.
inline std::string ask(db::Database &database, llvm::StringRef sql) {
  std::string csv;
  llvm::raw_string_ostream os(csv);
  if (llvm::Error error = db::printQuery(database, sql, db::Format::Csv, os))
    return getOutcome(std::move(error));
  llvm::StringRef rows = llvm::StringRef(csv).split('\n').second;
  rows.consume_back("\n");
  return llvm::join(llvm::split(rows, '\n'), ";");
}

inline std::string ask(llvm::StringRef path, llvm::StringRef sql) {
  db::Database database = unwrap(db::Database::openToRead(path));
  return ask(database, sql);
}

} // namespace hilt::test
