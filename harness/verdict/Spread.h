// How far a tensor moves when rounding errors tip roundings to integers.
#pragma once

#include "compiler/Support/Tensor.h"

#include <cstdint>
#include <vector>

namespace hilt {

/// A step of one quantum spreads through all that follows. Which elements it
/// reaches is partly chance, so no element's own noise can cover it.
struct Spread {
  /// The largest deviation of any element, in any such run.
  double largest = 0;
  /// The largest Euclidean norm of one run's deviations.
  double norm = 0;
  /// For each element, whether a step reached it in some run.
  std::vector<bool> reached = {};
  /// The most elements that one run reached and no other did: how many more a
  /// further run may reach.
  int64_t strays = 0;
};

/// Gathers the spread of one tensor from the runs in which a rounding tipped.
class SpreadMeter {
public:
  /// `exact` is from the run without errors, and must outlive this.
  explicit SpreadMeter(const Tensor &exact) : exact(exact) {}

  void add(const Tensor &other);
  Spread getSpread() const;

private:
  const Tensor &exact;
  Spread spread;
  int numRuns = 0;
  /// For each element, the only run that reached it, from 1. Else 0.
  std::vector<int> soleRuns;
};

} // namespace hilt
