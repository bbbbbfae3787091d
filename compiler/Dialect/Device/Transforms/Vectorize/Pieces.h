// Spells a schedule as descriptors and loops of the core, piece by piece.
#pragma once

#include "compiler/Dialect/Device/Transforms/Vectorize/BodySchedule.h"

namespace hilt::device {

/// The buffer that holds the temporaries of a launch. The vector unit's queue
/// runs in order, and the core waits for it before it touches them, so all ops
/// can use the same bytes.
class Workspace {
public:
  explicit Workspace(LaunchOp launch) : launch(launch) {}

  /// The first `bytes` as a row of `element`s. The buffer grows to hold them.
  mlir::Value getView(mlir::ImplicitLocOpBuilder &builder, mlir::Type element,
                      int64_t bytes);

private:
  LaunchOp launch;
  mlir::TypedValue<mlir::MemRefType> buffer;
};

/// before: linalg.generic ins(%x, %y) outs(%z) { yield %z + (%x - %y) * %w }
/// after:  scf.for each piece {
///           scf.for each step of the reduction loops {
///             device.vector sub f32 (%x_piece, %y_piece) into %temporary
///             device.vector fma f32 (%temporary, %w, %z_piece) into %z_piece
///         }}
void emitPieces(mlir::ImplicitLocOpBuilder &builder, const LoopNest &nest,
                const BodySchedule &schedule, Workspace &workspace);

} // namespace hilt::device
