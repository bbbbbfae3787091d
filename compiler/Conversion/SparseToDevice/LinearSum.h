// The sparsifier's index arithmetic, as sums of multiples of values.
#pragma once

#include "mlir/IR/Value.h"
#include "llvm/ADT/MapVector.h"

namespace hilt::sparse {

struct LinearSum {
  /// Looks through sums, products with constants, and casts between integers,
  /// but for those that give fewer than 32 bits.
  static LinearSum of(mlir::Value index);

  LinearSum &add(const LinearSum &other, int64_t factor = 1);
  LinearSum times(int64_t factor) const {
    return LinearSum().add(*this, factor);
  }
  /// What must be added to `other` to give this, if that is a constant.
  std::optional<int64_t> minus(const LinearSum &other) const;
  /// The one term, if there is nothing else and its factor is 1. Otherwise
  /// null.
  mlir::Value getSoleTerm() const;

  int64_t constant = 0;
  /// No factor is 0.
  llvm::SmallMapVector<mlir::Value, int64_t, 4> terms;
};

} // namespace hilt::sparse
