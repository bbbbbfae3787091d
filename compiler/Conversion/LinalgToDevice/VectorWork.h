// A linalg op as work for the vector units, and the reasons why it may not be.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Matching.h"

namespace hilt::offload {

struct VectorWork {
  struct Output {
    Access access;
    /// Whether the body reads it.
    bool isRead;
    /// An op whose work the launch does instead of reading the output, or null.
    mlir::linalg::LinalgOp initializer;
    /// What the output then starts from, in the loops of `op`.
    Access start;
  };

  /// Whether the loop returns to the same elements of the outputs.
  bool reduces(unsigned loop) const {
    return !outputs.front().access.map.isFunctionOfDim(loop);
  }

  mlir::linalg::LinalgOp op;
  llvm::SmallVector<Output, 1> outputs;
  /// The op of the body that joins the one output with the rest, if the points
  /// of the reduction may be taken in any order; otherwise null.
  mlir::Operation *combiner = nullptr;
};

/// The error is a reason for declineOffload().
llvm::Expected<VectorWork> matchVectorWork(mlir::linalg::LinalgOp op,
                                           const Overlaps &overlaps,
                                           bool strictFp);

/// Work that does the same as some other, and all ops that were built for it,
/// last first.
struct SplitWork {
  llvm::SmallVector<VectorWork, 3> steps;
  llvm::SmallVector<mlir::Operation *> ops;
};

/// Builds, in front of `work`, ops that reduce about `parts` parts of its
/// longest reduction side by side and then combine them. Nothing if it has no
/// combiner, or no loop of static size to cut.
std::optional<SplitWork> splitReduction(const VectorWork &work, int64_t parts);

} // namespace hilt::offload
