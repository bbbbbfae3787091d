// The scratchpad buffers behind the distributed fields of a launch.
#pragma once

#include "compiler/Conversion/StencilToDevice/Geometry.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"

namespace hilt::halo {

/// Fields keep their types, and are seen through casts, until nothing needs
/// them as fields any more.
class Blocks {
public:
  explicit Blocks(device::LaunchOp launch);

  /// The op that says how `field` is laid out, or null if it is not a block.
  /// An argument of a loop is laid out like its initial value.
  BlockOp lookup(mlir::Value field) const { return layouts.lookup(field); }
  /// The buffer that holds `field` on the tile that owns `cell`.
  Placement place(mlir::ImplicitLocOpBuilder &builder, mlir::Value field,
                  const TileBox &cell);
  /// Allocates the buffers, and has loops carry those instead of the fields.
  void replaceWithBuffers();

private:
  llvm::MapVector<mlir::Value, BlockOp> layouts;
  llvm::SmallVector<mlir::UnrealizedConversionCastOp> casts;
};

} // namespace hilt::halo
