// How a traversal is laid out on the tiles.
#pragma once

#include "compiler/Conversion/SparseToDevice/Traversal.h"

namespace hilt::sparse {

struct Machine {
  int64_t columns, rows;
  int64_t scratchpadBytes;
  int64_t width;
  int64_t linkBytes, globalBytes;
  int64_t crossbars, crossbarRows, crossbarColumns, adcCount;
  /// The wishes of the user.
  int64_t chunkEntries;
  bool wholeRows, doubleBuffer;
};

/// How the elements of an operand reach a scratchpad, or leave it.
enum class Staging {
  /// Those of a chunk's positions lie side by side, and move together.
  Streamed,
  /// Each position's move by themselves, once its coordinates are there.
  Fetched,
  /// Each tile has them all. Of an output, it has partial results.
  Resident,
};

/// What a descriptor of the vector unit runs along.
enum class Direction { AcrossEntries, WithinEntries };

/// A tile takes a range of the positions of all levels, in the order in which
/// their loops end, and works through it chunk by chunk. Ranges are measured in
/// *work*, of which an entry is 1, and a position of another level its weight.
struct Plan {
  /// The most positions of a level that a chunk can touch.
  int64_t getCapacity(unsigned level) const {
    return (chunkWork + *llvm::max_element(weights)) / weights[level] + 1;
  }
  /// How many chunks each stage of the pipeline is behind the one before.
  int64_t getLag() const { return machine.doubleBuffer ? 1 : 0; }

  Machine machine;
  int64_t tiles = 1;
  Direction direction = Direction::AcrossEntries;
  bool usesCrossbars = false;
  llvm::SmallVector<Staging> inputs;
  Staging output = Staging::Resident;
  llvm::SmallVector<int64_t, 3> weights;
  int64_t chunkWork = 0;

  /// A resident output may be taken in `windows` passes, each of which keeps
  /// `windowSize` values of one of its coordinates.
  unsigned windowAxis = 0;
  int64_t windowSize = 0;
  int64_t windows = 1;
};

/// Nothing if the operands do not fit a scratchpad.
std::optional<Plan> makePlan(const Traversal &traversal,
                             const Machine &machine);

} // namespace hilt::sparse
