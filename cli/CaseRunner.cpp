#include "cli/CaseRunner.h"

#include "cli/Output.h"
#include "harness/results/Report.h"
#include "tuner/records/Tuned.h"

#include "llvm/Support/FileSystem.h"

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

llvm::Expected<RunResult> CaseRunner::runTuned(llvm::StringRef path,
                                               db::Database &known) {
  if (findChecks(path))
    return fail(Status::Invalid, "--tuned: {0} holds checks, and no kernel",
                path);
  const RunChoices given = arguments->getChoices();
  llvm::Expected<CaseOptions> own = CaseOptions::read(path, given);
  if (!own)
    return own.takeError();
  request = makeRequest(arguments->getRequest(), path,
                        own->choices.overriddenBy(given));
  llvm::Expected<Suite> suite = Suite::load(request.workload);
  if (!suite)
    return suite.takeError();

  std::vector<std::string> remarks;
  llvm::Expected<RunChoices> choices = chooseTuned(
      known, request.workload, *suite, own->choices, given, remarks);
  if (!choices)
    return choices.takeError();
  printRemarks(remarks);
  request = makeRequest(std::move(request), path, *choices);
  request.options.progress = &llvm::errs();
  auto target = Target::load(request.target);
  if (!target)
    return target.takeError();

  RunResult result =
      Runner(std::move(*suite)).run(*target, request.settings, request.options);
  printRemarks(result.remarks);
  result.remarks.insert(result.remarks.begin(), remarks.begin(), remarks.end());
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

llvm::Expected<db::Database> openToRead(const RunArguments &arguments) {
  if (!arguments.database.empty())
    return db::Database::openToRead(arguments.database);
  if (!llvm::sys::fs::exists(db::DefaultPath))
    return fail(Status::Invalid,
                "there is no {0} here; give a database with --db, or make one "
                "with `hilt tune`",
                db::DefaultPath);
  return db::Database::openToRead(db::DefaultPath);
}

llvm::Error checkWatch(const Watch &watch) {
  if (!watch.isOn() &&
      (!watch.tiles.empty() || !watch.covers(0) || !watch.covers(UINT64_MAX)))
    return fail(Status::Invalid,
                "--watch-tile and --watch-cycles need --waves or --trace");
  if (watch.isOn() && watch.wavesFile == watch.traceFile)
    return fail(Status::Invalid, "--waves and --trace need a file each");
  return llvm::Error::success();
}

void printOutcome(const RunResult &result, bool hasPrintedJson) {
  if (!hasPrintedJson &&
      (result.status == Status::Pass || isDesignFailure(result.status)))
    printSummary(result, llvm::outs());
  else if (result.status != Status::Pass)
    printError(result.status, result.message);
}

} // namespace hilt
