// How the vector unit computes a scalar op of the arith or math dialect.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"

#include <optional>
#include <variant>

namespace hilt::device {

/// One descriptor.
struct VectorStep {
  /// The result of the step before.
  struct Previous {};
  using Source = std::variant<mlir::Value, mlir::TypedAttr, Previous>;

  VectorKind kind;
  LaneType type;
  llvm::SmallVector<Source, 3> sources;
  std::optional<Relation> relation;
};

/// The type in which a lane holds a value of `type`, if it can. An index is
/// held as an i32, and so is a narrower integer, extended with zeros.
std::optional<LaneType> getLaneType(mlir::Type type);

/// Whether descriptors can read and write memory of such elements.
bool isLaneElement(mlir::Type element);

/// The steps that compute `op`, if the unit can. With none, a lane holds the
/// result as it holds the operand, or the result's one user does the work.
std::optional<llvm::SmallVector<VectorStep, 2>>
selectSteps(mlir::Operation *op);

/// Whether `op` can be in a body that --device-vectorize is given, be it for
/// the lanes or for the control core: it computes scalars from scalars, and has
/// no effects. The same must hold of all ops in its regions.
bool canComputePointwise(mlir::Operation *op);

/// Beside pointwise ops, a body may look tables up and assert.
bool canRunInBody(mlir::Operation *op);

} // namespace hilt::device
