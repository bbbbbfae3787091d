// A memref taken apart into a buffer, an offset, sizes and strides.
#pragma once

#include "compiler/Dialect/Utils/Index.h"

namespace hilt::device {

struct StridedView {
  /// `memref` must not be a stream.
  static StridedView of(mlir::ImplicitLocOpBuilder &builder,
                        mlir::Value memref);

  mlir::Value build(mlir::ImplicitLocOpBuilder &builder) const;

  mlir::Value buffer;
  /// In elements.
  Index offset;
  llvm::SmallVector<Index> sizes;
  llvm::SmallVector<Index> strides;
};

/// The sizes of any memref, a stream included.
llvm::SmallVector<Index> getSizes(mlir::ImplicitLocOpBuilder &builder,
                                  mlir::Value memref);

} // namespace hilt::device
