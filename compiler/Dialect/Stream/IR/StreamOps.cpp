#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stream/IR/Stream.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler/Dialect/Stream/IR/StreamOps.cpp.inc"

namespace hilt::stream {

static int64_t getLength(Value flow) {
  return cast<FlowType>(flow.getType()).getLength();
}

//===----------------------------------------------------------------------===//
// Graphs
//===----------------------------------------------------------------------===//

LogicalResult GraphOp::verifyRegions() {
  for (Operation &op : getOps()) {
    if (!isa<ReadOp, WriteOp, FifoOp, StageOp>(op))
      return op.emitOpError("cannot be a member of a graph");
    if (isa<FifoOp>(op))
      continue;
    for (Value operand : op.getOperands())
      if (isa<FlowType>(operand.getType()) && !operand.getDefiningOp<FifoOp>())
        return op.emitOpError("expects each flow to come through a FIFO");
    if (llvm::any_of(op.getResults(), [](Value v) { return v.use_empty(); }))
      return op.emitOpError("has a result that no FIFO takes");
  }
  return getOps<StageOp>().empty() ? emitOpError("expects a stage") : success();
}

//===----------------------------------------------------------------------===//
// Readers and writers
//===----------------------------------------------------------------------===//

static LogicalResult verifyBuffer(Operation *op, Value buffer, Value flow) {
  if (!device::isGlobal(buffer.getType()) ||
      getElementType(buffer) != getElementType(flow))
    return op->emitOpError("expects global memory of ")
           << getElementType(flow) << ", got " << buffer.getType();
  return success();
}

FifoOp ReadOp::getFifo() { return cast<FifoOp>(*getResult().user_begin()); }

LogicalResult ReadOp::verify() {
  auto fifo = getResult().hasOneUse()
                  ? dyn_cast<FifoOp>(*getResult().user_begin())
                  : nullptr;
  if (!fifo || fifo.getType() != getType())
    return emitOpError("expects one FIFO, which takes all of it");
  return verifyBuffer(*this, getBuffer(), getResult());
}

bool WriteOp::isContiguous() {
  return getLayout().getStrides() == ArrayRef<int64_t>{1};
}

FifoOp WriteOp::getFifo() { return getFlow().getDefiningOp<FifoOp>(); }

LogicalResult WriteOp::verify() {
  FifoOp fifo = getFifo();
  StageOp stage = fifo ? fifo.getProducer() : nullptr;
  if (!stage || fifo.getType() != fifo.getSource().getType())
    return emitOpError("expects all of a stage's result");
  if (getLayout().getStrides().size() != getSizes().size() ||
      llvm::product_of(getSizes()) != getLength(getFlow()))
    return emitOpError("expects a view of ")
           << getLength(getFlow()) << " elements, with a stride for each size";
  if (!isContiguous() && !stage.reducesRows() &&
      getSizes().front() != stage.getRows())
    return emitOpError("expects a view of ") << stage.getRows() << " rows";
  return verifyBuffer(*this, getBuffer(), getFlow());
}

//===----------------------------------------------------------------------===//
// FIFOs
//===----------------------------------------------------------------------===//

StageOp FifoOp::getProducer() { return getSource().getDefiningOp<StageOp>(); }
ReadOp FifoOp::getReader() { return getSource().getDefiningOp<ReadOp>(); }

StageOp FifoOp::getConsumer() {
  return dyn_cast<StageOp>(*getResult().user_begin());
}

WriteOp FifoOp::getWriter() {
  return dyn_cast<WriteOp>(*getResult().user_begin());
}

int64_t FifoOp::getTail() {
  return getLength(getSource()) - static_cast<int64_t>(getSkip()) -
         getLength(getResult());
}

int64_t FifoOp::getWordBytes() {
  return getParentOp().getMachine().getVectorWidth() *
         getElementBytes(getResult());
}

LogicalResult FifoOp::verify() {
  if (!getProducer() && !getReader())
    return emitOpError("expects the result of a stage or a reader");
  if (getResult().use_empty() || !llvm::all_equal(getResult().getUsers()))
    return emitOpError("expects one consumer");
  if (getElementType(getSource()) != getElementType(getResult()) ||
      getTail() < 0)
    return emitOpError("expects its result to be a part of ")
           << getSource().getType();
  return success();
}

//===----------------------------------------------------------------------===//
// Stages
//===----------------------------------------------------------------------===//

MachineAttr StageOp::getMachine() { return getParentOp().getMachine(); }

Walk StageOp::getInputWalk(unsigned input) {
  return getWalk(cast<StridedLayoutAttr>(getLayouts()[input]));
}

Walk StageOp::getOutputWalk(unsigned output) {
  return getInputWalk(getInputs().size() + output);
}

SmallVector<FifoOp> StageOp::getInputFifos() {
  SetVector<FifoOp, SmallVector<FifoOp>> fifos;
  for (Value input : getInputs())
    if (auto fifo = input.getDefiningOp<FifoOp>())
      fifos.insert(fifo);
  return fifos.takeVector();
}

SmallVector<FifoOp> StageOp::getOutputFifos() {
  SmallVector<FifoOp> fifos;
  // The order of a value's uses depends on its history.
  for (Value output : getOutputs())
    for (FifoOp fifo : getParentOp().getOps<FifoOp>())
      if (fifo.getSource() == output)
        fifos.push_back(fifo);
  return fifos;
}

llvm::MapVector<Value, Interval> StageOp::getLoadedRanges() {
  llvm::MapVector<Value, Interval> ranges;
  for (auto [number, input] : llvm::enumerate(getInputs()))
    if (isa<MemRefType>(input.getType())) {
      const Interval own = getInputWalk(number).getRange(getSizes());
      Interval &all = ranges.try_emplace(input, own).first->second;
      all = all.hull(own);
    }
  return ranges;
}

Rows StageOp::getRowsOf(Value flow) {
  Rows rows;
  if (flow.getDefiningOp() == *this) {
    const Walk walk = getOutputWalk(cast<OpResult>(flow).getResultNumber());
    rows.pitch = walk.getPitch();
    if (rows.pitch != 0)
      rows.before = walk.offset - walk.offset % rows.pitch;
  } else {
    for (auto [number, input] : llvm::enumerate(getInputs()))
      if (input == flow) {
        const Walk tap = getInputWalk(number);
        rows.pitch = tap.getPitch();
        rows.before =
            std::max(rows.before, tap.getFirstRow(getSizes()).end - rows.pitch);
      }
  }
  rows.after = getLength(flow) - rows.before - getRows() * rows.pitch;
  return rows;
}

int64_t StageOp::countStepElements(Value flow) {
  return static_cast<int64_t>(getStep()) * getRowsOf(flow).pitch;
}

bool StageOp::givesMoreThanRows() {
  return llvm::any_of(getOutputs(), [&](Value output) {
    const Rows rows = getRowsOf(output);
    return rows.before + rows.after != 0;
  });
}

int64_t StageOp::getWidestPitch() {
  int64_t pitch = 1;
  for (FifoOp fifo : getInputFifos())
    pitch = std::max(pitch, getRowsOf(fifo).pitch);
  for (Value output : getOutputs())
    pitch = std::max(pitch, getRowsOf(output).pitch);
  return pitch;
}

int64_t StageOp::getNumber() {
  auto stages = getParentOp().getOps<StageOp>();
  return std::distance(stages.begin(), llvm::find(stages, *this));
}

void StageOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &input : getInputsMutable())
    if (isa<MemRefType>(input.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &input);
}

