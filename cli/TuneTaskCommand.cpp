// `hilt tune-task`: what Slurm runs on the nodes.
#include "cli/Commands.h"
#include "tuner/slurm/Task.h"

#include <csignal>

namespace hilt {
namespace {

volatile std::sig_atomic_t isStopped = 0;

llvm::Expected<Status> runTask(slurm::TaskRequest request) {
  const char *node = std::getenv("SLURMD_NODENAME");
  if (!node)
    return fail(Status::Invalid,
                "`hilt {0}` is for Slurm to run; see `hilt tune --executor`",
                TuneTaskCommand);
  request.host = node;
  request.isInterrupted = [] { return isStopped != 0; };
  std::signal(SIGTERM, [](int) { isStopped = 1; });
  std::signal(SIGXFSZ, SIG_IGN);
  if (llvm::Error error =
          slurm::runTask(request, createRtlEvaluator, llvm::errs()))
    return error;
  return isStopped ? Status::Error : Status::Pass;
}

} // namespace

void addTuneTaskCommand(CLI::App &app) {
  auto request = std::make_shared<slurm::TaskRequest>();
  // Without a group, it is not in the help.
  CLI::App &command =
      *app.add_subcommand(TuneTaskCommand, "Run one Slurm task of a sweep")
           ->group("");
  command.add_option("sweep", request->sweepPath)->required();
  command.add_option("spool", request->spool)->required();
  command.add_option("batch", request->batch)->required();
  command.add_option("index", request->index)->required();
  setAction(command, [request] { return runTask(*request); });
}

} // namespace hilt
