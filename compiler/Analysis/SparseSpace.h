// The points that a linalg op on a sparse argument cannot skip.
#pragma once

#include "compiler/Analysis/BodyCost.h"
#include "compiler/Support/SparseFormat.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt {

/// The entries of the argument, times the loops that do not index it.
class SparseSpace {
public:
  /// Nothing unless one argument of the entry is the op's only sparse input,
  /// all sizes are static, and all indices are plain loops. With two sparse
  /// inputs, an intersection might skip most of each.
  static std::optional<SparseSpace> of(mlir::linalg::LinalgOp op);

  mlir::OpOperand *getOperand() const { return operand; }
  /// At least so many points differ along `loops`.
  uint64_t countAlong(LoopMask loops) const;
  /// At most so many do.
  uint64_t countDenseAlong(LoopMask loops) const;
  /// The positions and coordinates that tell where along `loops` each entry is.
  uint64_t countIndexBytes(LoopMask loops) const;

private:
  LoopMask getLoopOf(unsigned dimension) const {
    return LoopMask{1} << sparseLoops[dimension];
  }

  mlir::OpOperand *operand = nullptr;
  SparseFormat format;
  Occupancy occupancy;
  llvm::SmallVector<int64_t> sizes;
  /// For each dimension of the argument.
  llvm::SmallVector<unsigned> sparseLoops;
};

} // namespace hilt
