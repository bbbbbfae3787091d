// Which points of each temp must be computed.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace hilt::stencil {

/// Propagates ranges backwards, from whatever writes a field to the loads.
class Needs {
public:
  /// Whether the bounds in a temp's type are needed for their own sake.
  enum class DeclaredBounds { Keep, Shrink };

  /// Emits an error if a temp is used in a way that cannot be given storage, or
  /// is needed outside the field that it is loaded from.
  static mlir::FailureOr<Needs> compute(mlir::Operation *root,
                                        DeclaredBounds declared);

  /// Nothing if no point is needed. The results of an apply share one range.
  std::optional<Box> lookup(mlir::Value temp) const;

private:
  explicit Needs(DeclaredBounds declared) : declared(declared) {}

  mlir::LogicalResult require(mlir::Value temp, const Box &range,
                              mlir::Operation *reader);
  mlir::LogicalResult seed(mlir::Operation *op);
  mlir::LogicalResult propagate(mlir::Operation *op);
  mlir::LogicalResult propagate(ApplyOp apply);

  DeclaredBounds declared;
  llvm::DenseMap<mlir::Value, Box> ranges;
  llvm::SetVector<mlir::Operation *> worklist;
};

} // namespace hilt::stencil
