// The levels, coordinates and dense loops of a nest of the sparsifier, and its
// addresses in terms of those.
#pragma once

#include "compiler/Conversion/SparseToDevice/LinearSum.h"
#include "compiler/Conversion/SparseToDevice/SparseLoops.h"
#include "compiler/Conversion/SparseToDevice/Traversal.h"

#include "llvm/Support/Error.h"

namespace hilt::sparse {

/// An access, in elements from the start of its buffer.
struct Address {
  mlir::Value buffer;
  LinearSum sum;
};

/// Fills in the `levels`, `coordinates` and `loops` of a traversal. Each error
/// says why the nest is no traversal.
class IndexSpace {
public:
  /// `traversal` has its root.
  explicit IndexSpace(Traversal &traversal) : traversal(traversal) {}

  /// Comes before all else.
  llvm::Error readLoops();

  /// From the outermost.
  llvm::ArrayRef<mlir::Operation *> getNest() const { return nest; }
  bool isInside(mlir::Value value) const;

  /// The number of the dense loop, or of the coordinate, that `value` is. A
  /// stored coordinate joins the traversal when it is first found.
  std::optional<unsigned> findLoop(mlir::Value value) const;
  std::optional<unsigned> findCoordinate(mlir::Value value);

  /// Nothing unless the layout of `view` is static.
  std::optional<Address> getAddress(mlir::Value view,
                                    mlir::ValueRange indices) const;
  /// Of the load that gives `value`.
  std::optional<Address> getSource(mlir::Value value) const;
  llvm::Expected<Operand> getOperand(mlir::Value view,
                                     mlir::ValueRange indices);

private:
  LinearSum getSum(mlir::Value index) const;
  /// `k`, if the terms of `sum` are `k` times those of a position of `level`.
  int64_t getMultiple(const LinearSum &sum, unsigned level) const;

  llvm::Error addLevel(const LoopRange &range);
  /// The steps of a loop over segments, and those of the loop within each,
  /// together take each position in turn.
  llvm::Error continueLevel(const LoopRange &outer, const LoopRange &inner);
  /// Makes levels of the dense loops that choose where a range starts.
  void addDenseLevels(const LinearSum &start);
  /// The position and the level that the next level lies below.
  LinearSum getParent() const;
  Level getLevelAbove() const;

  /// The size of a dense loop or level, or else 0.
  int64_t getDenseSize(mlir::Value value) const;
  /// A stored coordinate stays within what its dimension of `view` leaves it.
  int64_t getExtent(mlir::Value coordinate, mlir::Value view,
                    mlir::ValueRange indices) const;

  Traversal &traversal;
  llvm::SmallVector<mlir::Operation *> nest;
  /// The sizes of the dense loops that are no levels, by their variables.
  llvm::SmallMapVector<mlir::Value, int64_t, 4> denseLoops;
  /// Of each level.
  llvm::SmallVector<LinearSum> positions;
  /// A loop within a segment has the position of the loop over the segments.
  llvm::DenseMap<mlir::Value, mlir::Value> segments;
  llvm::DenseMap<mlir::Value, unsigned> coordinates;
};

} // namespace hilt::sparse
