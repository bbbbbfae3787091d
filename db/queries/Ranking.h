// Orders scores under a goal.
#pragma once

#include "db/Connection.h"
#include "db/Goal.h"

namespace hilt::db {

struct Candidate {
  Score score;
  /// The error, if ADCs changed an output; else less than any.
  double harm = -1;
  int64_t id = 0;
};

/// From a row that starts with the id, each objective and `adc_clipped`.
Candidate toCandidate(const Statement &row);

/// By the objectives in their order, then by harm, by area unless the goal is
/// plain, by cycles and by id.
bool isBetter(const Goal &goal, const Candidate &a, const Candidate &b);

/// Leaves the best `count`, in order.
void keepBest(std::vector<Candidate> &candidates, const Goal &goal,
              size_t count);

/// Leaves the best candidate at each point of the Pareto front, in order. All
/// must be known in the objectives.
void keepFront(std::vector<Candidate> &candidates, const Goal &goal);

/// What a workload may run on one chip.
using Choices = llvm::SmallVector<Candidate, 1>;

/// Keeps `choices` the Pareto front of all that were offered.
void offer(Choices &choices, const Candidate &candidate, const Goal &goal);

/// One choice for each workload of a chip.
struct Lineup {
  /// With the score of the chip, and no id.
  Candidate chip;
  llvm::SmallVector<int64_t, 4> ids;
};

/// The lineups of a chip that no other beats. `goal` is that of its workloads.
llvm::SmallVector<Lineup, 1> getLineups(llvm::ArrayRef<Choices> workloads,
                                        llvm::ArrayRef<double> weights,
                                        const Goal &goal);

} // namespace hilt::db
