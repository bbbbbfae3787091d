// Estimates the cycles of a plan. They only rank plans, so they may be rough.
#pragma once

#include "compiler/Conversion/LinalgToDevice/CrossbarPlan.h"

namespace hilt::offload {

/// For the plans that have one box.
class CrossbarCost {
public:
  CrossbarCost(const ProductBox &box, const CrossbarMachine &machine);

  /// How many chunks of inputs to load before the first product; at least 1.
  int64_t getUsefulLead(const CrossbarPlan &plan) const;
  double estimate(const CrossbarPlan &plan) const;

private:
  /// Between a scratchpad and global memory.
  struct Traffic {
    Traffic operator+(const Traffic &other) const {
      return {runs + other.runs, flits + other.flits, bytes + other.bytes};
    }
    Traffic operator*(double share) const {
      return {runs * share, flits * share, bytes * share};
    }

    double runs = 0, flits = 0, bytes = 0;
  };

  Traffic getTraffic(const Footprint &footprint, unsigned operand) const;
  double estimateArranging(const Layout &from, const Layout &to,
                           Role own) const;
  double estimateFinishing() const;

  /// While all tiles do the same.
  double estimateTransfer(const Traffic &traffic, const Gangs &gangs) const;
  Traffic getInputs(const Gangs &gangs) const;
  double estimateProgramming(const CrossbarPlan &plan) const;
  double estimateFetching(const Gangs &gangs) const;
  double estimateMultiplying(const CrossbarPlan &plan) const;
  double estimateRound(const CrossbarPlan &plan, double chunks, bool isFirst,
                       bool finishes) const;
  double estimateGathering(const CrossbarPlan &plan, double chunks) const;

  const ProductBox &box;
  const CrossbarMachine &machine;
  int64_t batches, rows;
  Traffic inputs, weights, epilogueOperands, results;
  /// The vector unit's cycles for one box.
  double arrangingInputs = 0, arrangingWeights = 0, adding, finishing;
};

} // namespace hilt::offload
