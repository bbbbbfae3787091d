// The best designs that a search has seen.
#pragma once

#include "db/queries/Ranking.h"
#include "tuner/search/Designs.h"

namespace hilt {

/// Ranks the lineups of each chip on which all members have a pass. With one
/// member, every point counts as a chip.
class Leaderboard {
public:
  struct Entry {
    Design design;
    db::Score score;
  };

  explicit Leaderboard(const Problem &problem);

  /// Only the first score of a point counts.
  void add(size_t member, Point point, const db::Score &score);

  /// Those within the limits that no other beats. With one objective, the best.
  std::vector<Entry> getFront() const;
  /// The first `count` by their excess over the limits, and then by the
  /// objectives.
  std::vector<Entry> getBest(size_t count) const;

private:
  /// Lower is better.
  using Rank = std::vector<double>;
  using Ranking = std::multimap<Rank, Entry>;

  struct Chip {
    /// For each member, with points for ids.
    std::vector<db::Choices> choices;
    std::vector<Ranking::iterator> entries;
  };

  db::Goal goal;
  std::vector<double> weights;
  std::vector<uint64_t> pointsPerChip;
  std::set<std::pair<size_t, Point>> seen;
  std::map<uint64_t, Chip> chips;
  Ranking ranking;
};

} // namespace hilt
