// How much a design is worth trying.
#pragma once

#include "db/Goal.h"

namespace hilt {

/// Scores are compared by their ratios. An error of 0 counts as a tiny one.
double toLog(double value);
db::Score toLog(const db::Score &score);

/// What is expected of a design, in logarithms.
struct Forecast {
  db::Score mean;
  db::Score deviation;
  /// It cannot do better than this.
  db::Score least;
  /// That it passes.
  double chance = 1;
};

class Acquisition {
public:
  /// `front` has the scores that no other within the limits beats.
  Acquisition(const db::Goal &goal, llvm::ArrayRef<db::Score> front);

  /// The expected improvement on the front. Where that is none, it is negative:
  /// by how much the design misses at its best.
  double rate(const Forecast &forecast) const;

private:
  /// By how much a score is within the limits and ahead of the whole front.
  double getLead(const db::Score &logs) const;

  std::vector<db::Objective> objectives;
  std::map<db::Objective, double> limits;
  std::vector<db::Score> front;
};

} // namespace hilt
