#include "compiler/Conversion/StreamToDevice/Replica.h"

using namespace mlir;

namespace hilt::stream {

Replica::Replica(LaunchBuilder &builder, GraphOp graph, Rates givenRates,
                 Placement placement)
    : builder(builder), rates(std::move(givenRates)), placement(placement),
      corner{{builder, 0}, {builder, 0}}, role(builder, 0),
      skippedBeats(builder, 0), sparedBeats(builder, 0) {
  const auto [copies, width, height, down] = placement;
  builder.useRectangle(llvm::divideCeilSigned(copies, down) * width,
                       down * height);
  role = builder.getX() % width * height + builder.getY() % height;
  if (copies == 1)
    return;

  const Index column = builder.getX() / width;
  const Index row = builder.getY() / height;
  const Index copy = column * down + row;
  corner = {column * width, row * height};
  if (copies % down != 0)
    role = choose(copy.isLessThan({builder, copies}), role,
                  {builder, width * height});
  const Index beats(builder, rates.getBeats());
  const Span own = Span{{builder, 0}, beats}.getPiece(
      copy, llvm::divideCeilSigned(rates.getBeats(), copies));
  skippedBeats = own.first;
  sparedBeats = beats - own.size;
}

Value Replica::runs(StageOp stage) const {
  return role.equals(stage.getNumber());
}

Replica::Position Replica::locate(StageOp stage) const {
  const auto [x, y] = placement.locate(stage.getNumber());
  return {corner.x + x, corner.y + y};
}

Span Replica::getPart(int64_t length, int64_t perBeat) const {
  return {skippedBeats * perBeat,
          Index(builder, length) - sparedBeats * perBeat};
}

Span Replica::getRows(StageOp stage) const {
  return getPart(stage.getRows(), rates.getRowsPerBeat(stage));
}

Span Replica::getElements(FifoOp fifo) const {
  return getPart(fifo.getSource().getType().getLength(),
                 rates.getElementsPerBeat(fifo));
}

} // namespace hilt::stream
