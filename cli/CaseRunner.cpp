#include "cli/CaseRunner.h"

#include "cli/Output.h"
#include "tuner/Recording.h"

namespace hilt {
namespace {

/// Also settles the target of `request`, if that is left to the kernel.
llvm::Expected<RunResult> loadAndRun(RunRequest &request) {
  llvm::Expected<Suite> suite = Suite::load(request.workload);
  if (!suite)
    return suite.takeError();
  if (request.target.empty())
    request.target = suite->defaultTarget;
  auto target = Target::load(request.target);
  if (!target)
    return target.takeError();
  return Runner(std::move(*suite))
      .run(*target, request.settings, request.options);
}

} // namespace

llvm::Expected<CaseRunner> CaseRunner::create(const RunArguments &arguments) {
  CaseRunner runner(arguments);
  if (!arguments.database.empty())
    if (llvm::Error error = db::Database::openToWrite(arguments.database)
                                .moveInto(runner.database))
      return error;
  return runner;
}

RunResult CaseRunner::run(llvm::StringRef path, llvm::StringRef outputFolder) {
  RunRequest request{.workload = arguments->getWorkload(path),
                     .target = arguments->target,
                     .settings = arguments->settings,
                     .options = arguments->options};
  request.options.outputFolder = outputFolder;
  request.options.progress = &llvm::errs();

  RunResult result{.workload = getCaseName(path), .target = request.target};
  if (llvm::Error error = loadAndRun(request).moveInto(result))
    result.setFailure(std::move(error));
  printRemarks(result.remarks);
  if (database)
    if (llvm::Error error = database->addRun(toRecord(request, result)))
      result.setFailure(std::move(error));
  return result;
}

} // namespace hilt
