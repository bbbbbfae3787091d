// `hilt fuzz`: random kernels on random parameters.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "tuner/fuzz/Fuzzer.h"

namespace hilt {
namespace {

struct Arguments : TargetArguments {
  FuzzOptions options;
  bool json = false;
};

llvm::Expected<Status> runFuzzer(Arguments &arguments) {
  arguments.options.given = {.target = arguments.target,
                             .settings = arguments.settings};
  llvm::Expected<FuzzOutcome> outcome = fuzz(arguments.options);
  if (!outcome)
    return outcome.takeError();

  llvm::raw_ostream &os = arguments.json ? llvm::errs() : llvm::outs();
  for (const CaseResult &saved : outcome->saved) {
    printCaseLine(saved, os);
    os << "  " << saved.command << "\n";
  }
  os << outcome->passed << " passed, " << outcome->failed << " failed\n";
  const Status status =
      outcome->saved.empty() ? Status::Pass : getOverallStatus(outcome->saved);
  if (arguments.json) {
    llvm::json::Value report = toJSON(llvm::ArrayRef(outcome->saved));
    llvm::json::Object &fields = *report.getAsObject();
    fields["status"] = toString(status);
    fields["passed"] = outcome->passed;
    fields["failed"] = outcome->failed;
    printJSON(report);
  }
  return status;
}

} // namespace

void addFuzzCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  FuzzOptions &options = arguments->options;
  CLI::App &command = *app.add_subcommand(
      "fuzz", "Run random kernels on random parameters, and shrink what fails");
  arguments->addTo(command, "pim or stencil, at random");
  addCountOption(command, "--seed",
                 "The same seed gives the same cases (default: 0)",
                 options.seed);
  addCountOption(command, "-n,--count", "How many cases to run (default: 100)",
                 options.count, 1);
  addCountOption(command, "--shrink-runs",
                 "The most runs to spend on shrinking a failure (default: 300)",
                 options.shrinkRuns);
  addPathOption(command, "--out", "DIR",
                "Where failures are saved as cases (default: fuzz-failures)",
                options.folder);
  command.add_flag("--fail-fast", options.failFast,
                   "Stop at the first failure");
  addBatchOptions(command, options.batch);
  command.add_flag("--json", arguments->json, "Print one JSON object");
  command.footer(
      "Example:\n  hilt fuzz --seed 7 --count 200 --target mine/mine.toml");
  setAction(command, [arguments] { return runFuzzer(*arguments); });
}

} // namespace hilt
