// `hilt run`: one kernel on one configuration.
#include "cli/CaseRunner.h"
#include "cli/Commands.h"
#include "cli/Output.h"

namespace hilt {
namespace {

struct Arguments : RunArguments {
  std::string path;
  bool isTuned = false;
};

llvm::Expected<RunResult> getResult(const Arguments &arguments) {
  // Read first, so that a database that is missing is not created.
  std::optional<db::Database> known;
  if (arguments.isTuned)
    if (llvm::Error error = openToRead(arguments).moveInto(known))
      return error;
  llvm::Expected<CaseRunner> runner = CaseRunner::create(arguments);
  if (!runner)
    return runner.takeError();
  if (known)
    return runner->runTuned(arguments.path, *known);
  return runner->run(arguments.path);
}

llvm::Expected<Status> runOne(const Arguments &arguments) {
  if (llvm::Error error = checkWatch(arguments.options.watch))
    return error;
  llvm::Expected<RunResult> result = getResult(arguments);
  if (!result)
    return result.takeError();
  if (arguments.json)
    printJSON(toJSON(*result));
  printOutcome(*result, arguments.json);
  return result->status;
}

} // namespace

void addRunCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command = *app.add_subcommand(
      "run", "Compile a kernel, run it on the RTL and check its outputs");
  addKernelPath(command, arguments->path);
  arguments->addTo(command);
  command.add_flag("--tuned", arguments->isTuned,
                   "Use the best parameters that --db, or else hilt.db, has "
                   "for this kernel");
  addWatchOptions(command, arguments->options.watch);
  setExamples(command,
              {"hilt run configs/kernels/heat3d.mlir --set hw.mesh=2x2 --set "
               "sw.chunks=4",
               "hilt run net.onnx --in 0=images.npy --quantize int8 --json"});
  setAction(command, [arguments] { return runOne(*arguments); });
}

} // namespace hilt
