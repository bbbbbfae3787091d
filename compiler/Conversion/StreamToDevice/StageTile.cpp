#include "compiler/Conversion/StreamToDevice/StageTile.h"

#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Dialect/Stream/Transforms/Depths.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::stream {

Value Window::view(LaunchBuilder &builder, ArrayRef<Span> box,
                   ArrayRef<unsigned> loops) const {
  if (!device::isScratchpad(value.getType()))
    return value;
  device::StridedView parts{value, offset, {}, {}};
  for (const unsigned loop : loops) {
    parts.offset = parts.offset + box[loop].first * strides[loop];
    parts.sizes.push_back(box[loop].size);
    parts.strides.emplace_back(builder, strides[loop]);
  }
  return parts.build(builder);
}

unsigned getPort(StageOp stage, FifoOp fifo) {
  SmallVector<FifoOp> fifos = stage.getInputFifos();
  llvm::append_range(fifos, stage.getOutputFifos());
  return llvm::find(fifos, fifo) - fifos.begin();
}

static int64_t getDepth(FifoOp fifo) { return fifo.getDepthAttr().getInt(); }

Value StageTile::allocate(int64_t elements, Type element) {
  return buffers.emplace_back(
      offload::allocateScratchpad(builder, elements, element));
}

void StageTile::open(FifoOp fifo) {
  StageOp sender = fifo.getProducer() ? fifo.getProducer() : stage;
  const auto [x, y] = replica.locate(sender);
  // The vector unit needs no credits.
  const Index bytes =
      fifo.getWriter() ? Index(builder, 0)
                       : replica.getElements(fifo).size * getElementBytes(fifo);
  Value backing;
  if (const int64_t ring = getBackingBytes(fifo, getDepth(fifo)))
    backing = allocate(ring, builder.getI8Type());
  const SmallVector<Value> operands =
      getValues({{builder, getDepth(fifo) * fifo.getWordBytes()}, bytes, x, y});
  auto op = device::StreamOpenOp::create(
      builder, getPort(stage, fifo), operands[0], operands[1], operands[2],
      operands[3], getPort(sender, fifo), backing);
  if (const unsigned tag = tags.lookup(fifo.getLabel().value_or("")))
    op.setTag(tag);
}

void StageTile::openEgress(FifoOp fifo) {
  const int64_t words =
      std::min(getDepth(fifo), stage.getMachine().getFifoDepth());
  const Index capacity(builder, words * fifo.getWordBytes());
  Value zero = Index(builder, 0).getValue();
  device::StreamOpenOp::create(builder, getPort(stage, fifo),
                               capacity.getValue(), /*bytes=*/zero, /*x=*/zero,
                               /*y=*/zero, /*channel=*/0U);
}

Value StageTile::viewStream(StageOp end, FifoOp fifo, Index length) {
  return device::StreamViewOp::create(builder, getPort(end, fifo),
                                      getElementType(fifo), getMixed(length));
}

Value StageTile::viewRange(Value buffer, Index first, Index length) {
  return device::StridedView{buffer, first, {length}, {{builder, 1}}}.build(
      builder);
}

void StageTile::move(Value source, Value target) {
  device::VectorOp::create(builder, device::VectorKind::Move,
                           device::getLaneType(getElementType(source))
                               .value_or(device::LaneType::I32),
                           source, target, stage.getMachine().getVectorWidth(),
                           /*relation=*/nullptr);
}

void StageTile::transfer(FifoOp fifo, Value source, Value target) {
  // With a longer burst, the DMA could wait for the vector unit to make room or
  // bring data while that waits, for a whole word, the other way round.
  const int64_t most =
      (getDepth(fifo) - 1) * fifo.getWordBytes() + getElementBytes(fifo);
  const int64_t wanted = stage.getMachine().getBurstBytes();
  const bool fits = wanted <= most - getElementBytes(fifo) + 1;
  device::CopyOp::create(builder, source, target, getPort(stage, fifo))
      .setBurst(fits ? wanted : most);
}

void StageTile::finish() {
  UnitSet units = UnitSet::vector();
  for (const unsigned channel : llvm::seq(regmap::NumDmaChannels))
    units = units | UnitSet::channel(channel);
  builder.fence(units);
  for (Value buffer : buffers)
    memref::DeallocOp::create(builder, buffer);
}

} // namespace hilt::stream
