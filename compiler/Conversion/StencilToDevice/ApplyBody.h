// What the body of an apply in buffer form reads and computes.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/IRMapping.h"

#include <optional>
#include <string>

namespace hilt::halo {

/// Why the vector units of a mesh cannot compute `apply`, if they cannot. All
/// that follows is only for applies without an obstacle.
std::optional<std::string> findObstacle(stencil::ApplyOp apply);

/// The coordinates of `point` on some of its axes.
stencil::Point project(llvm::ArrayRef<int64_t> point,
                       llvm::ArrayRef<int64_t> axes);

/// A read at a fixed offset. The field is the apply's operand, not the
/// argument of its block.
struct Tap {
  static Tap of(stencil::AccessOp access);

  mlir::Value field;
  /// The apply's axis for each of the field's.
  stencil::Point axes;
  /// On the apply's axes, with 0 for any that the field lacks.
  stencil::Point offset;

  bool operator==(const Tap &) const = default;
};

/// The distinct taps of an apply, in the order of their first use.
llvm::SmallVector<Tap> getTaps(stencil::ApplyOp apply);

/// The values of a body that are the same at all points: its scalar arguments,
/// constants and what is computed from those alone.
class UniformValues {
public:
  explicit UniformValues(stencil::ApplyOp apply);

  bool contains(mlir::Value value) const { return values.contains(value); }
  bool computes(mlir::Operation &op) const;
  /// Computes them outside the apply, and maps them to the results.
  mlir::IRMapping hoist(mlir::OpBuilder &builder) const;

private:
  stencil::ApplyOp apply;
  llvm::DenseSet<mlir::Value> values;
};

/// bias + weight * tap + weight * tap + ..., with uniform bias and weights.
struct WeightedSum {
  struct Term {
    mlir::Value weight;
    Tap tap;
  };

  /// Recognises the form that stencil-linearize leaves: a chain of
  /// math.fma(weight, access, sum) in which no tap occurs twice. A term that
  /// reads the output comes first, so the output can be the accumulator.
  static std::optional<WeightedSum> match(stencil::ApplyOp apply);

  /// Computes the bias and the weights outside `apply`, and refers to those.
  void hoist(mlir::OpBuilder &builder, stencil::ApplyOp apply);

  mlir::Value bias;
  llvm::SmallVector<Term> terms;
};

} // namespace hilt::halo
