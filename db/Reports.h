// The questions that `hilt db` answers.
#pragma once

#include "db/Database.h"
#include "db/TableWriter.h"

namespace hilt::db {

struct BestOptions {
  /// By default, for each workload: the latest sweep that has it, and the
  /// single runs since. Only trials with the kernel and the inputs of the
  /// latest among them compete.
  std::optional<SweepId> sweep;
  /// By default, all.
  std::optional<std::string> workload;
  /// Trials for each workload.
  unsigned count = 1;
};

/// The passing trials with the fewest cycles, by workload and then by rank. A
/// sweep or a workload that the database lacks is Status::Invalid.
llvm::Error printBest(Database &database, const BestOptions &options,
                      Format format, llvm::raw_ostream &os);

/// Every sweep, with the number of its trials by outcome.
llvm::Error printSweeps(Database &database, Format format,
                        llvm::raw_ostream &os);

/// The rows of one statement of the user's. One that writes is Status::Invalid.
llvm::Error printQuery(Database &database, llvm::StringRef sql, Format format,
                       llvm::raw_ostream &os);

} // namespace hilt::db
