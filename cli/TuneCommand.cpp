// `hilt tune`: runs a sweep and records its trials.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "tuner/Scheduler.h"

#include <csignal>

namespace hilt {
namespace {

struct TuneArguments {
  std::string sweep;
  std::string database = db::DefaultPath.str();
  unsigned numWorkers = 1;
};

volatile std::sig_atomic_t caughtSignal = 0;

/// The first signal asks the sweep to stop; a second one ends the process.
void catchSignal(int signal) {
  caughtSignal = signal;
  std::signal(signal, SIG_DFL);
}

llvm::Expected<Status> tune(const TuneArguments &arguments) {
  llvm::Expected<Sweep> sweep =
      Sweep::load(arguments.sweep, createRtlEvaluator);
  if (!sweep)
    return sweep.takeError();
  auto database = db::Database::openToWrite(arguments.database);
  if (!database)
    return database.takeError();

  std::signal(SIGINT, catchSignal);
  std::signal(SIGTERM, catchSignal);
  ScheduleOptions options{.numWorkers = arguments.numWorkers,
                          .isInterrupted = [] { return caughtSignal != 0; }};
  auto outcome = runSweep(*sweep, *database, options, llvm::errs());
  if (!outcome)
    return outcome.takeError();
  if (llvm::Error error = printSummary(*outcome, *database, llvm::outs()))
    return error;
  return outcome->getStatus();
}

} // namespace

void addTuneCommand(CLI::App &app) {
  auto arguments = std::make_shared<TuneArguments>();
  CLI::App &command =
      *app.add_subcommand("tune", "Run a sweep over parameters, or resume it");
  command.footer("Example:\n  hilt tune configs/sweeps/demo.toml -j 2");
  command.add_option("sweep", arguments->sweep, "The sweep file")
      ->type_name("SWEEP.toml")
      ->required();
  command
      .add_option("--db", arguments->database,
                  "Record in this database (default: hilt.db)")
      ->type_name("FILE");
  addJobsOption(command, arguments->numWorkers);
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
