// `hilt tune`: runs a sweep and records its trials.
#include "cli/Commands.h"
#include "cli/DatabaseArguments.h"
#include "cli/ExecutorArguments.h"
#include "tuner/schedule/DryRun.h"
#include "tuner/schedule/Summary.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>

namespace hilt {
namespace {

struct TuneArguments {
  std::string sweep;
  DatabaseArgument database;
  ExecutorArguments executor;
  SweepOverrides overrides;
  bool isDryRun = false;
};

volatile std::sig_atomic_t caughtSignal = 0;

/// The first signal asks the sweep to stop; a second one ends the process.
void catchSignal(int signal) {
  caughtSignal = signal;
  std::signal(signal, SIG_DFL);
}

llvm::Expected<Status> rehearse(const Sweep &sweep,
                                llvm::MutableArrayRef<Search> searches,
                                llvm::StringRef path) {
  std::optional<db::Database> database;
  if (llvm::sys::fs::exists(path))
    if (llvm::Error error = db::Database::openToRead(path).moveInto(database))
      return error;
  if (llvm::Error error = printDryRun(
          sweep, searches, database ? &*database : nullptr, llvm::outs()))
    return error;
  return Status::Pass;
}

llvm::Expected<Status> tune(const TuneArguments &arguments) {
  llvm::Expected<Sweep> sweep =
      Sweep::load(arguments.sweep, createRtlEvaluator, arguments.overrides);
  if (!sweep)
    return sweep.takeError();
  llvm::Expected<std::vector<Search>> searches = planSearches(*sweep);
  if (!searches)
    return searches.takeError();
  llvm::Expected<ScheduleOptions> options = arguments.executor.getOptions(
      *sweep, arguments.sweep, arguments.database.path);
  if (!options)
    return options.takeError();
  if (arguments.isDryRun)
    return rehearse(*sweep, *searches, arguments.database.path);

  // A quota then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  auto database = db::Database::openToWrite(arguments.database.path);
  if (!database)
    return database.takeError();

  std::signal(SIGINT, catchSignal);
  std::signal(SIGTERM, catchSignal);
  options->isInterrupted = [] { return caughtSignal != 0; };
  auto outcome = runSweep(*sweep, *searches, *database, *options, llvm::errs());
  if (!outcome)
    return outcome.takeError();
  if (llvm::Error error = printSummary(*outcome, *database, llvm::outs()))
    return error;
  return outcome->getStatus();
}

void addOverrides(CLI::App &command, SweepOverrides &overrides) {
  Budget &budget = overrides.budget;
  addOption(command, "--strategy", "guided|random|grid",
            "How to search (default: guided with a budget, else grid)",
            [&](llvm::StringRef text) {
              overrides.strategy = text;
              return findStrategy(text).takeError();
            });
  addOption(command, "--trials", "N", "Most trials for each workload",
            parseCount(budget.trials, 1));
  addOption(command, "--duration", "TIME",
            "Search for so long, as in 45m or 8h", [&](llvm::StringRef text) {
              return parseDuration(text).moveInto(budget.duration);
            });
  addOption(command, "--until", "HH:MM", "Search until this time of day",
            [&](llvm::StringRef text) {
              return ClockTime::parse(text).moveInto(budget.until);
            });
  addOption(command, "--search-seed", "N", "Of the search's random choices",
            parseCount(overrides.searchSeed));
  command.add_flag_function(
      "--history,!--no-history",
      [&](int64_t count) { overrides.usesHistory = count > 0; },
      "Whether a guided search starts from earlier sweeps (default: yes)");
  command.add_flag_function(
      "--confirm,!--no-confirm",
      [&](int64_t count) { overrides.confirms = count > 0; },
      "Whether winners are checked with --exact and stalls (default: yes)");
}

} // namespace

void addTuneCommand(CLI::App &app) {
  auto arguments = std::make_shared<TuneArguments>();
  CLI::App &command =
      *app.add_subcommand("tune", "Run a sweep over parameters, or resume it");
  setExamples(command, {"hilt tune configs/sweeps/demo.toml -j 2",
                        "hilt tune configs/sweeps/nightly.toml --dry-run"});
  command.add_option("sweep", arguments->sweep, "The sweep file")
      ->type_name("SWEEP.toml")
      ->required();
  arguments->database.addTo(command);
  arguments->executor.addTo(command);
  addOverrides(command, arguments->overrides);
  command.add_flag(
      "--dry-run", arguments->isDryRun,
      "List the points, model builds and stored trials; run nothing");
  setAction(command, [arguments] {
    llvm::Expected<Status> status = tune(*arguments);
    // The database is closed now. Dying of the signal stops a calling script.
    if (status && caughtSignal != 0) {
      llvm::outs().flush();
      std::raise(caughtSignal);
    }
    return status;
  });
}

} // namespace hilt
