// The best designs that a search has seen.
#pragma once

#include "tuner/search/Designs.h"

namespace hilt {

/// On a chip, each member has its best point there, and a chip counts once all
/// have one. With one member, every point counts as a chip.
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

  struct Chip {
    /// For each member, its point and its score.
    std::vector<std::optional<std::pair<Point, db::Score>>> choices;
    Rank rank;
  };

  db::Goal goal;
  std::vector<double> weights;
  std::vector<uint64_t> pointsPerChip;
  std::set<std::pair<size_t, Point>> seen;
  std::map<uint64_t, Chip> chips;
  std::map<std::pair<Rank, uint64_t>, Entry> ranking;
};

} // namespace hilt
