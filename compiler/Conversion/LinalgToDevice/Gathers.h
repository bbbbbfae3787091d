// The loads in the body of a linalg op, as operands that the DMA can fetch.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Matching.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

namespace hilt::offload {

/// A load such as `table[rows[i], j]` is an ordinary operand while `i` stands
/// still. So a box takes one step of each loop that a computed index depends
/// on, and the tile's core works out those indices before it asks for the box.
class Gathers {
public:
  struct Table {
    mlir::memref::LoadOp load;
    /// It has 0 for each computed index.
    Access access;
  };

  explicit Gathers(mlir::linalg::LinalgOp op);

  /// The loads whose values lead to a result.
  llvm::ArrayRef<Table> getTables() const { return tables; }
  bool isStepped(unsigned loop) const { return stepped.test(loop); }
  /// Whether `inner` is a load or an assertion that this takes care of.
  bool handles(mlir::Operation *inner) const { return handled.contains(inner); }
  /// Whether a value of the body leads to a result, other than as an index.
  bool isNeeded(mlir::Value value) const { return needed.contains(value); }
  bool isNeeded(mlir::Operation &inner) const;

  /// Builds the computed indices, and the assertions, for the box whose corner
  /// is `point`. Returns each table's indices, with 0 for the others.
  llvm::SmallVector<llvm::SmallVector<mlir::Value>>
  locate(mlir::ImplicitLocOpBuilder &builder, mlir::ValueRange point) const;

private:
  /// Adds what `root` is computed from in the body. Loads end the search unless
  /// it goes `throughLoads`.
  void collectSources(mlir::Value root, bool throughLoads,
                      llvm::DenseSet<mlir::Value> &sources) const;
  /// Nothing if some of the values are elements of an output.
  std::optional<llvm::SmallBitVector>
  findLoops(const llvm::DenseSet<mlir::Value> &values) const;

  mlir::linalg::LinalgOp op;
  llvm::SmallVector<Table, 1> tables;
  llvm::SmallBitVector stepped;
  llvm::DenseSet<mlir::Value> needed;
  /// What the core computes for each box.
  llvm::DenseSet<mlir::Value> located;
  llvm::SmallPtrSet<mlir::Operation *, 2> handled;
};

} // namespace hilt::offload
