#include "tuner/search/Leaderboard.h"

#include "tuner/search/Acquisition.h"

#include <cmath>

namespace hilt {

static std::vector<double> getRank(const db::Goal &goal,
                                   const db::Score &score) {
  double excess = 0;
  for (auto [objective, limit] : goal.limits)
    excess += std::max(0.0, toLog(score[objective]) - toLog(limit));
  std::vector<double> rank{excess};
  for (const db::Objective objective : goal.objectives)
    rank.push_back(score[objective]);
  return rank;
}

Leaderboard::Leaderboard(const Problem &problem) : goal(problem.goal) {
  for (const Problem::Member &member : problem.members) {
    weights.push_back(member.weight);
    pointsPerChip.push_back(
        problem.members.size() == 1 ? 1 : member.space->getPointsPerChip());
  }
}

void Leaderboard::add(size_t member, Point point, const db::Score &score) {
  if (!seen.emplace(member, point).second ||
      !std::isfinite(score[db::Objective::Cycles]))
    return;
  Chip &chip = chips[point / pointsPerChip[member]];
  chip.choices.resize(weights.size());
  // A point beyond the limit on the error still shows which way that lies.
  db::Goal own = goal.forWorkloadOfChip();
  if (own.limits.contains(db::Objective::Error))
    own.objectives.push_back(db::Objective::Error);
  db::offer(chip.choices[member],
            {.score = score, .id = static_cast<int64_t>(point)}, own);

  for (const auto entry : std::exchange(chip.entries, {}))
    ranking.erase(entry);
  for (const auto &[whole, ids] : db::getLineups(chip.choices, weights, own))
    chip.entries.push_back(
        ranking.emplace(getRank(goal, whole.score),
                        Entry{Design(ids.begin(), ids.end()), whole.score}));
}

std::vector<Leaderboard::Entry> Leaderboard::getFront() const {
  std::vector<Entry> front;
  for (const Entry &entry : llvm::make_second_range(ranking)) {
    auto beats = [&](const Entry &earlier) {
      return goal.isAsGood(earlier.score, entry.score);
    };
    if (goal.admits(entry.score) && llvm::none_of(llvm::reverse(front), beats))
      front.push_back(entry);
  }
  return front;
}

std::vector<Leaderboard::Entry> Leaderboard::getBest(size_t count) const {
  std::vector<Entry> best;
  for (auto next = ranking.begin();
       next != ranking.end() && best.size() < count; ++next)
    best.push_back(next->second);
  return best;
}

} // namespace hilt
