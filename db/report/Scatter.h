// Chooses which of a sweep's designs a plot shows.
#pragma once

#include "db/queries/Winners.h"
#include "db/report/Scale.h"

namespace hilt::db::report {

/// One design, as a plot or a table shows it.
struct Mark {
  /// For a chip, that of its first workload.
  TrialId trial = 0;
  Score score;
  /// For a chip, the compiler's are under "WORKLOAD:KEY".
  llvm::json::Object settings;
  /// As in TrialRecord.
  llvm::json::Object confirmation;
};

llvm::Expected<Mark> readMark(Database &database, const Design &design,
                              bool isChip);

struct Scatter {
  double getX(TrialId trial, const Score &score) const {
    return x ? score[*x] : static_cast<double>(trial);
  }

  /// Without `x`, the designs are in the order in which they were tried, and
  /// the front is the best so far.
  std::optional<Objective> x;
  Objective y = Objective::Cycles;
  Extent xExtent;
  Extent yExtent;
  /// Of the designs within the limits, from left to right.
  std::vector<Mark> front;
  std::vector<Mark> others;
  /// Before thinning.
  int64_t numDesigns = 0;
};

/// A plot of the goal's first objective over each other one that it has or
/// limits, or else over the area. Of designs that would hide each other, only
/// the first is kept, so that a plot has at most some hundreds.
llvm::Expected<std::vector<Scatter>>
findScatters(Database &database, const Goal &goal,
             llvm::ArrayRef<Design> designs, bool isChip);

/// Leaves at most `most`, evenly spaced; the first and the last stay.
template <typename T>
void thinEvenly(std::vector<T> &items, size_t most) {
  if (items.size() <= most)
    return;
  std::vector<T> kept;
  for (size_t index = 0; index < most; ++index)
    kept.push_back(std::move(items[index * (items.size() - 1) / (most - 1)]));
  items = std::move(kept);
}

} // namespace hilt::db::report
