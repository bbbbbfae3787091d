// The questions that `hilt db` answers. A sweep, a workload or a trial that the
// database lacks is Status::Invalid.
#pragma once

#include "db/queries/Winners.h"
#include "db/text/TableWriter.h"

namespace hilt::db {

/// The trials of what findStandings() gives. Says on `notes` why passes were
/// left out. If all were, because none records what the goal needs, that is
/// Status::Invalid.
llvm::Error printBest(Database &database, const BestOptions &options,
                      Format format, llvm::raw_ostream &os,
                      llvm::raw_ostream &notes = llvm::errs());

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

/// All that is known of one trial. Here and below, `replayOptions` are what
/// `hilt replay` needs to find this database, quoted for a shell.
llvm::Error printTrial(Database &database, TrialId id,
                       llvm::StringRef replayOptions, Format format,
                       llvm::raw_ostream &os);

/// By workload, the best trial of each sweep, and how it changed from that of
/// the last sweep with the same name. BestOptions::sweep and count are ignored.
llvm::Error printHistory(Database &database, const BestOptions &options,
                         Format format, llvm::raw_ostream &os);
/// The same for the workload, the target and the settings of one trial.
llvm::Error printPointHistory(Database &database, TrialId id, Format format,
                              llvm::raw_ostream &os);

/// The trials that failed, and whether compareSweeps() finds each new.
llvm::Error printFailures(Database &database, const SweepFilter &filter,
                          llvm::StringRef replayOptions, Format format,
                          llvm::raw_ostream &os);

} // namespace hilt::db
