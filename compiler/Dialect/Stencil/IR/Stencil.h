// The stencil dialect: attributes, types and operations.
#pragma once

#include "compiler/Dialect/Stencil/IR/Box.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <array>
#include <optional>

namespace hilt::stencil {

constexpr unsigned MaxRank = 3;
/// The largest magnitude of a coordinate or an offset, and the most points in
/// a range. They keep arithmetic on boxes exact, and indices within 32 bits.
constexpr int64_t MaxCoordinate = int64_t{1} << 30;
constexpr int64_t MaxPoints = (int64_t{1} << 31) - 1;

/// What FieldType and TempType have in common.
class GridType : public mlir::Type {
public:
  using Type::Type;
  static bool classof(mlir::Type type);

  unsigned getRank() const;
  mlir::Type getElementType() const;
  /// Nothing for a type spelled with `?`.
  std::optional<Box> getBounds() const;
  /// The identity-layout memref of the same shape.
  mlir::MemRefType getMemRefType() const;
};

} // namespace hilt::stencil

#include "compiler/Dialect/Stencil/IR/StencilDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Stencil/IR/StencilAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Stencil/IR/StencilTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler/Dialect/Stencil/IR/StencilOps.h.inc"

namespace hilt::stencil {

/// The bounds in the type of a field or a temp.
std::optional<Box> getBounds(mlir::Value grid);

/// The memory behind a field, such as a function's argument. A `?` field has
/// the shape of a `stencil.cast` of it, and stays dynamic without one.
mlir::MemRefType getStorageType(mlir::Value field);

/// Whether an operation of the dialect occurs in `root`.
bool containsStencilOps(mlir::Operation *root);

} // namespace hilt::stencil
