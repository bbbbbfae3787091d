// Runs cases as the command line asks, and records them if asked to.
#pragma once

#include "cli/Arguments.h"
#include "db/Database.h"
#include "tuner/Recording.h"

namespace hilt {

class CaseRunner {
public:
  /// Opens the database, so that a bad one is found before any run.
  static llvm::Expected<CaseRunner> create(const RunArguments &arguments);

  /// Progress and remarks go to standard error.
  RunResult run(llvm::StringRef path, llvm::StringRef outputFolder);
  /// The last case, which must have loaded, with further settings. It prints no
  /// remarks and writes no outputs.
  RunResult rerun(llvm::ArrayRef<Setting> more);

private:
  explicit CaseRunner(const RunArguments &arguments) : arguments(&arguments) {}

  /// Also settles the target of `request`, if that is left to the kernel.
  llvm::Error load();
  void record(const RunRequest &asked, RunResult &result);

  const RunArguments *arguments;
  std::optional<db::Database> database;
  /// Of the last case.
  RunRequest request;
  std::unique_ptr<Runner> runner;
  std::shared_ptr<const Target> target;
};

} // namespace hilt
