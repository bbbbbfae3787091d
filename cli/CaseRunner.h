// Runs cases as `run` and `test` do, and records them if asked to.
#pragma once

#include "cli/Arguments.h"
#include "db/Database.h"

namespace hilt {

class CaseRunner {
public:
  /// Opens the database, so that a bad one is found before any run.
  static llvm::Expected<CaseRunner> create(const RunArguments &arguments);

  /// Progress and remarks go to standard error.
  RunResult run(llvm::StringRef path, llvm::StringRef outputFolder);

private:
  explicit CaseRunner(const RunArguments &arguments) : arguments(&arguments) {}

  const RunArguments *arguments;
  std::optional<db::Database> database;
};

} // namespace hilt
