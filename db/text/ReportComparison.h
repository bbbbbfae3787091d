// Prints two sweeps side by side.
#pragma once

#include "db/queries/Comparison.h"
#include "db/text/TableWriter.h"

namespace hilt::db {

/// One row for each workload. A table is followed by what changed, the points
/// that regressed and the verdict. `database` holds the later sweep.
llvm::Error printComparison(Database &database, const Comparison &comparison,
                            double threshold, Format format,
                            llvm::raw_ostream &os);

} // namespace hilt::db
