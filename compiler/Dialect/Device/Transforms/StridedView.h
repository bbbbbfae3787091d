// A memref taken apart into a buffer, an offset, sizes and strides.
#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace hilt::device {

/// Arithmetic on indices that leaves no op where a result is known.
class IndexBuilder : public mlir::ImplicitLocOpBuilder {
public:
  explicit IndexBuilder(mlir::Operation *before)
      : ImplicitLocOpBuilder(before->getLoc(), before) {}

  mlir::Value materialize(mlir::OpFoldResult index);
  mlir::OpFoldResult add(mlir::OpFoldResult lhs, mlir::OpFoldResult rhs);
  mlir::OpFoldResult multiply(mlir::OpFoldResult lhs, mlir::OpFoldResult rhs);

  /// Opens a loop from 0 to `end` and moves into it, unless `end` is known not
  /// to exceed `step`. Returns the induction variable, or else 0.
  mlir::OpFoldResult enterLoop(mlir::OpFoldResult end, int64_t step);
};

struct StridedView {
  /// `memref` must not be a stream.
  static StridedView of(IndexBuilder &builder, mlir::Value memref);

  /// Moves the start by `indices`, one for each stride.
  void advance(IndexBuilder &builder,
               llvm::ArrayRef<mlir::OpFoldResult> indices);
  mlir::Value build(IndexBuilder &builder) const;

  mlir::Value buffer;
  /// In elements.
  mlir::OpFoldResult offset;
  llvm::SmallVector<mlir::OpFoldResult> sizes;
  llvm::SmallVector<mlir::OpFoldResult> strides;
};

/// The sizes of any memref, a stream included.
llvm::SmallVector<mlir::OpFoldResult> getSizes(IndexBuilder &builder,
                                               mlir::Value memref);

} // namespace hilt::device
