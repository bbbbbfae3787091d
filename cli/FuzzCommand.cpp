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
  addOption(command, "--seed", "N",
            "The same seed gives the same cases (default: 0)",
            parseCount(options.seed));
  addOption(command, "-n,--count", "N", "How many cases to run (default: 100)",
            parseCount(options.count, 1));
  addOption(command, "--shrink-runs", "N",
            "The most runs to spend on shrinking a failure (default: 300)",
            parseCount(options.shrinkRuns));
  addOption(command, "--out", "DIR",
            "Where failures are saved as cases (default: fuzz-failures)",
            parseText(options.folder));
  command.add_flag("--fail-fast", options.failFast,
                   "Stop at the first failure");
  addBatchOptions(command, options.batch);
  addJsonFlag(command, arguments->json);
  setExamples(command,
              {"hilt fuzz --seed 7 --count 200 --target mine/mine.toml"});
  setAction(command, [arguments] { return runFuzzer(*arguments); });
}

} // namespace hilt
