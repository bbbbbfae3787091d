// What a value depends on: the kernel's inputs, and the loops around it.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hilt {

class Variance {
public:
  explicit Variance(mlir::func::FuncOp entry);

  /// Whether the contents of `value` are unknown when compiling.
  bool isData(mlir::Value value) const { return data.contains(value); }

  /// Whether `op` computes the same in every iteration of some loop around it.
  bool isHoistable(mlir::Operation *op);

private:
  bool varies(mlir::Operation *op, mlir::scf::ForOp loop);
  bool varies(mlir::Value value, mlir::scf::ForOp loop);

  llvm::DenseSet<mlir::Value> data;
  llvm::DenseMap<std::pair<mlir::Operation *, mlir::Operation *>, bool>
      variesInLoop;
};

} // namespace hilt
