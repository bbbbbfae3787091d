// The arithmetic of an apply, as linalg ops on views of a tile's buffers.
#pragma once

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Conversion/StencilToDevice/Geometry.h"

namespace hilt::halo {

/// A view, and the output's axis for each of its own.
struct Input {
  /// What `tap` reads, out of `source`, for the output's `points`.
  static Input of(mlir::ImplicitLocOpBuilder &builder, const Tap &tap,
                  const Placement &source, const TileBox &points);

  mlir::Value view;
  stencil::Point axes;
};

/// target = source, for two views of one shape.
void buildMove(mlir::ImplicitLocOpBuilder &builder, mlir::Value source,
               mlir::Value target);

/// output = scalar
void buildFill(mlir::ImplicitLocOpBuilder &builder, mlir::Value scalar,
               mlir::Value output);

/// output = weight * input + bias, or without a bias, output += weight * input
void buildTerm(mlir::ImplicitLocOpBuilder &builder, mlir::Value weight,
               const Input &input, mlir::Value output, mlir::Value bias = {});

/// The whole body of `apply`. There is an input for each of its taps, and the
/// first element of each output is the point `corner`.
void buildBody(mlir::ImplicitLocOpBuilder &builder, stencil::ApplyOp apply,
               llvm::ArrayRef<Input> inputs, mlir::ValueRange outputs,
               const Indices &corner);

} // namespace hilt::halo
