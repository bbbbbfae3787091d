// `hilt replay`: a stored trial, once more.
#include "cli/CaseRunner.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "tuner/regression/Replay.h"

namespace hilt {
namespace {

struct ReplayArguments : RunArguments {
  db::TrialId trial = 0;
};

llvm::Expected<Status> replayOne(const ReplayArguments &arguments) {
  if (llvm::Error error = checkWatch(arguments.options.watch))
    return error;
  llvm::Expected<db::Database> database = openToRead(arguments);
  if (!database)
    return database.takeError();

  ReplayOptions options{.workload = arguments.workload,
                        .target = arguments.target,
                        .exact = arguments.choices.exact,
                        .run = arguments.options};
  options.run.stallSeed = arguments.choices.stallSeed;
  options.run.progress = &llvm::errs();
  llvm::Expected<Replay> replay =
      replayTrial(*database, arguments.trial, options);
  if (!replay)
    return replay.takeError();

  printRemarks(replay->result.remarks);
  if (arguments.json)
    printJSON(toJSON(*replay));
  printOutcome(replay->result, arguments.json);
  if (!arguments.json)
    printReplay(*replay, llvm::outs());
  if (replay->getVerdict() != replay->result.status)
    printError(replay->getVerdict(),
               "the cycles are not the stored ones, though no input has "
               "changed");
  return replay->getVerdict();
}

} // namespace

void addReplayCommand(CLI::App &app) {
  auto arguments = std::make_shared<ReplayArguments>();
  CLI::App &command = *app.add_subcommand(
      "replay", "Run a stored trial again, and compare the results");
  addOption(command, "trial", "ID", "Its id in the database",
            parseCount(arguments->trial, 0, INT64_MAX))
      ->required();
  addOption(command, "--kernel", "CASE|KERNEL",
            "Where the kernel is now (default: where it was)",
            parseText(arguments->workload.path));
  arguments->addTo(command);
  // These would make it another trial.
  for (const char *name :
       {"--set", "--strict-fp", "--seed", "--quantize", "--max-cycles",
        "--rtol", "--atol", "--noise-factor"})
    command.remove_option(command.get_option(name));
  command.get_option("--target")
      ->description("Where the target is now (default: where it was)");
  command.get_option("--entry")->description(
      "What the function is called now (default: as it was)");
  command.get_option("--db")->description(
      "The database, which is only read (default: hilt.db)");
  addWatchOptions(command, arguments->options.watch);
  setExamples(command, {"hilt replay 42 --db nightly.db --waves 42.fst"});
  setAction(command, [arguments] { return replayOne(*arguments); });
}

} // namespace hilt
