// How a run of applies is cut into blocks that the tiles take one after
// another.
#pragma once

#include "compiler/Conversion/StencilToDevice/Reaches.h"
#include "compiler/Conversion/StencilToDevice/Resources.h"

namespace hilt::halo {

struct TilingResources : Resources {
  int64_t globalBytes;
  bool doubleBuffer;
};

class Tiling {
public:
  /// The quickest one that fits the scratchpad or, if none does, the smallest.
  static Tiling choose(llvm::ArrayRef<stencil::ApplyOp> applies,
                       const TilingResources &resources, bool strictFp);

  const GroupUsage &getUsage() const { return usage; }
  const TilingResources &getResources() const { return *resources; }
  const Reaches &getReaches() const { return reaches; }
  /// Into how many nearly equal parts each axis of the domain is cut.
  const stencil::Point &getCounts() const { return counts; }
  int64_t getNumBlocks() const { return llvm::product_of(counts); }

  /// The shape of the largest block: as it is, or grown by `reach` and cut to
  /// `box`.
  stencil::Point getBlockShape() const;
  stencil::Point getShape(const stencil::Box &reach,
                          const stencil::Box &box) const;
  /// The scratchpad that a tile needs, and whether that leaves enough for the
  /// rest.
  int64_t getBytes() const;
  bool fits() const { return getBytes() <= resources->getRoom(usage); }

  /// Rough counts of the cycles for one apply on one block, and for everything.
  double estimateApply(unsigned number) const;
  double estimateCycles() const;

private:
  /// With the best counts for that usage.
  Tiling(GroupUsage traced, const TilingResources &resources);

  llvm::SmallVector<int64_t> listCounts(unsigned axis) const;

  GroupUsage usage;
  const TilingResources *resources;
  Reaches reaches;
  stencil::Point counts;
};

} // namespace hilt::halo
