// Writes trials for other tools.
#pragma once

#include "db/queries/Sweeps.h"
#include "db/text/TableWriter.h"

namespace hilt::db {

/// The rows of the view `trials`, by id. What the filter leaves open means all,
/// single runs included.
llvm::Error exportTrials(Database &database, const SweepFilter &filter,
                         Format format, llvm::raw_ostream &os);

/// One sweep in T4 1.0.0, the Open Autotuning Results Schema. It has no word
/// for a fault of the environment, so errors are left out.
llvm::Error exportT4(Database &database, const SweepFilter &filter,
                     llvm::raw_ostream &os);

} // namespace hilt::db
