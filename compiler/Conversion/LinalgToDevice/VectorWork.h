// A linalg op as work for the vector units, and the reasons why it may not be.
#pragma once

#include "compiler/Conversion/Utils/Matching.h"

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
  /// Whether some point writes each element of `output`, whatever the sizes
  /// turn out to be.
  bool writesAllOf(const Access &output) const;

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

} // namespace hilt::offload
