// How the results of a chunk reach global memory.
#pragma once

#include "compiler/Conversion/SparseToDevice/Staging.h"

namespace hilt::sparse {

/// An output of which each position has its own elements: a *row*. A row may
/// span chunks and tiles. The chunk that finishes it loads and stores it, and
/// the earlier ones hand on what they have gathered, as the *carry*.
class OwnedOutput {
public:
  OwnedOutput(LaunchBuilder &builder, const Traversal &traversal,
              const Plan &plan, const Levels &levels, Index shift);

  const StagedOperand &getStaged() const { return staged; }

  /// Before the chunk's coordinates have arrived, and after.
  void load(const Chunk &chunk) const;
  void fetch(const Chunk &chunk) const;
  /// Around the computing of the chunk.
  void open(const Chunk &chunk) const;
  void close(const Chunk &chunk, const Cursor &rangeBegin) const;
  /// Passes the carries on from tile to tile, after each has done its range.
  void finish(const Cursor &begin, const Cursor &end) const;

private:
  Blocks getOne(const Operand &buffer) const;
  bool needsLoad() const;
  bool spansTiles() const;
  void addToFirstRow(const Cursor &begin) const;

  LaunchBuilder &builder;
  const Traversal &traversal;
  const Plan &plan;
  const Levels &levels;
  unsigned level;
  StagedOperand staged;
  /// If rows span entries. The tile keeps its first row, to store it again with
  /// the carry that reaches its inbox.
  Operand carry, inbox, firstRow;
  mlir::Value identity;
};

/// An output that any tile may add to. Each gathers partial results in its
/// scratchpad, and a linalg op behind the launch combines them.
class SharedOutput {
public:
  SharedOutput(LaunchBuilder &builder, const Traversal &traversal,
               const Plan &plan, const Levels &levels, Index shift);

  /// Around a pass over the tile's range.
  void open(Index window);
  void close() const;
  /// Visits the block of `point`, unless it lies outside the window.
  void visit(const Chunk &chunk, Point point,
             llvm::function_ref<void(const Blocks &)> body) const;

private:
  LaunchBuilder &builder;
  const Traversal &traversal;
  const Plan &plan;
  StagedOperand staged;
  /// In global memory, with the tiles as its positions.
  Operand partials;
  /// Of the window's coordinate.
  Index first;
};

} // namespace hilt::sparse
