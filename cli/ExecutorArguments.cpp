#include "cli/ExecutorArguments.h"

#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "tuner/slurm/SlurmPool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt {
namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<std::vector<std::string>>
getTaskCommand(llvm::StringRef sweepPath) {
  // Links are not followed, since the file's paths are relative to this one.
  llvm::SmallString<128> absolute(sweepPath);
  if (std::error_code error = fs::make_absolute(absolute))
    return fail(Status::Error, "{0}: {1}", sweepPath, error.message());
  return std::vector<std::string>{
      fs::getMainExecutable(/*argv0=*/"",
                            reinterpret_cast<void *>(&getTaskCommand)),
      TuneTaskCommand, absolute.str().str()};
}

} // namespace

void ExecutorArguments::addTo(CLI::App &command) {
  addJobsOption(command, numJobs);
  jobsOption = command.get_option("--jobs")->description(
      "Worker processes (default: one for each core), or Slurm tasks at once");
  addOption(command, "--executor", "local|slurm",
            "Where the trials run (default: local)", [&](llvm::StringRef text) {
              return slurm::parseExecutor(text).moveInto(usesSlurm);
            });
  addOption(command, "--partition", "NAME", "The Slurm partition",
            parseText(partition));
  addOption(command, "--spool", "DIR",
            "A folder that Slurm's nodes see too (default: the database's)",
            parseText(spool));
}

llvm::Expected<ScheduleOptions>
ExecutorArguments::getOptions(const Sweep &sweep, llvm::StringRef sweepPath,
                              llvm::StringRef database) const {
  llvm::Expected<slurm::Options> options = slurm::readOptions(sweepPath);
  if (!options)
    return options.takeError();
  if (!usesSlurm.value_or(options->isChosen)) {
    if (!partition.empty() || !spool.empty())
      return fail(Status::Invalid,
                  "--partition and --spool need `--executor slurm`");
    return ScheduleOptions{.numWorkers = numJobs};
  }

  if (*jobsOption)
    options->maxTasks = numJobs;
  if (!partition.empty())
    options->partition = partition;
  if (!spool.empty())
    options->spool = spool;
  if (options->spool.empty())
    options->spool = llvm::sys::path::parent_path(database);
  llvm::Expected<std::vector<std::string>> command = getTaskCommand(sweepPath);
  if (!command)
    return command.takeError();
  return ScheduleOptions{
      .createPool = [&sweep, options = *options, command = *command](
                        const db::OpenedSweep &opened, const TwinOracle &) {
        return slurm::createPool(sweep, opened.uid, options, command);
      }};
}

} // namespace hilt
