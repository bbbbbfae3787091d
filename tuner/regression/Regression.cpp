#include "tuner/regression/Regression.h"

#include "compiler/Support/Suggest.h"

#include "tuner/regression/Executor.h"

namespace hilt {
namespace {

/// A mistyped need must not pass for a reason to skip.
std::string describeLack(const Target &target, const std::string &name) {
  std::vector<llvm::StringRef> known;
  for (const Parameter &parameter : target.parameters)
    known.emplace_back(parameter.name);
  return "the target has no " + name +
         (findNearName(name, known).empty() ? "" : "; " + suggest(name, known));
}

RunResult execute(const PlannedRun &run, Executor &executor,
                  llvm::raw_ostream &log) {
  if (run.problem)
    return {.status = run.problem->status, .message = run.problem->text};
  if (!run.needs.empty())
    if (auto target = llvm::expectedToOptional(executor.prepare(run.request)))
      for (const std::string &name : run.needs)
        if (!(*target)->findParameter(name))
          return {.status = Status::Infeasible,
                  .message = describeLack(**target, name),
                  .target = (*target)->name,
                  .wasSkipped = true};
  RunRequest request = run.request;
  request.options.progress = &log;
  return executor.run(request);
}

/// Puts the results back in order.
class Collector {
public:
  Collector(llvm::ArrayRef<PlannedRun> plan, const RegressionOptions &options)
      : plan(plan), options(options) {}

  /// Says whether to go on.
  bool add(FinishedJob job) {
    RunRequest request = plan[job.number].request;
    CaseResult item{.path = request.workload.path,
                    .result = std::move(job.result),
                    .variant = plan[job.number].variant,
                    .command = plan[job.number].command};
    item.result.workload = request.workload.getName();
    item.isSkipped = item.result.wasSkipped;
    request.startedAt = job.startedAt;
    if (options.database && !item.isSkipped)
      if (llvm::Error error =
              options.database->addRun(toRecord(request, item.result)))
        item.result.setFailure(std::move(error));

    const bool stops = options.failFast && isFailure(item.result.status);
    waiting.emplace(job.number, std::move(item));
    while (next < plan.size() && hasWholeCase())
      releaseCase();
    return !stops;
  }

  std::vector<CaseResult> finish() {
    while (next < plan.size())
      releaseCase();
    return std::move(results);
  }

private:
  size_t getCaseEnd() {
    for (end = std::max(end, next);
         end < plan.size() &&
         plan[end].request.workload.path == plan[next].request.workload.path;)
      ++end;
    return end;
  }

  bool hasWholeCase() {
    for (ready = std::max(ready, next); waiting.contains(ready);)
      ++ready;
    return ready >= getCaseEnd();
  }

  void releaseCase() {
    const size_t first = results.size();
    for (const size_t last = getCaseEnd(); next < last; ++next)
      if (auto entry = waiting.extract(next))
        results.push_back(std::move(entry.mapped()));
    const auto runs = llvm::MutableArrayRef(results).drop_front(first);
    auto isInfeasible = [](const CaseResult &item) {
      return item.result.status == Status::Infeasible;
    };
    if (!llvm::all_of(runs, isInfeasible))
      for (CaseResult &item : runs)
        item.isSkipped = isInfeasible(item);
    if (options.report)
      options.report(runs);
  }

  llvm::ArrayRef<PlannedRun> plan;
  const RegressionOptions &options;
  std::map<size_t, CaseResult> waiting;
  std::vector<CaseResult> results;
  /// The first run that is not released, that has not ended, and of the next
  /// case.
  size_t next = 0, ready = 0, end = 0;
};

} // namespace

llvm::Expected<std::vector<CaseResult>>
runRegression(llvm::ArrayRef<PlannedRun> plan,
              const RegressionOptions &options) {
  Executor executor;
  Collector collector(plan, options);
  if (llvm::Error error = runBatch(
          plan.size(), options.batch,
          [&](size_t number, llvm::raw_ostream &log) {
            return execute(plan[number], executor, log);
          },
          [&](FinishedJob job) { return collector.add(std::move(job)); }))
    return error;
  return collector.finish();
}

} // namespace hilt
