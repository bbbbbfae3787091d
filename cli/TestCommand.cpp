// `hilt test`: every case below some paths.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "compiler/Support/Files.h"
#include "tuner/regression/Regression.h"

#include "llvm/ADT/StringSet.h"

namespace hilt {
namespace {

struct Arguments : RunArguments {
  std::vector<std::string> paths;
  std::string junit;
  Matrix matrix;
  RegressionOptions regression;
};

llvm::Error checkNamesDiffer(llvm::ArrayRef<std::string> paths) {
  llvm::StringSet<> names;
  for (const std::string &path : paths)
    if (!names.insert(getCaseName(path)).second)
      return fail(Status::Invalid,
                  "{0}: another case has this name, so --out would overwrite "
                  "its outputs",
                  path);
  return llvm::Error::success();
}

llvm::Expected<Status> runAll(const Arguments &arguments) {
  llvm::Expected<std::vector<std::string>> paths = findCases(arguments.paths);
  if (!paths)
    return paths.takeError();
  const std::string &folder = arguments.options.outputFolder;
  if (!folder.empty())
    if (llvm::Error error = checkNamesDiffer(*paths))
      return error;
  // Finds a bad path before the runs, and lets no older report outlive them.
  if (!arguments.junit.empty())
    if (llvm::Error error = writeFile(arguments.junit, [](auto &) {}))
      return error;
  auto database = arguments.openDatabase();
  if (!database)
    return database.takeError();
  RunRequest base = arguments.getRequest();
  // The workers use the cores already.
  base.options.threads = std::max(base.options.threads, 1U);
  auto plan = planRuns(*paths, base, arguments.getChoices(), arguments.matrix);
  if (!plan)
    return plan.takeError();

  llvm::raw_ostream &os = arguments.json ? llvm::errs() : llvm::outs();
  RegressionOptions options = arguments.regression;
  options.database = *database ? &**database : nullptr;
  options.report = [&](llvm::ArrayRef<CaseResult> runs) {
    printCase(runs, os);
  };
  std::vector<CaseResult> cases;
  if (llvm::Error error = runRegression(*plan, options).moveInto(cases))
    return error;
  printTotals(cases, os);
  if (!arguments.junit.empty())
    if (llvm::Error error = writeFile(
            arguments.junit, [&](auto &report) { printJUnit(cases, report); }))
      return error;
  if (arguments.json)
    printJSON(toJSON(llvm::ArrayRef(cases)));
  return getOverallStatus(cases);
}

} // namespace

void addTestCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command =
      *app.add_subcommand("test", "Run every case below the given paths");
  command
      .add_option("paths", arguments->paths,
                  "Folders to search for cases, MLIR files or ONNX models")
      ->type_name("PATH")
      ->required();
  addOption(command, "--junit", "FILE", "Write a JUnit XML report",
            parseOutputFile(arguments->junit, Dash::Allowed));
  arguments->addTo(command);
  addMatrixOptions(command, arguments->matrix);
  addBatchOptions(command, arguments->regression.batch);
  command.add_flag("--fail-fast", arguments->regression.failFast,
                   "Stop at the first failure");
  setExamples(command, {"hilt test configs/suite",
                        "hilt test cases --matrix hw.lanes=2,8 --stall-seeds "
                        "1..3 --junit report.xml"});
  setAction(command, [arguments] { return runAll(*arguments); });
}

} // namespace hilt
