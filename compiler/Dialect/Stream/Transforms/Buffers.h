// What a stage needs of its tile, and whether a graph fits its machine.
#pragma once

#include "compiler/Dialect/Stream/Transforms/Depths.h"

namespace hilt::stream {

/// Whether the body pops or pushes `flow` itself, with no buffer between.
bool passesDirectly(StageOp stage, mlir::Value flow);

/// Whether the DMA sends `fifo` its elements from the producer's buffer.
bool isStaged(FifoOp fifo);

/// The buffer of an input. The window of a step slides through it, and after
/// `steps` of them the elements that are still needed move back to its start.
struct LineBuffer {
  LineBuffer(StageOp stage, FifoOp fifo);

  int64_t steps;
  int64_t elements;
};

/// The elements of one buffer for a result. A staged op has two.
int64_t countBufferedElements(StageOp stage, mlir::Value output);

/// The stages whose buffers do not fit their tiles. Each FIFO lies on the tile
/// of its consumer, or else on that of its producer.
llvm::SmallVector<StageOp> findOverfullStages(GraphOp graph,
                                              const Depths &depths);

/// The safe depths, each raised to the hardware's, and to an ample one.
Depths getAmpleDepths(GraphOp graph, Depths safe);

/// Why the graph cannot run on its machine, at its stages' present steps.
std::optional<std::string> findObstacle(GraphOp graph);

} // namespace hilt::stream
