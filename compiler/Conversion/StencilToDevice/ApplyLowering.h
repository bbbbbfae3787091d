// Turns an apply on blocks into exchanges and the work of one tile.
#pragma once

#include "compiler/Conversion/StencilToDevice/Blocks.h"

namespace hilt::halo {

class ApplyLowering {
public:
  ApplyLowering(Blocks &blocks, unsigned chunks, bool strictFp)
      : blocks(blocks), chunks(chunks), strictFp(strictFp) {}

  /// Builds the replacement before `apply`. Applies must come in the order of
  /// the program, and stay in place until they have been lowered.
  mlir::LogicalResult lower(stencil::ApplyOp apply);

private:
  Blocks &blocks;
  unsigned chunks;
  bool strictFp;
  /// The fields whose ghosts an earlier exchange has filled for an apply.
  llvm::DenseSet<std::pair<mlir::Operation *, mlir::Value>> served;
};

} // namespace hilt::halo
