#include "tuner/regression/Batch.h"

namespace hilt {

llvm::Error
runBatch(size_t count, const BatchOptions &options,
         std::function<RunResult(size_t number, llvm::raw_ostream &log)> work,
         llvm::function_ref<bool(FinishedJob)> finish) {
  constexpr std::chrono::milliseconds PollInterval(200);
  WorkerPool pool(
      options.numWorkers,
      [&](Job job, llvm::raw_ostream &log) { return work(job.workload, log); },
      options.timeLimit);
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
      if (!finish({ended.job.workload, ended.startedAt,
                   std::move(ended.result)
                       .value_or(RunResult{.status = ended.isOverdue
                                                         ? Status::Timeout
                                                         : Status::Error,
                                           .message = ended.crash})}))
        return llvm::Error::success();
  }
  return llvm::Error::success();
}

} // namespace hilt
