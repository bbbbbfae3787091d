#include "tuner/pool/LocalPool.h"

#include "compiler/Support/Text.h"
#include "tuner/Keys.h"
#include "tuner/pool/WorkerPool.h"

namespace hilt {
namespace {

RunResult runJob(Sweep &sweep, const Job &job,
                 const WorkerPool::Parent &parent) {
  SweepWorkload &workload = sweep.workloads[job.workload];
  RunOptions options = workload.request.options;
  options.progress = &parent.notes;
  if (job.mode == Job::Mode::Exact || job.mode == Job::Mode::Stalls)
    options = getConfirmingOptions(sweep, job, std::move(options));
  else
    options.isKnown = [&](const RunKey &key) {
      return parent.hasTwin(addCommonKey(workload, key)) &&
             job.mode == Job::Mode::Trial;
    };
  RunResult result = workload.evaluator->evaluate(
      workload.space.getTarget(), workload.space.getSettings(job.point),
      options);
  result.runKey = addCommonKey(workload, std::move(result.runKey));
  // The trial's key would name RTL that it was not run on.
  const std::string &rtlHash = result.provenance.rtlHash;
  if (!rtlHash.empty() && rtlHash != workload.provenance.rtlHash)
    result.setFailure(
        fail(Status::Error, "the RTL was changed while the sweep ran"));
  return result;
}

class LocalPool final : public TrialPool {
public:
  LocalPool(Sweep &sweep, unsigned numWorkers, TwinOracle hasTwin)
      : sweep(sweep), numWorkers(numWorkers),
        workers(
            numWorkers,
            [this](Job job, const WorkerPool::Parent &parent) {
              return runJob(this->sweep, job, parent);
            },
            std::move(hasTwin)) {}

  std::string describe() const override {
    return countOf(numWorkers, "worker");
  }

  size_t getCapacity() const override { return numWorkers; }

  llvm::Error submit(const Job &job) override {
    return workers.submit(job, sweep.options.trialTimeout * (1 << job.retry));
  }

  llvm::Expected<News> wait(std::chrono::milliseconds timeout) override {
    llvm::Expected<WorkerPool::News> told = workers.wait(timeout);
    if (!told)
      return told.takeError();
    News news{.notes = std::move(told->notes)};
    for (WorkerPool::Finished &ended : told->finished)
      news.finished.push_back(
          {ended.job, ended.startedAt, std::move(ended.result)});
    return news;
  }

private:
  Sweep &sweep;
  unsigned numWorkers;
  WorkerPool workers;
};

} // namespace

std::unique_ptr<TrialPool> createLocalPool(Sweep &sweep, unsigned numWorkers,
                                           TwinOracle hasTwin) {
  return std::make_unique<LocalPool>(sweep, numWorkers, std::move(hasTwin));
}

} // namespace hilt
