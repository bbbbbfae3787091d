// Adds the contents of other databases to one.
#pragma once

#include "db/Database.h"

namespace hilt::db {

/// What a database gained from one other.
struct MergeTotals {
  int64_t sweeps = 0;
  int64_t trials = 0;
  /// Errors that were replaced, and trials that gained a confirmation.
  int64_t updated = 0;
  /// Trials that it had already.
  int64_t known = 0;
};

/// Copies what `path` lacks from each of `sources`, which stay as they are: all
/// of it, or on an error nothing. Doing so again changes nothing. Sweeps and
/// trials get new ids. The file is created once all sources are found readable.
llvm::Expected<std::vector<MergeTotals>>
mergeDatabases(llvm::StringRef path, llvm::ArrayRef<std::string> sources);

} // namespace hilt::db
