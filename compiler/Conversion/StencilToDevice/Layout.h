// How a group of applies stays in the scratchpads: who owns which points, and
// what else each tile has room for.
#pragma once

#include "compiler/Conversion/StencilToDevice/Faces.h"
#include "compiler/Conversion/StencilToDevice/Usage.h"

#include "llvm/ADT/MapVector.h"

namespace hilt::halo {

struct Layout {
  struct Block {
    Ghosts ghosts;
    bool isReadOnly;
  };

  Layout(const GroupUsage &usage, PartitionAttr partition);

  /// The bytes of the blocks and of the largest exchange's receive buffers.
  int64_t getBytes(int64_t chunks) const;
  /// The faces that serve some applies, for each field that they exchange.
  llvm::MapVector<unsigned, llvm::SmallVector<FaceShape, 4>>
  getExchanges(llvm::ArrayRef<ApplyUsage> applies) const;
  /// The most times that a halo is passed on from tile to tile.
  int64_t countHops() const;

  const GroupUsage *usage;
  PartitionAttr partition;
  /// For each field.
  llvm::SmallVector<Block> blocks;
};

} // namespace hilt::halo
