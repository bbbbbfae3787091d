// The two ways in which a tile computes a chunk.
#pragma once

#include "compiler/Conversion/SparseToDevice/Output.h"

namespace hilt::sparse {

/// What a tile has in its scratchpad. Just one of the outputs is set.
struct Tile {
  LaunchBuilder &builder;
  const Traversal &traversal;
  const Plan &plan;
  const Levels &levels;
  llvm::ArrayRef<StagedOperand> inputs;
  const OwnedOutput *owned;
  const SharedOutput *shared;
};

class Computation {
public:
  virtual ~Computation() = default;

  /// Queues work that keeps the vector unit busy while the core finds the next
  /// chunk, and then the rest.
  virtual void begin(const Chunk &chunk) {}
  virtual void finish(const Chunk &chunk) = 0;
};

/// Descriptors run along all entries of the chunk, and then along each row.
std::unique_ptr<Computation> computeAcrossEntries(const Tile &tile);
/// Descriptors, or crossbars, run along the dense loops of one entry at a time.
std::unique_ptr<Computation> computeWithinEntries(const Tile &tile);

} // namespace hilt::sparse
