// Whether a database is sound.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace hilt::db {

struct Inspection {
  int64_t format = 0;
  bool isLatest = false;
  int64_t trials = 0;
  /// The first fault that SQLite finds in the file, or empty.
  std::string damage;
};

/// Reads all of the file, and changes nothing. One that this release cannot use
/// is Status::Invalid.
llvm::Expected<Inspection> inspect(llvm::StringRef path);

/// Of the library that is loaded.
llvm::StringRef getSqliteVersion();

} // namespace hilt::db
