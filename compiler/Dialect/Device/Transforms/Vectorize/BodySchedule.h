// How the tasks of a body run over the loops that its descriptors walk.
#pragma once

#include "compiler/Dialect/Device/Transforms/Vectorize/BodyTasks.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/LoopNest.h"

#include <bitset>

namespace hilt::device {

/// What the tiles give to the ops of a launch.
struct LaneResources {
  /// Points a cycle.
  unsigned width;
  /// In each temporary.
  int64_t maxPoints;
  /// For all temporaries together.
  int64_t maxBytes;
};

/// Whether the tasks end by combining a value with their one output, by an op
/// that gives the same in any order. Sums and products of floats count unless
/// `isStrict`.
bool isAssociative(const TaskList &list, bool isStrict);

/// The points are cut into pieces that the temporaries can hold. A task runs
/// over only those loops along which its places move, so what is the same for
/// a whole row or column is computed once for it.
struct BodySchedule {
  /// Positions in `loops`.
  using LoopSet = std::bitset<regmap::NumVectorLoops>;

  /// The memory of the temporaries with one number. It has no gaps, whatever
  /// the size of the piece.
  struct Slot {
    int64_t elementBytes;
    LoopSet loops;
    /// In bytes.
    int64_t offset = 0;
  };

  struct Choices {
    /// Whether an input that is strided along the innermost loop is first moved
    /// to a temporary.
    bool packs;
    /// Whether temporaries span all loops, even those along which they are the
    /// same. That takes more steps, but lets more tasks flatten.
    bool spreads;
  };

  /// Only the last of `loops` may be a reduction loop, and only if `list` is
  /// associative.
  BodySchedule(TaskList list, Loops loops, Choices choices,
               const LaneResources &resources);

  LoopSet getLoops(const Task::Place &place) const;
  LoopSet getLoops(const Task &task) const;

  /// Lanes idle at the end of each row that the width does not divide. A task
  /// on temporaries of one layout can take the whole piece for one row.
  bool canFlatten(const Task &task) const;

  std::vector<Task> tasks;
  Loops loops;
  unsigned width;
  /// The most that a piece spans of each loop.
  llvm::SmallVector<int64_t, 3> extents;
  llvm::SmallVector<Slot> slots;
  /// Of all slots.
  int64_t bytes = 0;

private:
  void shareTemporaries(bool spreads);
  void cutPieces(const LaneResources &resources);
  int64_t countPoints(LoopSet set) const;
};

} // namespace hilt::device