static LogicalResult verifyTaps(StageOp stage, FifoOp fifo) {
  const int64_t pitch = stage.getRowsOf(fifo).pitch;
  std::optional<Interval> hull;
  for (auto [number, input] : llvm::enumerate(stage.getInputs())) {
    if (input != fifo)
      continue;
    const Walk tap = stage.getInputWalk(number);
    if (tap.getPitch() != pitch || pitch < 1)
      return stage.emitOpError("expects the taps of a FIFO to advance "
                               "together, with each row");
    const Interval range = tap.getRange(stage.getSizes());
    hull = range.hull(hull.value_or(range));
  }
  if (hull != Interval{0, getLength(fifo)})
    return stage.emitOpError("expects taps that span all of ")
           << fifo.getType();
  return success();
}

static LogicalResult verifyOutput(StageOp stage, OpResult output) {
  const Walk walk = stage.getOutputWalk(output.getResultNumber());
  for (auto [loop, stride] : llvm::enumerate(walk.strides))
    if (stride < 0 || (stride == 0) != stage.isReduction(loop))
      return stage.emitOpError("expects a result to advance along just the "
                               "loops that do not reduce");
  const Rows rows = stage.getRowsOf(output);
  const int64_t room = stage.reducesRows() ? rows.after : rows.pitch;
  if (walk.offset < 0 || rows.after < 0 ||
      walk.getFirstRow(stage.getSizes()).end > rows.before + room)
    return stage.emitOpError("expects rows that follow each other within ")
           << output.getType();
  if (walk.countPoints(stage.getSizes()) != getLength(output) &&
      (stage.reducesRows() || !stage.getPadding() ||
       stage.getPadding().getType() != getElementType(output)))
    return stage.emitOpError("leaves elements of a result unwritten");
  return success();
}

static LogicalResult verifyBody(StageOp stage) {
  Block &body = *stage.getBody();
  auto inputs = llvm::map_to_vector(stage.getInputs(), getElementType);
  auto outputs = llvm::map_to_vector(stage.getOutputs(), getElementType);
  if (!llvm::equal(body.getArgumentTypes(), inputs) || body.empty() ||
      !isa<YieldOp>(body.back()) ||
      !llvm::equal(body.back().getOperandTypes(), outputs))
    return stage.emitOpError("expects a body from (")
           << inputs << ") to (" << outputs << ")";
  if (!stage.getReduces().empty() &&
      ArrayRef(inputs).take_back(outputs.size()) != ArrayRef(outputs))
    return stage.emitOpError("expects an input for each result to start from");
  if (stage.getCrossbars() &&
      (inputs.size() != 3 || stage.getReduces().empty() ||
       stage.reducesRows() || !isa<MemRefType>(stage.getInputs()[1].getType())))
    return stage.emitOpError("expects a product with weights in a memref");
  return success();
}

LogicalResult StageOp::verify() {
  auto hasAllLoops = [&](Attribute layout) {
    return cast<StridedLayoutAttr>(layout).getStrides().size() ==
           getSizes().size();
  };
  if (getOutputs().empty() ||
      getLayouts().size() != getInputs().size() + getOutputs().size() ||
      !llvm::all_of(getLayouts(), hasAllLoops))
    return emitOpError("expects a result, and for each input and result a "
                       "layout with a stride for each loop");
  for (FifoOp fifo : getInputFifos())
    if (failed(verifyTaps(*this, fifo)))
      return failure();
  for (OpResult output : getOutputs())
    if (failed(verifyOutput(*this, output)))
      return failure();
  return verifyBody(*this);
}

LogicalResult IndexOp::verify() {
  auto stage = (*this)->getParentOfType<StageOp>();
  if (!stage || getLoop() >= stage.getSizes().size())
    return emitOpError("expects a loop of a stage around it");
  return success();
}

} // namespace hilt::stream
