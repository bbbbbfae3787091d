// Chooses the boxes and the tiles for work on the vector units.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Footprint.h"

namespace hilt::offload {

/// What a plan must know of the work.
struct VectorProblem {
  struct Operand {
    int64_t elementBytes;
    bool isLoaded;
    bool isStored;
    /// Whether data decides where a box finds it.
    bool isGathered;
  };

  Footprint getFootprint(llvm::ArrayRef<int64_t> shape, unsigned operand) const;

  /// The parallel loops, and then those that reduce.
  llvm::SmallVector<Loop> loops;
  size_t numParallel = 0;
  /// Whether the points of a reduction must be taken in row-major order.
  bool isOrdered = false;
  /// The loops of which a box must take a single step.
  llvm::SmallVector<unsigned> steppedLoops;
  /// In the order of the loops' strides.
  llvm::SmallVector<Operand> operands;
  /// What the body takes, for as many points as the unit issues at once.
  int64_t descriptors = 1;
  double cycles = 1;
};

struct VectorMachine {
  int64_t columns, rows;
  int64_t scratchpadBytes;
  int64_t width;
  int64_t linkBytes, globalBytes;
  /// The most points of a box; 0 for any number.
  int64_t maxPoints;
  bool doubleBuffer;
};

/// A task is a box of the parallel loops, and a round one of the others. Each
/// tile takes a range of the tasks, and all rounds of each.
struct VectorPlan {
  BoxShape shape;
  /// The loops as the boxes are numbered, outermost first.
  llvm::SmallVector<unsigned> order;
  int64_t tiles = 1;
  /// Whether a tile loads, computes and stores three boxes at once.
  bool isOverlapped = false;
  /// How many boxes of each operand the scratchpad holds.
  llvm::SmallVector<int64_t> slots;
  int64_t bytes = 0;
  /// An estimate.
  double cycles = 0;
};

/// The innermost loops of `plan.order` whose boxes all have the same footprint
/// in `operand`.
llvm::ArrayRef<unsigned> getHoldingLoops(const VectorProblem &problem,
                                         const VectorPlan &plan,
                                         unsigned operand);

/// The fastest plan found that fits, or else the smallest.
VectorPlan planVectorWork(const VectorProblem &problem,
                          const VectorMachine &machine);

} // namespace hilt::offload
