// Index arithmetic that reads like C++ and builds IR.
#pragma once

#include "mlir/IR/Builders.h"

#include <optional>

namespace hilt {

/// An `index` value. Arithmetic on it folds where it can, and otherwise builds
/// ops wherever the builder stands at that moment.
class Index {
public:
  Index(mlir::ImplicitLocOpBuilder &builder, mlir::OpFoldResult value);
  Index(mlir::ImplicitLocOpBuilder &builder, int64_t constant);

  mlir::Value getValue() const { return value; }
  /// An attribute for a constant, and otherwise the value.
  mlir::OpFoldResult getMixed() const;
  std::optional<int64_t> getConstant() const { return known; }

  Index operator+(Index other) const;
  Index operator-(Index other) const;
  Index operator*(Index other) const;
  Index operator+(int64_t other) const { return *this + make(other); }
  Index operator-(int64_t other) const { return *this - make(other); }
  Index operator*(int64_t other) const { return *this * make(other); }

  /// For values that are not negative.
  Index operator/(Index divisor) const;
  Index operator%(Index divisor) const;
  Index operator/(int64_t divisor) const { return *this / make(divisor); }
  Index operator%(int64_t divisor) const { return *this % make(divisor); }
  Index ceilDiv(int64_t divisor) const {
    return (*this + (divisor - 1)) / divisor;
  }

  friend Index min(Index a, Index b);
  friend Index max(Index a, Index b);
  friend Index min(Index a, int64_t b) { return min(a, a.make(b)); }
  friend Index max(Index a, int64_t b) { return max(a, a.make(b)); }

  /// An i1.
  mlir::Value equals(int64_t constant) const;
  /// An i1: `0 <= *this && *this < count`, for a count that is not negative.
  mlir::Value isWithin(Index count) const;
  /// `*this == constant ? then : otherwise`
  Index ifEqual(int64_t constant, Index then, Index otherwise) const;

private:
  Index make(int64_t constant) const { return {*builder, constant}; }
  template <typename Op>
  Index combine(Index other) const;

  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value value;
  /// Planners ask for it in their inner loops.
  std::optional<int64_t> known;
};

/// Opens a loop over the numbers below `count`, and moves into it.
Index enterLoop(mlir::ImplicitLocOpBuilder &builder, int64_t count);

llvm::SmallVector<mlir::Value> getValues(llvm::ArrayRef<Index> indices);
/// The same, but with attributes for constants.
llvm::SmallVector<mlir::OpFoldResult> getMixed(llvm::ArrayRef<Index> indices);

} // namespace hilt
