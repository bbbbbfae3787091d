// The ways to cut a group's domain over the mesh that are worth comparing.
#pragma once

#include "compiler/Conversion/StencilToDevice/Resources.h"
#include "compiler/Dialect/Halo/IR/Halo.h"

namespace hilt::halo {

/// A few for each choice of axes, whatever the size of the mesh. None if the
/// user's limits on a block make more blocks than the mesh can hold. With
/// `ring`, border tiles hold the boundary of each axis that is cut.
llvm::SmallVector<PartitionAttr>
listPartitions(const GroupUsage &usage, const Resources &resources, bool ring);

} // namespace hilt::halo
