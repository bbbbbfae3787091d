#include "db/queries/Ranking.h"

#include "llvm/ADT/STLExtras.h"

namespace hilt::db {
namespace {

/// The Pareto front of points in a plane.
class Staircase {
public:
  /// Adds the point unless one is as good, and says whether it did.
  bool add(double x, double y) {
    const auto above = steps.upper_bound(x);
    if (above != steps.begin() && std::prev(above)->second <= y)
      return false;
    auto beaten = std::next(steps.insert_or_assign(above, x, y));
    while (beaten != steps.end() && beaten->second >= y)
      beaten = steps.erase(beaten);
    return true;
  }

private:
  std::map<double, double> steps;
};

} // namespace

Candidate toCandidate(const Statement &row) {
  constexpr int ClippedColumn = 1 + AllObjectives.size();
  Candidate pass{.id = row.getInteger(0).value_or(0)};
  for (auto [index, objective] : llvm::enumerate(AllObjectives))
    if (std::optional<double> value = row.getReal(static_cast<int>(index) + 1))
      pass.score[objective] = *value;
  if (row.getInteger(ClippedColumn) == 1)
    pass.harm = pass.score[Objective::Error];
  return pass;
}

bool isBetter(const Goal &goal, const Candidate &a, const Candidate &b) {
  for (Objective objective : goal.objectives)
    if (a.score[objective] != b.score[objective])
      return a.score[objective] < b.score[objective];
  auto getTieBreak = [&](const Candidate &each) {
    return std::tuple(each.harm,
                      goal.isPlain() ? 0 : each.score[Objective::Area],
                      each.score[Objective::Cycles], each.id);
  };
  return getTieBreak(a) < getTieBreak(b);
}

void keepBest(std::vector<Candidate> &candidates, const Goal &goal,
              size_t count) {
  auto order = [&](const Candidate &a, const Candidate &b) {
    return isBetter(goal, a, b);
  };
  if (count < candidates.size()) {
    std::ranges::nth_element(
        candidates, candidates.begin() + static_cast<ptrdiff_t>(count), order);
    candidates.resize(count);
  }
  llvm::sort(candidates, order);
}

void keepFront(std::vector<Candidate> &candidates, const Goal &goal) {
  // In this order only an earlier candidate can beat a later one, and it is
  // never worse in the first objective. The staircase decides the next two.
  keepBest(candidates, goal, candidates.size());
  const llvm::ArrayRef<Objective> rest =
      llvm::ArrayRef(goal.objectives).drop_front();
  Staircase staircase;
  std::vector<Candidate> front;
  for (const Candidate &candidate : candidates) {
    auto get = [&](size_t index) {
      return index < rest.size() ? candidate.score[rest[index]] : 0;
    };
    auto beats = [&](const Candidate &other) {
      return goal.isAsGood(other.score, candidate.score);
    };
    if (staircase.add(get(0), get(1)) ||
        (rest.size() > 2 && llvm::none_of(llvm::reverse(front), beats)))
      front.push_back(candidate);
  }
  candidates = std::move(front);
}

void offer(Choices &choices, const Candidate &candidate, const Goal &goal) {
  auto beats = [&](const Candidate &a, const Candidate &b) {
    return goal.isAsGood(a.score, b.score) && !isBetter(goal, b, a);
  };
  if (llvm::any_of(choices,
                   [&](const Candidate &old) { return beats(old, candidate); }))
    return;
  llvm::erase_if(choices,
                 [&](const Candidate &old) { return beats(candidate, old); });
  choices.push_back(candidate);
}

/// Adds a workload at a time. A lineup that is beaten stays so whatever is
/// added to it, so only a front goes on to the next.
llvm::SmallVector<Lineup, 1> getLineups(llvm::ArrayRef<Choices> workloads,
                                        llvm::ArrayRef<double> weights,
                                        const Goal &goal) {
  llvm::SmallVector<Lineup, 1> lineups;
  for (const Candidate &choice : workloads.front())
    lineups.push_back({{choice.score, choice.harm}, {choice.id}});
  double sum = weights.front();
  for (auto [choices, weight] :
       llvm::drop_begin(llvm::zip_equal(workloads, weights))) {
    // An id here is the place of a pair among all pairs.
    Choices front;
    int64_t place = 0;
    for (const Lineup &lineup : lineups)
      for (const Candidate &choice : choices)
        offer(front,
              {combine({lineup.chip.score, choice.score}, {sum, weight}),
               std::max(lineup.chip.harm, choice.harm), place++},
              goal);
    llvm::SmallVector<Lineup, 1> longer;
    for (const auto &[score, harm, pair] : front) {
      longer.push_back({{score, harm}, lineups[pair / choices.size()].ids});
      longer.back().ids.push_back(choices[pair % choices.size()].id);
    }
    lineups = std::move(longer);
    sum += weight;
  }
  return lineups;
}

} // namespace hilt::db
