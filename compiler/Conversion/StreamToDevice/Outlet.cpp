#include "compiler/Conversion/StreamToDevice/Outlet.h"

#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::stream {

Outlet::Outlet(StageTile &tile, OpResult result)
    : tile(tile), walk(tile.stage.getOutputWalk(result.getResultNumber())),
      rows(tile.stage.getRowsOf(result)),
      slotElements(countBufferedElements(tile.stage, result)) {
  for (FifoOp fifo : tile.stage.getOutputFifos())
    if (fifo.getSource() == result)
      (isStaged(fifo) ? staged : pushed).push_back(fifo);
  if (!passesDirectly(tile.stage, result))
    buffer = tile.allocate(slotElements * (staged.empty() ? 1 : 2),
                           getElementType(result));

  for (FifoOp fifo : pushed) {
    const auto [first, length] = tile.replica.getElements(fifo);
    WriteOp writer = fifo.getWriter();
    if (!writer) {
      tile.openEgress(fifo);
      send(fifo, tile.viewStream(tile.stage, fifo, length), length);
      continue;
    }
    tile.open(fifo);
    if (writer.isContiguous()) {
      Value target = tile.viewRange(
          writer.getBuffer(), first + writer.getLayout().getOffset(), length);
      tile.transfer(fifo, tile.viewStream(tile.stage, fifo, length), target);
    }
  }
}

void Outlet::send(FifoOp fifo, Value source, Index length) {
  const auto [x, y] = tile.replica.locate(fifo.getConsumer());
  const SmallVector<Value> place = getValues({x, y});
  Value peer = device::TilesOp::create(tile.builder, place[0], place[1]);
  device::CopyOp::create(tile.builder, source,
                         tile.viewStream(fifo.getConsumer(), fifo, length),
                         getPort(tile.stage, fifo), peer);
}

void Outlet::pad(int64_t elements) {
  if (elements == 0)
    return;
  for (FifoOp fifo : pushed)
    linalg::FillOp::create(
        tile.builder, tile.stage.getPadding(),
        tile.viewStream(tile.stage, fifo, {tile.builder, elements}));
}

void Outlet::begin() {
  // The body never writes the padding within rows, so that stays in place.
  if (Value padding = tile.stage.getPadding(); padding && buffer)
    linalg::FillOp::create(tile.builder, padding, buffer);
  pad(rows.before);
}

Index Outlet::getSlot(const Step &step) {
  return step.number % (staged.empty() ? 1 : 2) * slotElements;
}

Window Outlet::getWindow(const Step &step) {
  if (!buffer)
    return {tile.viewStream(tile.stage, pushed.front(), step.rows.size),
            {tile.builder, 0},
            {}};
  return {buffer, getSlot(step) + (walk.offset - rows.before), walk.strides};
}

void Outlet::scatter(FifoOp fifo, const Step &step) {
  LaunchBuilder &builder = tile.builder;
  WriteOp writer = fifo.getWriter();
  device::StridedView target{
      writer.getBuffer(), {builder, writer.getLayout().getOffset()}, {}, {}};
  for (auto [size, stride] :
       llvm::zip_equal(writer.getSizes(), writer.getLayout().getStrides())) {
    target.sizes.emplace_back(builder, size);
    target.strides.emplace_back(builder, stride);
  }
  if (!tile.stage.reducesRows()) {
    const Index row = tile.replica.getRows(tile.stage).first + step.rows.first;
    target.offset = target.offset + row * target.strides.front();
    target.sizes.front() = step.rows.size;
  }
  Value stream = device::StreamViewOp::create(
      builder, getPort(tile.stage, fifo), getElementType(fifo),
      getMixed(target.sizes));
  tile.transfer(fifo, stream, target.build(builder));
}

void Outlet::put(const Step &step) {
  if (!buffer)
    return;
  const Index length = tile.stage.reducesRows()
                           ? Index(tile.builder, slotElements)
                           : step.rows.size * rows.pitch;
  for (FifoOp fifo : pushed) {
    Value source = tile.viewRange(buffer, getSlot(step), length);
    tile.move(source, tile.viewStream(tile.stage, fifo, length));
    if (WriteOp writer = fifo.getWriter(); writer && !writer.isContiguous())
      scatter(fifo, step);
  }
}

UnitSet Outlet::getForwardingChannels() {
  UnitSet channels;
  for (FifoOp fifo : staged)
    channels = channels | UnitSet::channel(getPort(tile.stage, fifo));
  return channels;
}

void Outlet::forward(const Step &step) {
  const Index length = step.rows.size * rows.pitch;
  for (FifoOp fifo : staged)
    send(fifo, tile.viewRange(buffer, getSlot(step), length), length);
}

void Outlet::end() { pad(tile.stage.reducesRows() ? 0 : rows.after); }

} // namespace hilt::stream
