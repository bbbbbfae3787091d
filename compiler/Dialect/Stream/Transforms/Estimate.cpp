#include "compiler/Dialect/Stream/Transforms/Estimate.h"

#include "compiler/Dialect/Stream/Transforms/Product.h"

#include <cmath>

using namespace mlir;

namespace hilt::stream {
namespace {

/// Sums the bytes that pass each DMA and each link of the mesh.
class Traffic {
public:
  using Tile = Placement::Tile;

  void send(Tile from, Tile to, int64_t bytes) {
    add(from, from, bytes);
    route(from, to, bytes);
  }

  void read(Tile tile, int64_t bytes) {
    route(getMemory(tile), tile, bytes);
    serve(tile, bytes);
  }

  void write(Tile tile, int64_t bytes) {
    send(tile, getMemory(tile), bytes);
    serve(tile, bytes);
  }

  double estimateCycles(MachineAttr machine) const {
    return std::hypot(busiest / machine.getLinkBytes(),
                      global / machine.getGlobalBytes());
  }

private:
  static Tile getMemory(Tile tile) { return {-1, tile.y}; }

  /// A row's reads and writes are served in one order.
  void serve(Tile tile, int64_t bytes) {
    add(getMemory(tile), getMemory(tile), bytes);
    global += bytes;
  }

  void route(Tile from, Tile to, int64_t bytes) {
    for (int64_t Tile::*axis : {&Tile::x, &Tile::y})
      while (from.*axis != to.*axis) {
        const Tile last = from;
        from.*axis += from.*axis < to.*axis ? 1 : -1;
        add(last, from, bytes);
      }
  }

  void add(Tile from, Tile to, int64_t bytes) {
    busiest = std::max(busiest, loads[{from.x, from.y, to.x, to.y}] += bytes);
  }

  /// By the two ends of a link. What a place itself moves has it as both.
  DenseMap<std::tuple<int64_t, int64_t, int64_t, int64_t>, int64_t> loads;
  int64_t busiest = 0;
  int64_t global = 0;
};

} // namespace

/// Of the vector unit. A product's part there is to unfold its inputs.
static double estimateRowCycles(StageOp stage) {
  int64_t points = llvm::product_of(stage.getSizes().drop_front());
  points = stage.getCrossbars()
               ? points / Product(stage).columns
               : points * std::ssize(stage.getBody()->getOperations());
  const size_t fifos =
      stage.getInputFifos().size() + stage.getOutputFifos().size();
  points += static_cast<int64_t>(fifos) * stage.getWidestPitch();
  return static_cast<double>(points) /
         static_cast<double>(stage.getMachine().getVectorWidth());
}

double estimateCycles(GraphOp graph, const Rates &rates,
                      const Placement &placement) {
  const int64_t spared = rates.getSparedBeats(placement.copies);
  Traffic traffic;
  auto forEachCopy = [&](StageOp stage, auto add, int64_t bytes) {
    const int64_t number = stage.getNumber();
    for (const int64_t copy : llvm::seq(placement.copies))
      (traffic.*add)(placement.locate(number, copy), bytes);
  };
  for (FifoOp fifo : graph.getOps<FifoOp>()) {
    const int64_t bytes = (fifo.getSource().getType().getLength() -
                           spared * rates.getElementsPerBeat(fifo)) *
                          getElementBytes(fifo);
    if (fifo.getReader()) {
      forEachCopy(fifo.getConsumer(), &Traffic::read, bytes);
    } else if (fifo.getWriter()) {
      forEachCopy(fifo.getProducer(), &Traffic::write, bytes);
    } else {
      const int64_t from = fifo.getProducer().getNumber();
      const int64_t to = fifo.getConsumer().getNumber();
      for (const int64_t copy : llvm::seq(placement.copies))
        traffic.send(placement.locate(from, copy), placement.locate(to, copy),
                     bytes);
    }
  }

  double computing = 0;
  for (StageOp stage : graph.getOps<StageOp>()) {
    for (auto [buffer, range] : stage.getLoadedRanges())
      forEachCopy(stage, &Traffic::read,
                  range.getLength() * getElementBytes(buffer));
    const int64_t rows = rates.countRows(stage, placement.copies);
    computing = std::max(computing,
                         static_cast<double>(rows) * estimateRowCycles(stage));
  }
  return std::hypot(computing, traffic.estimateCycles(graph.getMachine()));
}

} // namespace hilt::stream
