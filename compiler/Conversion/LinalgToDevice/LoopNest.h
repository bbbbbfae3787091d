// A linalg op as loops that advance addresses by strides, and the matrices that
// two such loops sweep.
#pragma once

#include "compiler/Conversion/Index.h"
#include "compiler/Conversion/LinalgToDevice/Matching.h"

namespace hilt::offload {

struct Loop {
  Loop(Index size, llvm::ArrayRef<Index> strides);

  /// The size, or a guess at it if it is dynamic.
  int64_t estimateSize() const { return estimate; }
  bool isContiguous(unsigned operand) const {
    return strides[operand].getConstant() == 1;
  }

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
  /// Removes the loop that moves the most of `operand` for the fewest DMA runs.
  std::optional<Loop> takeBestFor(unsigned operand);

  llvm::ArrayRef<Loop> getLoops() const { return loops; }
  int64_t estimateSize() const;

private:
  llvm::SmallVector<Loop, 2> loops;
};

/// A point of a nest, as the offset that it has in each operand.
class Cursor {
public:
  /// Moves to the point of `loops` whose row-major number is `number`.
  Cursor advance(const LoopSet &loops, Index number) const;
  /// Moves `operand` alone, by `offset` elements.
  Cursor shift(unsigned operand, Index offset) const {
    Cursor moved = *this;
    moved.offsets[operand] = offsets[operand] + offset;
    return moved;
  }
  /// The matrix of `operand` that two loops sweep from here.
  mlir::Value view(unsigned operand, const Loop &rowLoop, Span rows,
                   const Loop &columnLoop, Span columns) const;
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

  /// The best loop of `set` for `operand`, or one that runs once if it is
  /// empty.
  Loop take(LoopSet &set, unsigned operand) const;
  Span getSpan(const Loop &loop) const { return {{builder, 0}, loop.size}; }
  Index countPoints(const LoopSet &set) const;

private:
  mlir::ImplicitLocOpBuilder &builder;
  llvm::SmallVector<Loop> loops;
  Cursor origin;
};

/// Whether a matrix comes in long runs only if it is moved column by column.
inline bool isColumnMajor(unsigned operand, const Loop &rowLoop,
                          const Loop &columnLoop) {
  return rowLoop.estimateSize() > 1 && rowLoop.isContiguous(operand) &&
         !columnLoop.isContiguous(operand);
}

} // namespace hilt::offload
