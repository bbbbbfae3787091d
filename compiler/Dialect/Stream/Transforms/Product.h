// A stage that runs on the crossbars, as a product of matrices.
#pragma once

#include "compiler/Dialect/Stream/IR/Stream.h"

namespace hilt::stream {

/// `sums[vector, column] += inputs[vector, depth] * weights[depth, column]`.
/// The weights stay in the crossbars for as long as the stage runs.
struct Product {
  explicit Product(StageOp stage);

  /// Of the matrix of weights, and of two batches of inputs and of their sums.
  int64_t countBytes() const;

  /// The stage's loops by their roles. The first of `vectorLoops` is its rows.
  llvm::SmallVector<unsigned> vectorLoops, depthLoops, columnLoops;
  int64_t depth = 1;
  int64_t columns = 1;
  /// The weights are cut into so many blocks, each for one crossbar.
  int64_t blocksDown, blocksAcross;
  /// How often the crossbars can hold all blocks.
  int64_t replicas;
  /// The most vectors that are unfolded at a time.
  int64_t batch;
};

} // namespace hilt::stream
