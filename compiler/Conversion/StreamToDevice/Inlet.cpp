#include "compiler/Conversion/StreamToDevice/Inlet.h"

#include "compiler/Dialect/Device/Transforms/StridedView.h"

using namespace mlir;

namespace hilt::stream {

Inlet::Inlet(StageTile &tile, FifoOp fifo)
    : tile(tile), fifo(fifo), rows(tile.stage.getRowsOf(fifo)),
      lines(tile.stage, fifo) {
  if (!passesDirectly(tile.stage, fifo))
    buffer = tile.allocate(lines.elements, getElementType(fifo));
  tile.open(fifo);
  if (ReadOp reader = fifo.getReader()) {
    const auto [first, length] = tile.replica.getElements(fifo);
    Value source = tile.viewRange(
        reader.getBuffer(), first + static_cast<int64_t>(reader.getOffset()),
        length);
    tile.transfer(fifo, source, tile.viewStream(tile.stage, fifo, length));
  }
}

void Inlet::pop(Index first, Index length) {
  Value stream = tile.viewStream(tile.stage, fifo, length);
  tile.move(stream, tile.viewRange(buffer, first, length));
}

/// Pops them into one short row, over and over.
void Inlet::drop(int64_t elements) {
  if (elements == 0)
    return;
  LaunchBuilder &builder = tile.builder;
  const int64_t row = tile.stage.getMachine().getVectorWidth();
  Value sink = tile.allocate(row, getElementType(fifo));
  for (auto [count, length] : {std::pair(elements / row, row),
                               std::pair(int64_t{1}, elements % row)}) {
    if (count * length == 0)
      continue;
    const device::StridedView target{sink,
                                     {builder, 0},
                                     {{builder, count}, {builder, length}},
                                     {{builder, 0}, {builder, 1}}};
    Value stream = device::StreamViewOp::create(
        builder, getPort(tile.stage, fifo), getElementType(fifo),
        getMixed(target.sizes));
    tile.move(stream, target.build(builder));
  }
}

void Inlet::begin() {
  drop(static_cast<int64_t>(fifo.getSkip()));
  if (rows.before != 0)
    pop({tile.builder, 0}, {tile.builder, rows.before});
}

Index Inlet::getWindowStart(const Step &step) {
  return step.number % lines.steps *
         (static_cast<int64_t>(tile.stage.getStep()) * rows.pitch);
}

void Inlet::take(const Step &step) {
  if (!buffer)
    return;
  Index length = step.rows.size * rows.pitch;
  if (rows.after != 0) {
    const Index left = tile.replica.getRows(tile.stage).size - step.rows.first;
    length = min(length, left * rows.pitch + rows.after);
  }
  pop(getWindowStart(step) + rows.before, length);
}

Window Inlet::getWindow(const Step &step, const Walk &tap) {
  if (!buffer)
    return {tile.viewStream(tile.stage, fifo, step.rows.size),
            {tile.builder, 0},
            {}};
  return {buffer, getWindowStart(step) + tap.offset, tap.strides};
}

void Inlet::slide(const Step &step) {
  if (rows.before == 0)
    return;
  LaunchBuilder &builder = tile.builder;
  builder.when((step.number % lines.steps).equals(lines.steps - 1), [&] {
    const Index kept(builder, rows.before);
    Value last =
        tile.viewRange(buffer, {builder, lines.elements - rows.before}, kept);
    linalg::CopyOp::create(builder, last,
                           tile.viewRange(buffer, {builder, 0}, kept));
  });
}

void Inlet::end() { drop(fifo.getTail()); }

} // namespace hilt::stream
