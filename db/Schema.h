// The tables and views of a database, and how older ones are brought up to
// date.
#pragma once

#include "db/Connection.h"

namespace hilt::db {

/// The format that this release writes.
int64_t getLatestVersion();

/// The format of a database; 0 for an empty one. A file that is no database,
/// is another program's or comes from a later release is Status::Invalid.
llvm::Expected<int64_t> readVersion(Connection &connection);

/// Applies the migrations that the database lacks: all of them, or none.
llvm::Error migrate(Connection &connection);

} // namespace hilt::db
