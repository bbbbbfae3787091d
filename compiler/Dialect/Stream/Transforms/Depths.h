// The depths of FIFOs, in words.
#pragma once

#include "compiler/Dialect/Stream/Transforms/Rates.h"

namespace hilt::stream {

using Depths = llvm::DenseMap<FifoOp, int64_t>;

/// Depths with which the graph cannot deadlock, at its stages' present steps.
/// docs/compiler/streams.md has the argument.
Depths getSafeDepths(GraphOp graph, const Rates &rates);

/// A depth that lets both ends of `fifo` work at once, and hides the latency of
/// global memory.
int64_t getAmpleDepth(FifoOp fifo);

/// The scratchpad that backs `fifo` at that depth; 0 if the hardware's FIFO is
/// deep enough.
int64_t getBackingBytes(FifoOp fifo, int64_t depth);

} // namespace hilt::stream
