#include "tuner/search/Search.h"

#include "compiler/Support/Text.h"

namespace hilt {

/// Of each workload's earlier trials.
static constexpr int64_t MaxRecalled = 5000;

llvm::Expected<std::vector<Search>> planSearches(Sweep &sweep) {
  llvm::Expected<StrategyFactory> create = findStrategy(sweep.options.strategy);
  if (!create)
    return create.takeError();
  const db::SweepGoals &goals = sweep.record.goals;
  std::vector<Problem> problems;
  for (auto [number, workload] : llvm::enumerate(sweep.workloads)) {
    if (problems.empty() || !goals.chip)
      problems.push_back(
          {.goal = goals.chip.value_or(goals.getGoal(workload.name)),
           .trials = sweep.options.budget.trials,
           .isTimed = sweep.options.budget.isTimed(),
           .seed = sweep.options.searchSeed});
    problems.back().members.push_back(
        {number, &workload.space, workload.location,
         goals.getWeight(workload.name),
         std::bind_front(&Evaluator::getBoundCycles,
                         workload.evaluator.get())});
  }

  std::vector<Search> searches;
  for (const Problem &problem : problems) {
    Search &search = searches.emplace_back();
    for (const Problem::Member &member : problem.members)
      search.workloads.push_back(member.workload);
    if (llvm::Error error = (*create)(problem).moveInto(search.strategy))
      return error;
  }
  return searches;
}

static llvm::Error recall(const Sweep &sweep, size_t workload,
                          Strategy &strategy, db::Database &database,
                          db::SweepId id) {
  auto tell = [&](const db::StoredTrial &trial) {
    const std::optional<Job> job = findJob(sweep, workload, trial.record);
    if (!job)
      return;
    using enum Strategy::Age;
    if (isTrialOf(sweep, *job, trial))
      strategy.recall(*job, trial.record, trial.sweep == id ? Own : Current);
    else if (trial.sweep != id)
      strategy.recall(*job, trial.record, Outdated);
  };
  const std::string &name = sweep.workloads[workload].name;
  if (llvm::Error error = database.visitSweep(id, name, tell))
    return error;
  return sweep.options.usesHistory
             ? database.visitEarlier(id, name, MaxRecalled, tell)
             : llvm::Error::success();
}

llvm::Error recallTrials(const Sweep &sweep,
                         llvm::MutableArrayRef<Search> searches,
                         db::Database &database, db::SweepId id) {
  for (Search &search : searches)
    if (search.strategy->learns())
      for (const size_t workload : search.workloads)
        if (llvm::Error error =
                recall(sweep, workload, *search.strategy, database, id))
          return error;
  return llvm::Error::success();
}

std::optional<uint64_t> countTrials(llvm::ArrayRef<Search> searches) {
  uint64_t sum = 0;
  for (const Search &search : searches) {
    const std::optional<uint64_t> budget = search.strategy->getBudget();
    if (!budget)
      return std::nullopt;
    sum = llvm::SaturatingAdd(sum, *budget);
  }
  return sum;
}

std::string describePlan(const Sweep &sweep, llvm::ArrayRef<Search> searches) {
  const std::optional<uint64_t> count = countTrials(searches);
  const std::string points = count ? countOf(*count, "point") : "";
  const std::string text = sweep.options.strategy == "grid"
                               ? points
                               : "a " + sweep.options.strategy + " search" +
                                     (count ? " of up to " + points : "");
  return text + (sweep.options.budget.isTimed() ? " against the clock" : "");
}

} // namespace hilt
