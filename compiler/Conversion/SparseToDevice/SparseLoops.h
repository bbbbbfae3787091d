// The loops that the sparsifier emits, be they `scf.for` or `scf.while`.
#pragma once

#include "mlir/IR/Operation.h"

#include <optional>

namespace hilt::sparse {

/// Whether the sparsifier emitted `op` as a loop over an index of a tensor.
bool isSparseLoop(mlir::Operation *op);
/// Whether it did so for a linalg op, and not for a `sparse_tensor.foreach`.
bool isLoopOfLinalg(mlir::Operation *op);

llvm::SmallVector<mlir::OpResult> getUsedResults(mlir::Operation *loop);

/// Whether `op` itself, apart from the ops in its regions, does no more to
/// memory than load an element.
bool atMostLoads(mlir::Operation *op);

/// A value that a loop hands from step to step. All are null if it is not.
struct Carried {
  static Carried of(mlir::OpResult result);

  mlir::Value first, current, next;
};

/// A loop over consecutive numbers. One that takes a segment of equal
/// coordinates in each step also has the segment's end.
struct LoopRange {
  static std::optional<LoopRange> of(mlir::Operation *op);

  mlir::Value first, end, variable, segmentEnd;
};

} // namespace hilt::sparse
