// What the body of an apply in buffer form reads and computes.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

#include <optional>
#include <string>

namespace hilt::halo {

/// Why the vector units of a mesh cannot compute `apply`, if they cannot. All
/// that follows is only for applies without an obstacle.
std::optional<std::string> findObstacle(stencil::ApplyOp apply);

/// A read at a fixed offset. The field is the apply's operand, not the
/// argument of its block.
struct Tap {
  static Tap of(stencil::AccessOp access);

  mlir::Value field;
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
  /// math.fma(weight, access, sum) in which no tap occurs twice.
  static std::optional<WeightedSum> match(stencil::ApplyOp apply);

  mlir::Value bias;
  llvm::SmallVector<Term> terms;
};

/// A linalg.generic that maps the same point of all its views to the yields of
/// `buildBody`, which gets an element of each input and then of each output.
mlir::linalg::GenericOp buildElementwise(
    mlir::ImplicitLocOpBuilder &builder, mlir::ValueRange inputs,
    mlir::ValueRange outputs,
    llvm::function_ref<llvm::SmallVector<mlir::Value>(mlir::ValueRange)>
        buildBody);

/// The body of `apply` as such an op. There is an input for each of its taps,
/// and the first element of each output is the point `corner`.
mlir::linalg::GenericOp buildElementwise(mlir::ImplicitLocOpBuilder &builder,
                                         stencil::ApplyOp apply,
                                         mlir::ValueRange inputs,
                                         mlir::ValueRange outputs,
                                         mlir::ValueRange corner);

} // namespace hilt::halo
