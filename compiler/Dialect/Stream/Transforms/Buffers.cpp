#include "compiler/Dialect/Stream/Transforms/Buffers.h"

#include "compiler/Dialect/Stream/Transforms/Product.h"
#include "compiler/Target/RegisterMap.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::stream {

/// Keeps the analyses of a graph quick.
constexpr int64_t MaxStages = 32;

bool isStaged(FifoOp fifo) {
  return fifo.getProducer() && fifo.getProducer().getStaged() &&
         fifo.getConsumer();
}

bool passesDirectly(StageOp stage, Value flow) {
  const Rows rows = stage.getRowsOf(flow);
  if (stage.getSizes().size() != 1 || stage.reducesRows() || rows.pitch != 1)
    return false;
  if (flow.getDefiningOp() != stage)
    return rows.before == 0;
  if (!flow.hasOneUse())
    return false;
  // The core queues a strided writer's runs, which it could not while a body
  // of many descriptors waited for them.
  auto fifo = cast<FifoOp>(*flow.user_begin());
  return fifo.getWriter() ? fifo.getWriter().isContiguous() : !isStaged(fifo);
}

LineBuffer::LineBuffer(StageOp stage, FifoOp fifo) {
  const Rows rows = stage.getRowsOf(fifo);
  const int64_t advance = stage.countStepElements(fifo);
  // The move must not overlap itself.
  steps = std::max<int64_t>(llvm::divideCeilSigned(rows.before, advance), 1);
  elements = rows.before + steps * advance;
}

int64_t countBufferedElements(StageOp stage, Value output) {
  return stage.reducesRows() ? stage.getRowsOf(output).after
                             : stage.countStepElements(output);
}

/// A flow that passes directly counts too, since its body may yet need a
/// buffer for it.
static int64_t countBytes(StageOp stage, const Depths &depths) {
  int64_t bytes = stage.getCrossbars() ? Product(stage).countBytes() : 0;
  for (auto [buffer, range] : stage.getLoadedRanges())
    bytes += range.getLength() * getElementBytes(buffer);
  for (FifoOp fifo : stage.getInputFifos())
    bytes += LineBuffer(stage, fifo).elements * getElementBytes(fifo) +
             getBackingBytes(fifo, depths.at(fifo));
  for (Value output : stage.getOutputs())
    bytes += countBufferedElements(stage, output) * getElementBytes(output) *
             (stage.getStaged() ? 2 : 1);
  for (FifoOp fifo : stage.getOutputFifos())
    if (fifo.getWriter())
      bytes += getBackingBytes(fifo, depths.at(fifo));
  return bytes;
}

SmallVector<StageOp> findOverfullStages(GraphOp graph, const Depths &depths) {
  // The temporaries of the bodies get the rest.
  const int64_t available = graph.getMachine().getScratchpadBytes() / 4 * 3;
  return llvm::filter_to_vector(getAll<StageOp>(graph), [&](StageOp stage) {
    return countBytes(stage, depths) > available;
  });
}

Depths getAmpleDepths(GraphOp graph, Depths safe) {
  for (auto &[fifo, depth] : safe)
    depth = std::max(
        {depth, graph.getMachine().getFifoDepth(), getAmpleDepth(fifo)});
  return safe;
}

std::optional<std::string> findObstacle(GraphOp graph) {
  const MachineAttr machine = graph.getMachine();
  const SmallVector<StageOp> stages = getAll<StageOp>(graph);
  if (std::ssize(stages) > machine.getColumns() * machine.getRows())
    return "the mesh has no tile left";
  if (std::ssize(stages) > MaxStages)
    return llvm::formatv("a graph has at most {0} stages", MaxStages);
  for (StageOp stage : stages) {
    static_assert(regmap::NumStreams <= regmap::NumDmaChannels);
    if (stage.getInputFifos().size() + stage.getOutputFifos().size() >
        regmap::NumStreams)
      return llvm::formatv("'{0}' would need more than a tile's {1} FIFOs",
                           stage.getLabel(), regmap::NumStreams);
    if (stage.getCrossbars() && Product(stage).replicas == 0)
      return "its weights do not fit the crossbars of one tile";
  }
  const std::optional<Rates> rates = Rates::of(graph);
  if (!rates)
    return "paths that join would advance at different rates";
  SmallVector<StageOp> overfull =
      findOverfullStages(graph, getSafeDepths(graph, *rates));
  if (!overfull.empty())
    return llvm::formatv("the buffers and FIFOs of '{0}' would not fit the "
                         "scratchpad",
                         overfull.front().getLabel());
  return std::nullopt;
}

} // namespace hilt::stream
