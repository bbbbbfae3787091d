// The constants that a kernel must fetch from global memory, however it folds.
#pragma once

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"

#include <cstdint>

namespace hilt {

/// Counts each constant once, by its largest use.
class Weights {
public:
  /// Notes that products with data need so many elements of `factor`. That
  /// counts if each stands for an element of its own in a large constant.
  void need(mlir::Value factor, uint64_t elements);

  uint64_t getBytes() const;

private:
  llvm::DenseMap<mlir::Attribute, uint64_t> bytes;
};

} // namespace hilt
