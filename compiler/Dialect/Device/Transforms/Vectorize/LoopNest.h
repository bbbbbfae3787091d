// The loops of a linalg op, as descriptors walk them.
#pragma once

#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt::device {

/// Loops of one step are left out, and loops through which everything runs on
/// without a gap are merged.
struct LoopNest {
  struct Loop {
    /// Whether `column` changes along this loop, for all that is known.
    bool moves(size_t column) const;
    bool isContiguous(size_t column) const;
    bool runsOnce() const { return size.getConstant() == 1; }
    /// The size to plan for.
    int64_t getLikelySize() const;

    Index size;
    /// The most that the size can be.
    int64_t bound = 0;
    /// Its columns: one for each operand, and then one for each linalg.index.
    /// That of an input or an index which the body does not use is 0.
    llvm::SmallVector<Index> strides;
    /// Whether its steps write the same element of some output.
    bool reduces = false;
  };

  /// If the op `isOrdered`, its reduction loops keep their order.
  LoopNest(mlir::ImplicitLocOpBuilder &builder, mlir::linalg::LinalgOp op,
           bool isOrdered);

  /// The start of each column. Only those of memrefs have a buffer.
  llvm::SmallVector<StridedView> origins;
  /// Outermost first, in the order of the first output. There is at least one.
  llvm::SmallVector<Loop> parallel;
  llvm::SmallVector<Loop> reductions;
};

/// Some loops of a nest, outermost first.
using Loops = llvm::SmallVector<const LoopNest::Loop *, 4>;

/// The `count` largest of `loops`, in their order. Inner loops win ties.
Loops takeLargest(Loops loops, size_t count);

/// Opens each of `loops`, and moves the start of each column along with it.
void enterLoops(const Loops &loops, llvm::MutableArrayRef<StridedView> columns);

/// Moves the start of each column by `steps` of `loop`.
void advance(const LoopNest::Loop &loop, Index steps,
             llvm::MutableArrayRef<StridedView> columns);

} // namespace hilt::device
