#include "tuner/regression/Batch.h"

#include <sys/time.h>

#include <csignal>

namespace hilt {

static RunResult getResult(WorkerPool::Finished &ended,
                           const BatchOptions &options) {
  if (options.timeLimit && ended.signal == SIGPROF)
    return {.status = Status::Timeout,
            .message = llvm::formatv("the run was stopped after {0} s",
                                     options.timeLimit->count())};
  return std::move(ended.result);
}

llvm::Error
runBatch(size_t count, const BatchOptions &options,
         std::function<RunResult(size_t number, llvm::raw_ostream &log)> work,
         llvm::function_ref<bool(FinishedJob)> finish) {
  constexpr std::chrono::seconds PollInterval(1);
  WorkerPool pool(options.numWorkers, [&](Job job,
                                          const WorkerPool::Parent &parent) {
    if (options.timeLimit) {
      const itimerval timer{.it_value = {.tv_sec = options.timeLimit->count()}};
      setitimer(ITIMER_PROF, &timer, nullptr);
    }
    return work(job.workload, parent.notes);
  });

  for (size_t next = 0; next < count || !pool.isIdle();) {
    for (; next < count && !pool.isFull(); ++next)
      if (llvm::Error error = pool.submit({next, 0}))
        return error;
    llvm::Expected<WorkerPool::News> news = pool.wait(PollInterval);
    if (!news)
      return news.takeError();
    for (const std::string &note : news->notes)
      *options.log << note << "\n";
    for (WorkerPool::Finished &ended : news->finished)
      if (!finish(
              {ended.job.workload, ended.startedAt, getResult(ended, options)}))
        return llvm::Error::success();
  }
  return llvm::Error::success();
}

} // namespace hilt
