// The questions that `hilt db` answers.
#pragma once

#include "db/TableWriter.h"
#include "db/Winners.h"

namespace hilt::db {

/// The passing trials with the fewest cycles, by workload and then by rank. A
/// sweep or a workload that the database lacks is Status::Invalid.
llvm::Error printBest(Database &database, const BestOptions &options,
                      Format format, llvm::raw_ostream &os);

/// What won a sweep, as a table: the best `count` designs, or the front, for
/// each workload or for their chip, as its goals say.
llvm::Error printWinners(Database &database, SweepId sweep, unsigned count,
                         llvm::raw_ostream &os);

/// Every sweep, with the number of its trials by outcome.
llvm::Error printSweeps(Database &database, Format format,
                        llvm::raw_ostream &os);

/// The rows of one statement of the user's. One that writes is Status::Invalid.
llvm::Error printQuery(Database &database, llvm::StringRef sql, Format format,
                       llvm::raw_ostream &os);

} // namespace hilt::db
