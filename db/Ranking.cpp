#include "db/Ranking.h"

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

bool isBetter(const Goal &goal, const Candidate &a, const Candidate &b) {
  for (Objective objective : goal.objectives)
    if (a.score[objective] != b.score[objective])
      return a.score[objective] < b.score[objective];
  auto getTieBreak = [](const Candidate &each) {
    return std::tuple(each.score[Objective::Area],
                      each.score[Objective::Cycles], each.harm, each.id);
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

} // namespace hilt::db
