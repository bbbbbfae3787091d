// Index arithmetic that reads like C++ and builds IR.
#pragma once

#include "mlir/IR/Builders.h"

#include <optional>

namespace hilt {

/// An `index` value. Arithmetic on it folds where it can, and otherwise builds
/// ops wherever the left operand's builder stands at that moment. A constant is
/// tied to no op, so it can be used anywhere.
class Index {
public:
  Index(mlir::ImplicitLocOpBuilder &builder, mlir::OpFoldResult value);
  Index(mlir::ImplicitLocOpBuilder &builder, int64_t constant)
      : builder(&builder), known(constant) {}

  /// Builds an op for a constant.
  mlir::Value getValue() const;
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

  /// Each gives an i1.
  mlir::Value equals(Index other) const;
  mlir::Value equals(int64_t constant) const { return equals(make(constant)); }
  mlir::Value isLessThan(Index other) const;
  /// `0 <= *this && *this < count`, for a count that is not negative.
  mlir::Value isWithin(Index count) const;

  /// `condition ? then : otherwise`
  friend Index choose(mlir::Value condition, Index then, Index otherwise);
  /// `*this == constant ? then : otherwise`
  Index ifEqual(int64_t constant, Index then, Index otherwise) const {
    return choose(equals(constant), then, otherwise);
  }

  friend Index enterLoop(Index end, int64_t step);

private:
  Index make(int64_t constant) const { return {*builder, constant}; }
  /// `other`, with this one's builder.
  Index adopt(Index other) const;
  /// Builds or folds an op whose last two operands are this and `other`.
  template <typename Op, typename... Leading>
  mlir::Value combine(Index other, Leading... leading) const;

  mlir::ImplicitLocOpBuilder *builder;
  /// Just one of the two is set.
  mlir::Value value;
  std::optional<int64_t> known;
};

/// Opens a loop from 0 to `end`, moves into it and returns its variable. If the
/// loop is known to run once, it builds nothing and returns 0.
Index enterLoop(Index end, int64_t step = 1);

/// Builds `while (goesOn(state)) state = step(state)`, and gives the last
/// state.
llvm::SmallVector<Index> buildWhile(
    mlir::ImplicitLocOpBuilder &builder, llvm::ArrayRef<Index> state,
    llvm::function_ref<mlir::Value(llvm::ArrayRef<Index>)> goesOn,
    llvm::function_ref<llvm::SmallVector<Index>(llvm::ArrayRef<Index>)> step);

/// Whether all three are constants, and `product == a * b`.
bool isProduct(Index product, Index a, Index b);

llvm::SmallVector<Index> getIndices(mlir::ImplicitLocOpBuilder &builder,
                                    llvm::ArrayRef<mlir::OpFoldResult> values);
llvm::SmallVector<mlir::Value> getValues(llvm::ArrayRef<Index> indices);
/// The same, but with attributes for constants.
llvm::SmallVector<mlir::OpFoldResult> getMixed(llvm::ArrayRef<Index> indices);

} // namespace hilt
