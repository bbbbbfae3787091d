#include "tuner/slurm/Task.h"

#include "tuner/pool/LocalPool.h"
#include "tuner/slurm/Claims.h"
#include "tuner/slurm/Spool.h"

#include <thread>

using namespace std::chrono_literals;

namespace hilt::slurm {
namespace {

using Finished = TrialPool::Finished;

constexpr auto PollInterval = 200ms;
/// Slurm signals the processes of a task one by one, so a worker may die of a
/// cancellation before the task hears of it.
constexpr auto SignalDelay = 250ms;

class Task {
public:
  Task(const TaskRequest &request, const Spool &spool, llvm::raw_ostream &log)
      : request(request), spool(spool), claims(spool.getClaimFolder()),
        log(log) {}

  llvm::Error run(Sweep &sweep, llvm::ArrayRef<Order> orders) {
    const std::unique_ptr<TrialPool> pool = createLocalPool(
        sweep, /*numWorkers=*/1, std::bind_front(&Claims::hasTwin, &claims));
    for (const Order &order : orders) {
      llvm::Expected<Finished> finished = runJob(sweep, *pool, order);
      if (request.isInterrupted()) {
        llvm::consumeError(finished.takeError());
        break;
      }
      if (llvm::Error error = finished ? report(order, std::move(*finished))
                                       : refuse(order, finished.takeError()))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error refuse(llvm::ArrayRef<Order> orders, llvm::Error cause) {
    const RunResult result{.status = Status::Error,
                           .message = toUtf8("on node " + request.host + ": " +
                                             llvm::toString(std::move(cause)))};
    log << result.message << "\n";
    for (const Order &order : orders)
      if (llvm::Error error = report(
              order, {order.job, std::chrono::system_clock::now(), result}))
        return error;
    return llvm::Error::success();
  }

private:
  llvm::Expected<Finished> runJob(const Sweep &sweep, TrialPool &pool,
                                  const Order &order) {
    const std::optional<Order> own =
        llvm::expectedToOptional(Order::get(sweep, order.job));
    if (!own || own->trialKey != order.trialKey)
      return fail(Status::Error,
                  "this is not the trial that was submitted: the sweep file, "
                  "the kernel, its inputs, the RTL or the build of hilt has "
                  "changed, or differs on that node");
    const SweepWorkload &workload = sweep.workloads[order.job.workload];
    log << llvm::formatv("{0}: {1} with {2}\n", getJobName(order.job),
                         workload.name,
                         workload.space.describe(order.job.point));
    if (llvm::Error error = pool.submit(order.job))
      return error;
    while (!request.isInterrupted()) {
      llvm::Expected<TrialPool::News> news = pool.wait(PollInterval);
      if (!news)
        return news.takeError();
      for (const std::string &note : news->notes)
        log << note << "\n";
      if (news->finished.empty())
        continue;
      Finished &finished = news->finished.front();
      claims.settle(finished.result);
      if (finished.result.status == Status::Error)
        std::this_thread::sleep_for(SignalDelay);
      return std::move(finished);
    }
    return fail(Status::Error, "the task was stopped");
  }

  llvm::Error report(const Order &order, Finished finished) {
    finished.host = request.host;
    return spool.writeResult(order, request.batch, finished);
  }

  const TaskRequest &request;
  const Spool &spool;
  Claims claims;
  llvm::raw_ostream &log;
};

} // namespace

llvm::Error runTask(const TaskRequest &request,
                    const EvaluatorFactory &createEvaluator,
                    llvm::raw_ostream &log) {
  const Spool spool(request.spool);
  llvm::Expected<Batch> batch = spool.readBatch(request.batch);
  if (!batch)
    return batch.takeError();
  if (request.index >= batch->tasks.size())
    return fail(Status::Invalid, "batch {0} in {1} has no task {2}",
                request.batch, request.spool, request.index);
  if (llvm::Error error = spool.markReached())
    return error;

  Task task(request, spool, log);
  const std::vector<Order> &orders = batch->tasks[request.index];
  llvm::Expected<Sweep> sweep = Sweep::load(request.sweepPath, createEvaluator,
                                            {.searchSeed = batch->searchSeed});
  return sweep ? task.run(*sweep, orders)
               : task.refuse(orders, sweep.takeError());
}

} // namespace hilt::slurm
