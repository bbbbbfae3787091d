// The loads in the body of a linalg op, as operands that the DMA can fetch.
#pragma once

#include "compiler/Conversion/Utils/Matching.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

namespace hilt::offload {

/// A load such as `table[rows[i], j]` is an ordinary operand while `i` stands
/// still. So a box takes one step of each loop that a computed index depends
/// on, and the tile's core works out those indices before it asks for the box.
/// If that would leave only a few points in a box, the loads stay in the body.
class Gathers {
public:
  struct Table {
    mlir::memref::LoadOp load;
    /// It has 0 for each computed index.
    Access access;
  };

  explicit Gathers(mlir::linalg::LinalgOp op);

  /// Whether the loads are operands, and the core checks the assertions.
  bool fetches() const { return isFetching; }
  llvm::ArrayRef<Table> getTables() const { return tables; }
  bool isStepped(unsigned loop) const { return stepped.test(loop); }
  /// Whether a value is needed at each point, and not just to find the box.
  bool isNeeded(mlir::Value value) const { return needed.contains(value); }
  bool staysInBody(mlir::Operation &inner) const;

  /// The buffers that the loads left in the body should read from a copy in the
  /// scratchpad. It takes their bytes from `room`.
  llvm::SmallVector<mlir::Value> chooseHeldTables(int64_t &room) const;

  /// Builds the computed indices, and the assertions, for the box whose corner
  /// is `point`. Returns each table's indices, with 0 for the others.
  llvm::SmallVector<llvm::SmallVector<mlir::Value>>
  locate(mlir::ImplicitLocOpBuilder &builder, mlir::ValueRange point) const;

private:
  /// Whether the loads can become operands, and gain by it. It sets `located`
  /// and `stepped` if so.
  bool chooseSteps();
  /// Whether `inner` must run at each point, whether it has users or not.
  bool isRoot(mlir::Operation &inner) const;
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
  bool isFetching = false;
};

} // namespace hilt::offload
