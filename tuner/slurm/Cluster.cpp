#include "tuner/slurm/Cluster.h"

#include "compiler/Support/Tools.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

namespace hilt::slurm {
namespace {

constexpr unsigned MaxCommandSeconds = 150;

bool mentions(llvm::StringRef text,
              std::initializer_list<llvm::StringRef> signs) {
  return llvm::any_of(signs, [&](llvm::StringRef sign) {
    return text.contains_insensitive(sign);
  });
}

/// Without the variables that would hide our jobs, or keep sbatch waiting.
std::vector<llvm::StringRef> getEnvironment() {
  std::vector<llvm::StringRef> kept;
  for (char **entry = environ; *entry; ++entry)
    if (const llvm::StringRef text = *entry; !text.starts_with("SQUEUE_") &&
                                             !text.starts_with("SCANCEL_") &&
                                             !text.starts_with("SBATCH_WAIT="))
      kept.push_back(text);
  return kept;
}

llvm::Expected<std::string> findCommand(llvm::StringRef name) {
  llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path)
    return fail(Status::Error,
                "'{0}' is needed to run a sweep through Slurm, but is not on "
                "the PATH; `--executor local` runs it on this host",
                name);
  return *path;
}

/// Gives the standard output. It is Status::Invalid if Slurm said no, and
/// Status::Error if it gave no answer.
llvm::Expected<std::string> run(llvm::ArrayRef<std::string> command) {
  llvm::Expected<std::string> program = findCommand(command.front());
  if (!program)
    return program.takeError();
  const std::vector<llvm::StringRef> environment = getEnvironment();
  llvm::Expected<ProcessEnd> end =
      runProcess(*program, command,
                 {.environment = environment, .maxSeconds = MaxCommandSeconds});
  if (!end)
    return end.takeError();
  const llvm::StringRef text = llvm::StringRef(end->text).trim();
  if (end->exitCode == 0)
    return text.str();
  if (text.empty())
    return fail(Status::Error, "{0} exited with status {1}", command.front(),
                end->exitCode);
  const bool isOutage =
      mentions(text, {"Unable to contact", "timed out", "Zero Bytes",
                      "temporarily", "Connection re", "standby mode"});
  return fail(isOutage ? Status::Error : Status::Invalid, "{0}",
              llvm::join(llvm::split(text, '\n'), "; "));
}

std::string getUserFilter() { return "--user=" + llvm::utostr(getuid()); }

} // namespace

std::string TaskId::toString() const {
  return llvm::formatv("{0}_{1}", array, index);
}

bool TaskState::hasEnded() const {
  return llvm::is_contained({"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE",
                             "FAILED", "NODE_FAIL", "OUT_OF_MEMORY",
                             "PREEMPTED", "TIMEOUT"},
                            name);
}

bool TaskState::isHeldBack() const {
  return name == "PENDING" &&
         !llvm::is_contained({"", "None", "Priority", "Resources"}, reason);
}

llvm::Error Cluster::checkCommands() {
  for (const char *name : {"sbatch", "squeue", "scancel"})
    if (llvm::Error error = findCommand(name).takeError())
      return error;
  return llvm::Error::success();
}

Cluster::Cluster(const Options &options, std::string jobName,
                 llvm::StringRef logFolder)
    : jobName(std::move(jobName)), sbatch{"sbatch", "--ntasks=1"} {
  for (auto [name, value] : {std::pair{"--partition=", &options.partition},
                             {"--account=", &options.account},
                             {"--mem=", &options.memory}})
    if (!value->empty())
      sbatch.push_back(name + *value);
  if (options.timeLimit)
    sbatch.push_back(llvm::formatv(
        "--time={0}",
        std::chrono::ceil<std::chrono::minutes>(*options.timeLimit).count()));
  llvm::append_range(sbatch, options.sbatchArguments);
  const std::string log =
      joinPath(llvm::join(llvm::split(logFolder, '%'), "%%"), "%A_%a.log");
  llvm::append_values(sbatch, "--job-name=" + this->jobName, "--parsable",
                      "--no-requeue", "--output=" + log, "--error=" + log);
}

llvm::Expected<Cluster::Array>
Cluster::submit(llvm::ArrayRef<std::string> script, size_t numTasks) {
  numTasks = std::min(numTasks, maxArraySize);
  std::vector<std::string> command = sbatch;
  command.push_back(llvm::formatv("--array=0-{0}", numTasks - 1));
  llvm::append_range(command, script);

  llvm::Expected<std::string> output = run(command);
  if (!output) {
    const Failure failure = Failure::from(output.takeError());
    const bool isTooLarge = mentions(failure.text, {"Invalid job array"});
    // As in QOSMaxSubmitJobPerUserLimit and AssocGrpSubmitJobsLimit.
    const bool isQueueFull = mentions(failure.text, {"SubmitJob"});
    if (numTasks == 1 || (!isTooLarge && !isQueueFull))
      return fail(isQueueFull ? Status::Error : failure.status, "{0}",
                  failure.text);
    if (isTooLarge)
      maxArraySize = numTasks / 2;
    return submit(script, numTasks / 2);
  }
  // "ID" or "ID;CLUSTER", after whatever a site's wrapper prints.
  for (const llvm::StringRef line : llvm::split(*output, '\n'))
    if (ArrayId id = 0; llvm::to_integer(line.split(';').first.trim(), id, 10))
      return Array{id, numTasks};
  return fail(Status::Invalid, "sbatch printed no job id, but '{0}'", *output);
}

llvm::Expected<std::map<TaskId, TaskState>> Cluster::list() const {
  llvm::Expected<std::string> output =
      run({"squeue", "--noheader", "--array", "--all", "--states=all",
           getUserFilter(), "--name=" + jobName, "--format=%i %T %r"});
  if (!output)
    return output.takeError();
  std::map<TaskId, TaskState> states;
  for (llvm::StringRef line : llvm::split(*output, '\n')) {
    TaskId id;
    line = line.trim();
    if (line.consumeInteger(10, id.array) || !line.consume_front("_") ||
        line.consumeInteger(10, id.index))
      continue;
    auto [name, reason] = line.ltrim().split(' ');
    states[id] = {name.str(), reason.str()};
  }
  return states;
}

llvm::Error Cluster::cancel(ArrayId array) const {
  return run({"scancel", "--quiet", llvm::utostr(array)}).takeError();
}

llvm::Error Cluster::cancelAll() const {
  return run({"scancel", "--quiet", getUserFilter(), "--name=" + jobName})
      .takeError();
}

} // namespace hilt::slurm
