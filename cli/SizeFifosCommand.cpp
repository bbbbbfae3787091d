// `hilt size-fifos`: the smallest depths that finish, and that keep the rate.
#include "cli/CaseRunner.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "tuner/FifoSizing.h"

namespace hilt {
namespace {

namespace json = llvm::json;

struct Arguments : RunArguments {
  std::string path;
  std::optional<double> slack;
};

json::Value describe(const FifoSizing &sizing, const FifoSizing::Point &point) {
  json::Object depths;
  for (auto [name, depth] : llvm::zip_equal(sizing.names, point.depths))
    depths[name] = depth;
  return json::Object{{"cycles", point.cycles}, {"depths", std::move(depths)}};
}

json::Value describe(const FifoSizing &sizing, const RunResult &first) {
  return json::Object{{"status", toString(Status::Pass)},
                      {"workload", toUtf8(first.workload)},
                      {"target", toUtf8(first.target)},
                      {"simulations", sizing.simulations},
                      {"given", describe(sizing, sizing.given)},
                      {"smallest", describe(sizing, sizing.smallest)},
                      {"full_rate", describe(sizing, sizing.fullRate)}};
}

void printSizing(const FifoSizing &sizing, const RunResult &first,
                 llvm::raw_ostream &os) {
  size_t width = std::size("stream");
  for (const std::string &name : sizing.names)
    width = std::max(width, name.size());
  auto printRow = [&](llvm::StringRef name, auto... columns) {
    os << "  " << llvm::left_justify(name, width)
       << llvm::formatv("{0,12}{1,12}{2,12}\n", columns...);
  };
  const auto &[names, given, smallest, fullRate, simulations] = sizing;
  os << llvm::formatv("{0} on {1}: depths in words, from {2} simulations\n",
                      first.workload, first.target, simulations);
  printRow("stream", "given", "smallest", "full rate");
  for (auto [number, name] : llvm::enumerate(names))
    printRow(name, given.depths[number], smallest.depths[number],
             fullRate.depths[number]);
  printRow("cycles", given.cycles, smallest.cycles, fullRate.cycles);
  os << "for the full rate:";
  for (const Setting &setting : sizing.getSettings(fullRate.depths))
    os << " --set " << setting.key << "=" << setting.value;
  os << "\n";
}

llvm::Expected<Status> sizeAll(Arguments &arguments) {
  arguments.settings.insert(arguments.settings.begin(), {"sw.stream", "true"});
  llvm::Expected<CaseRunner> runner = CaseRunner::create(arguments);
  if (!runner)
    return runner.takeError();
  const RunResult first = runner->run(arguments.path);
  if (first.status != Status::Pass)
    return fail(first.status, "{0}", first.message);

  FifoSizingOptions options{.settings = arguments.settings};
  if (arguments.slack)
    options.slack = *arguments.slack / 100;
  llvm::Expected<FifoSizing> sizing = sizeFifos(
      first, [&](llvm::ArrayRef<Setting> more) { return runner->rerun(more); },
      options);
  if (!sizing)
    return sizing.takeError();
  if (arguments.json)
    printJSON(describe(*sizing, first));
  else
    printSizing(*sizing, first, llvm::outs());
  return Status::Pass;
}

} // namespace

void addSizeFifosCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command = *app.add_subcommand(
      "size-fifos", "Find the smallest depths of streams that finish, and "
                    "that keep the full rate");
  addKernelPath(command, arguments->path);
  addOption(command, "--slack", "X",
            "Percent more cycles that are still the full rate (default: 1)",
            parseLimit(arguments->slack));
  arguments->addTo(command);
  command.remove_option(command.get_option("--per-tile"));
  setExamples(
      command,
      {"hilt size-fifos configs/kernels/echo.mlir --set sw.fusion=off"});
  setAction(command, [arguments] { return sizeAll(*arguments); });
}

} // namespace hilt
