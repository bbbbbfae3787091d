// The loops of an elementwise linalg op, as a descriptor walks them.
#pragma once

#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt::device {

/// Loops of one step are left out, and loops through which everything runs on
/// without a gap are merged. At least one remains.
struct LoopNest {
  struct Loop {
    mlir::OpFoldResult size;
    /// The most that the size can be.
    int64_t bound = 0;
    /// For each operand, and then for each linalg.index.
    llvm::SmallVector<mlir::OpFoldResult> strides;
  };

  /// `views` has an entry for each operand.
  LoopNest(IndexBuilder &builder, mlir::linalg::LinalgOp op,
           llvm::ArrayRef<StridedView> views);

  /// One column of the loops' strides.
  llvm::SmallVector<mlir::OpFoldResult> getStrides(size_t column) const;

  /// Outermost first.
  llvm::SmallVector<Loop> loops;
};

} // namespace hilt::device
