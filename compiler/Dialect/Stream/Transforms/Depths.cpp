#include "compiler/Dialect/Stream/Transforms/Depths.h"

#include "compiler/Dialect/Stream/Transforms/Buffers.h"

#include "llvm/ADT/EquivalenceClasses.h"

#include <cmath>

using namespace mlir;

namespace hilt::stream {

/// The FIFOs whose ends are joined in a second way too, in either direction.
static DenseSet<FifoOp> findCyclicFifos(GraphOp graph) {
  const auto links =
      llvm::filter_to_vector(getAll<FifoOp>(graph), [](FifoOp fifo) {
        return fifo.getProducer() && fifo.getConsumer();
      });
  DenseSet<FifoOp> cyclic;
  for (FifoOp fifo : links) {
    llvm::EquivalenceClasses<Operation *> joined;
    for (FifoOp other : links)
      if (other != fifo)
        joined.unionSets(other.getProducer(), other.getConsumer());
    if (joined.isEquivalent(fifo.getProducer(), fifo.getConsumer()))
      cyclic.insert(fifo);
  }
  return cyclic;
}

static int64_t toWords(FifoOp fifo, int64_t elements) {
  return llvm::divideCeilSigned(
      std::min(elements, fifo.getSource().getType().getLength()),
      fifo.getParentOp().getMachine().getVectorWidth());
}

// In a schedule that runs one whole step at a time, a stage has done the rows
// of t beats at time t + delay, less a part of a step. A FIFO's safe depth is
// the most that it holds in that schedule.
Depths getSafeDepths(GraphOp graph, const Rates &rates) {
  const DenseSet<FifoOp> cyclic = findCyclicFifos(graph);
  auto getRate = [&](FifoOp fifo) {
    return static_cast<double>(rates.getElementsPerBeat(fifo));
  };
  DenseMap<StageOp, double> delays;
  for (StageOp stage : graph.getOps<StageOp>()) {
    double delay = 0;
    for (FifoOp fifo : stage.getInputFifos()) {
      if (!cyclic.contains(fifo))
        continue;
      const int64_t lead =
          static_cast<int64_t>(fifo.getSkip()) + stage.getRowsOf(fifo).before +
          fifo.getProducer().countStepElements(fifo.getSource());
      delay = std::max(delay, delays.lookup(fifo.getProducer()) +
                                  static_cast<double>(lead) / getRate(fifo));
    }
    delays[stage] = delay;
  }

  Depths depths;
  for (FifoOp fifo : graph.getOps<FifoOp>()) {
    int64_t elements = 1;
    if (cyclic.contains(fifo)) {
      StageOp producer = fifo.getProducer();
      StageOp consumer = fifo.getConsumer();
      const Rows given = producer.getRowsOf(fifo.getSource());
      elements =
          std::llround((delays[consumer] - delays[producer]) * getRate(fifo)) +
          consumer.countStepElements(fifo) + given.before + given.after +
          fifo.getTail();
    }
    depths[fifo] = toWords(fifo, elements);
  }
  return depths;
}

int64_t getAmpleDepth(FifoOp fifo) {
  // The way to global memory and back, beyond its own latency.
  constexpr int64_t NetworkCycles = 32;
  // What a tile sends while a credit returns from its neighbour.
  constexpr int64_t CreditWords = 16;
  const MachineAttr machine = fifo.getParentOp().getMachine();
  int64_t elements = 0;
  if (StageOp producer = fifo.getProducer();
      producer && !passesDirectly(producer, fifo.getSource()))
    elements = producer.countStepElements(fifo.getSource());
  if (StageOp consumer = fifo.getConsumer();
      consumer && !passesDirectly(consumer, fifo))
    elements = std::max(elements, consumer.countStepElements(fifo));

  int64_t bytes = 0;
  if (fifo.getReader())
    bytes =
        machine.getBurstBytes() +
        (machine.getGlobalLatency() + NetworkCycles) * machine.getLinkBytes();
  else if (fifo.getWriter())
    bytes = 2 * machine.getBurstBytes();
  else
    bytes = CreditWords * fifo.getWordBytes();
  return toWords(fifo, std::max(elements, bytes / getElementBytes(fifo)));
}

int64_t getBackingBytes(FifoOp fifo, int64_t depth) {
  constexpr uint64_t LeastRingBytes = 8;
  if (depth <= fifo.getParentOp().getMachine().getFifoDepth())
    return 0;
  return static_cast<int64_t>(std::max(
      llvm::PowerOf2Ceil(depth * fifo.getWordBytes()), LeastRingBytes));
}

} // namespace hilt::stream
