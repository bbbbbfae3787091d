// `hilt run`: one kernel on one configuration.
#include "cli/CaseRunner.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "harness/Report.h"

namespace hilt {
namespace {

struct Arguments : RunArguments {
  std::string path;
};

llvm::Expected<Status> runOne(const Arguments &arguments) {
  const Watch &watch = arguments.options.watch;
  if (!watch.isOn() &&
      (!watch.tiles.empty() || !watch.covers(0) || !watch.covers(UINT64_MAX)))
    return fail(Status::Invalid,
                "--watch-tile and --watch-cycles need --waves or --trace");
  if (watch.isOn() && watch.wavesFile == watch.traceFile)
    return fail(Status::Invalid, "--waves and --trace need a file each");
  llvm::Expected<CaseRunner> runner = CaseRunner::create(arguments);
  if (!runner)
    return runner.takeError();
  RunResult result = runner->run(arguments.path);

  bool judged = result.status == Status::Pass || isDesignFailure(result.status);
  if (arguments.json)
    printJSON(toJSON(result));
  else if (judged)
    printSummary(result, llvm::outs());
  if (result.status != Status::Pass && (arguments.json || !judged))
    printError(result.status, result.message);
  return result.status;
}

} // namespace

void addRunCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command = *app.add_subcommand(
      "run", "Compile a kernel, run it on the RTL and check its outputs");
  addKernelPath(command, arguments->path);
  arguments->addTo(command);
  addWatchOptions(command, arguments->options.watch);
  command.footer("Example:\n  hilt run configs/kernels/heat3d.mlir --set "
                 "hw.mesh=2x2 --set sw.chunks=4 --json");
  setAction(command, [arguments] { return runOne(*arguments); });
}

} // namespace hilt
