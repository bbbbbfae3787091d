#include "cli/CaseRunner.h"

#include "cli/Output.h"

namespace hilt {

llvm::Expected<CaseRunner> CaseRunner::create(const RunArguments &arguments) {
  CaseRunner runner(arguments);
  if (!arguments.database.empty())
    if (llvm::Error error = db::Database::openToWrite(arguments.database)
                                .moveInto(runner.database))
      return error;
  return runner;
}

llvm::Error CaseRunner::load() {
  runner.reset();
  llvm::Expected<Suite> suite = Suite::load(request.workload);
  if (!suite)
    return suite.takeError();
  if (request.target.empty())
    request.target = suite->defaultTarget;
  runner = std::make_unique<Runner>(std::move(*suite));
  return Target::load(request.target).moveInto(target);
}

void CaseRunner::record(const RunRequest &asked, RunResult &result) {
  if (database)
    if (llvm::Error error = database->addRun(toRecord(asked, result)))
      result.setFailure(std::move(error));
}

RunResult CaseRunner::run(llvm::StringRef path, llvm::StringRef outputFolder) {
  request = {.workload = arguments->getWorkload(path),
             .target = arguments->target,
             .settings = arguments->settings,
             .options = arguments->options};
  request.options.outputFolder = outputFolder;
  request.options.progress = &llvm::errs();

  RunResult result{.workload = getCaseName(path), .target = request.target};
  if (llvm::Error error = load())
    result.setFailure(std::move(error));
  else
    result = runner->run(target, request.settings, request.options);
  printRemarks(result.remarks);
  record(request, result);
  return result;
}

RunResult CaseRunner::rerun(llvm::ArrayRef<Setting> more) {
  RunRequest again = request;
  llvm::append_range(again.settings, more);
  again.options.outputFolder.clear();
  RunResult result = runner->run(target, again.settings, again.options);
  record(again, result);
  return result;
}

} // namespace hilt
