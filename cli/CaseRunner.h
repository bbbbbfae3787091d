// Runs one case as the command line asks, and records it if asked to.
#pragma once

#include "cli/Arguments.h"
#include "db/Database.h"
#include "tuner/regression/Executor.h"

namespace hilt {

class CaseRunner {
public:
  /// Opens the database, so that a bad one is found before any run.
  static llvm::Expected<CaseRunner> create(const RunArguments &arguments);

  /// Progress and remarks go to standard error.
  RunResult run(llvm::StringRef path);
  /// The same with the best parameters that `known` has for the kernel.
  llvm::Expected<RunResult> runTuned(llvm::StringRef path, db::Database &known);

  /// These two are for after a run that passed. This repeats it with further
  /// settings, prints no remarks and writes no outputs.
  RunResult rerun(llvm::ArrayRef<Setting> more);
  llvm::Expected<Config> getConfig();

private:
  explicit CaseRunner(const RunArguments &arguments) : arguments(&arguments) {}

  void record(const RunRequest &asked, RunResult &result);

  const RunArguments *arguments;
  std::optional<db::Database> database;
  RunRequest request;
  Executor executor;
};

/// The database of --db, or else the default one.
llvm::Expected<db::Database> openToRead(const RunArguments &arguments);

/// Whether the options of addWatchOptions() go together.
llvm::Error checkWatch(const Watch &watch);

/// The summary of a run that was judged, unless its JSON has been printed; and
/// on standard error, any failure that no summary shows.
void printOutcome(const RunResult &result, bool hasPrintedJson);

} // namespace hilt
