// A memref taken apart into a buffer, an offset, sizes and strides.
#pragma once

#include "compiler/Dialect/Utils/Index.h"

namespace hilt::device {

struct StridedView {
  /// A stream must be a `device.stream_view` of rank 1.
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

/// The most that a dimension can be: its size, or that of what it is cut from.
int64_t getSizeBound(mlir::Value memref, unsigned dimension);
inline constexpr int64_t Unbounded = std::numeric_limits<int32_t>::max();

} // namespace hilt::device
