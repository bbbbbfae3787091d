// How long a graph takes, well enough to choose among its placements.
#pragma once

#include "compiler/Dialect/Stream/Transforms/Placement.h"
#include "compiler/Dialect/Stream/Transforms/Rates.h"

namespace hilt::stream {

/// From the cycles of the busiest vector unit, of the busiest DMA or link, and
/// of global memory. The greatest counts most, but the others delay it too.
double estimateCycles(GraphOp graph, const Rates &rates,
                      const Placement &placement);

} // namespace hilt::stream
