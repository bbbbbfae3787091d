// A linalg op as loops that advance addresses by strides.
#pragma once

#include "compiler/Conversion/Utils/Matching.h"
#include "compiler/Dialect/Utils/Index.h"

namespace hilt::offload {

struct Loop {
  Loop(Index size, llvm::ArrayRef<Index> strides);

  /// The size, or a guess at it if it is dynamic.
  int64_t estimateSize() const { return estimate; }

  Index size;
  /// For each operand, in elements.
  llvm::SmallVector<Index, 4> strides;

private:
  int64_t estimate;
};

/// The iterations from `first` of some loop.
struct Span {
  /// The `number`th run of `length`; the last may be shorter.
  Span getPiece(Index number, int64_t length) const;
  /// The `number`th of `count` runs whose sizes differ by at most 1.
  Span getShare(Index number, int64_t count) const;

  Index first;
  Index size;
};

/// The positions of `loops`, from the longest stride in `operand` to the
/// shortest. A dynamic stride counts as long.
llvm::SmallVector<unsigned> orderByStride(llvm::ArrayRef<Loop> loops,
                                          unsigned operand);

/// Loops that can run in any order.
class LoopSet {
public:
  LoopSet() = default;
  explicit LoopSet(llvm::ArrayRef<Loop> initial) {
    for (const Loop &loop : initial)
      insert(loop);
  }

  /// Adds a loop, unless it runs once. If it continues another in every
  /// operand, the two become one.
  void insert(Loop loop);

  llvm::ArrayRef<Loop> getLoops() const { return loops; }
  /// In the order of orderByStride().
  llvm::SmallVector<Loop> sortByStride(unsigned operand) const;

private:
  llvm::SmallVector<Loop, 2> loops;
};

/// A point of a nest, as the offset that it has in each operand.
class Cursor {
public:
  /// Moves `operand` alone, by `offset` elements.
  Cursor shift(unsigned operand, Index offset) const {
    Cursor moved = *this;
    moved.offsets[operand] = offsets[operand] + offset;
    return moved;
  }
  /// A view of `operand` that starts `offset` elements from here.
  mlir::Value view(unsigned operand, Index offset, llvm::ArrayRef<Index> sizes,
                   llvm::ArrayRef<Index> strides) const;

private:
  friend class LoopNest;
  explicit Cursor(mlir::ImplicitLocOpBuilder &builder) : builder(&builder) {}

  mlir::ImplicitLocOpBuilder *builder;
  llvm::SmallVector<mlir::Value, 4> bases;
  llvm::SmallVector<Index, 4> offsets;
};

class LoopNest {
public:
  /// `operands` are strided memrefs whose maps are linear in the loops of `op`.
  LoopNest(mlir::ImplicitLocOpBuilder &builder, mlir::linalg::LinalgOp op,
           llvm::ArrayRef<Access> operands);

  llvm::ArrayRef<Loop> getLoops() const { return loops; }
  const Cursor &getOrigin() const { return origin; }

private:
  llvm::SmallVector<Loop> loops;
  Cursor origin;
};

} // namespace hilt::offload
