#include "compiler/Dialect/Stream/Transforms/Rates.h"

#include <numeric>

using namespace mlir;

namespace hilt::stream {

/// No flow is as long, and the product of two such numbers does not overflow.
constexpr int64_t MaxRowsPerBeat = int64_t{1} << 31;

std::optional<Rates> Rates::of(GraphOp graph) {
  Rates rates;
  // The stages that FIFOs have joined so far have one leader.
  DenseMap<StageOp, StageOp> leaders;
  for (StageOp stage : graph.getOps<StageOp>()) {
    rates.rows[stage] = 1;
    leaders[stage] = stage;
  }
  for (FifoOp fifo : graph.getOps<FifoOp>()) {
    StageOp producer = fifo.getProducer();
    StageOp consumer = fifo.getConsumer();
    if (!producer || !consumer)
      continue;
    const int64_t given =
        rates.rows[producer] * producer.getRowsOf(fifo.getSource()).pitch;
    const int64_t taken = rates.rows[consumer] * consumer.getRowsOf(fifo).pitch;
    const StageOp giving = leaders[producer];
    const StageOp taking = leaders[consumer];
    if (given == 0 || (giving == taking && given != taken) ||
        std::max(given, taken) > MaxRowsPerBeat)
      return std::nullopt;
    const int64_t common = std::gcd(given, taken);
    for (auto &[stage, leader] : leaders) {
      if (leader != giving && leader != taking)
        continue;
      rates.rows[stage] *= (leader == giving ? taken : given) / common;
      leader = giving;
      if (rates.rows[stage] > MaxRowsPerBeat)
        return std::nullopt;
    }
  }
  rates.beats = MaxRowsPerBeat;
  for (auto [stage, rows] : rates.rows)
    rates.beats = std::min(rates.beats, StageOp(stage).getRows() / rows);
  return rates;
}

FailureOr<Rates> Rates::require(GraphOp graph) {
  if (std::optional<Rates> rates = of(graph))
    return std::move(*rates);
  return graph.emitOpError("has stages that cannot advance together");
}

int64_t Rates::getElementsPerBeat(FifoOp fifo) const {
  if (StageOp consumer = fifo.getConsumer())
    return getRowsPerBeat(consumer) * consumer.getRowsOf(fifo).pitch;
  StageOp producer = fifo.getProducer();
  return getRowsPerBeat(producer) * producer.getRowsOf(fifo.getSource()).pitch;
}

} // namespace hilt::stream
