// Cuts loops into boxes.
#pragma once

#include "compiler/Conversion/Utils/LoopNest.h"

namespace hilt::offload {

/// For each of some loops, the most iterations that a box has; at least 1.
using BoxShape = llvm::SmallVector<int64_t>;
/// For each of some loops, the iterations that one box has; never none.
using Box = llvm::SmallVector<Span>;

/// The points of a box that no end of a loop cuts short.
int64_t countPoints(llvm::ArrayRef<int64_t> shape);
Index countPoints(mlir::ImplicitLocOpBuilder &builder,
                  llvm::ArrayRef<Span> box);

/// How many boxes cover the loops, if they have their estimated sizes.
int64_t estimateBoxes(llvm::ArrayRef<Loop> loops,
                      llvm::ArrayRef<int64_t> shape);
Index countBoxes(mlir::ImplicitLocOpBuilder &builder,
                 llvm::ArrayRef<Loop> loops, llvm::ArrayRef<int64_t> shape);
/// Boxes are numbered in row-major order.
Box getBox(mlir::ImplicitLocOpBuilder &builder, llvm::ArrayRef<Loop> loops,
           llvm::ArrayRef<int64_t> shape, Index number);

/// The length of the fewest pieces of at most `most` that make up `size`, if
/// they are as even as can be.
int64_t cutEvenly(int64_t size, int64_t most);

/// The largest shape of at most `points` whose boxes are each a range of the
/// points in row-major order: it takes inner loops whole, cuts one evenly, and
/// takes one iteration of the rest. Only a loop of static size is taken whole.
BoxShape getRowMajorShape(llvm::ArrayRef<Loop> loops, int64_t points);

} // namespace hilt::offload
