#include "cli/CaseRunner.h"

#include "cli/Output.h"

namespace hilt {

llvm::Expected<CaseRunner> CaseRunner::create(const RunArguments &arguments) {
  CaseRunner runner(arguments);
  if (llvm::Error error = arguments.openDatabase().moveInto(runner.database))
    return error;
  return runner;
}

void CaseRunner::record(const RunRequest &asked, RunResult &result) {
  if (database)
    if (llvm::Error error = database->addRun(toRecord(asked, result)))
      result.setFailure(std::move(error));
}

RunResult CaseRunner::run(llvm::StringRef path) {
  llvm::Expected<RunChoices> choices = arguments->getChoices(path);
  if (!choices)
    return RunResult::createFailed(choices.takeError());
  request = makeRequest(arguments->getRequest(), path, *choices);
  request.options.progress = &llvm::errs();
  RunResult result = executor.run(request);
  printRemarks(result.remarks);
  record(request, result);
  return result;
}

RunResult CaseRunner::rerun(llvm::ArrayRef<Setting> more) {
  RunRequest again = request;
  llvm::append_range(again.settings, more);
  again.options.outputFolder.clear();
  RunResult result = executor.run(again);
  record(again, result);
  return result;
}

llvm::Expected<Config> CaseRunner::getConfig() {
  auto target = executor.prepare(request);
  if (!target)
    return target.takeError();
  return Config::create(*target, request.settings);
}

} // namespace hilt
