// When the scratchpad buffers of a launch are in use.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace hilt::device {

/// A stretch of a launch's text, bounds included.
struct Span {
  bool overlaps(Span other) const {
    return first <= other.last && other.first <= last;
  }
  void include(Span other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }

  unsigned first, last;
};

struct Lifetime {
  /// Whether the two buffers need bytes of their own. Either kind of span is
  /// enough to show that they do not.
  bool overlaps(const Lifetime &other) const {
    return used.overlaps(other.used) && owned.overlaps(other.owned);
  }

  /// From the first use until all that uses the buffer is known to be done.
  Span used;
  /// From the allocation to a deallocation, which vouches that a buffer that is
  /// allocated later can take its place.
  Span owned;
};

class Lifetimes {
public:
  explicit Lifetimes(LaunchOp launch);

  Lifetime get(mlir::memref::AllocOp buffer) const;

  /// The uses of `buffer`, and of whatever may be a view of it.
  llvm::SmallVector<mlir::OpOperand *>
  getUses(mlir::memref::AllocOp buffer) const;

private:
  void number(mlir::Operation *op);
  Span getUse(mlir::Operation *user, mlir::Block *scope) const;

  LaunchOp launch;
  mlir::BufferViewFlowAnalysis flow;
  /// Of each op, with all that is nested in it.
  llvm::DenseMap<mlir::Operation *, Span> spans;
  unsigned nextPosition = 0;
  /// The fences and barriers of each block: where, and for which units.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<std::pair<unsigned, UnitSet>>>
      fences;
};

} // namespace hilt::device
