// Which memrefs of a kernel can share memory.
#pragma once

#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"

namespace hilt::offload {

/// The arguments of a public function are distinct buffers. The analysis stays
/// valid while only linalg ops are replaced.
class Overlaps {
public:
  explicit Overlaps(mlir::Operation *root) : flow(root) {}

  bool mayOverlap(mlir::Value a, mlir::Value b) const;
  /// Whether `op` may read or write `buffer`.
  bool mayAccess(mlir::Operation *op, mlir::Value buffer) const;
  /// Whether an op after `first` and before `last`, in their block, may write
  /// or free `buffer`.
  bool mayChangeBetween(mlir::Operation *first, mlir::Operation *last,
                        mlir::Value buffer) const;

private:
  mlir::BufferViewFlowAnalysis flow;
};

} // namespace hilt::offload
