// `hilt test`: every case below some paths.
#include "cli/CaseRunner.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "compiler/Support/Files.h"
#include "harness/Report.h"

#include "llvm/ADT/StringSet.h"

namespace hilt {
namespace {

struct Arguments : RunArguments {
  std::vector<std::string> paths;
  std::string junit;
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
  llvm::Expected<CaseRunner> runner = CaseRunner::create(arguments);
  if (!runner)
    return runner.takeError();

  llvm::raw_ostream &os = arguments.json ? llvm::errs() : llvm::outs();
  std::vector<CaseResult> cases;
  for (const std::string &path : *paths) {
    cases.push_back(
        {path, runner->run(path, folder.empty()
                                     ? ""
                                     : joinPath(folder, getCaseName(path)))});
    printCaseLine(cases.back(), os);
    os.flush();
  }
  size_t passed = countPassed(cases);
  os << passed << " passed, " << cases.size() - passed << " failed\n";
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
  command.add_option("--junit", arguments->junit, "Write a JUnit XML report")
      ->type_name("FILE");
  arguments->addTo(command);
  command.footer(
      "Example:\n  hilt test cases --set hw.mesh=3x2 --junit report.xml");
  setAction(command, [arguments] { return runAll(*arguments); });
}

} // namespace hilt
