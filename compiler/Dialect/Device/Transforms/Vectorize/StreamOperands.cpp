#include "compiler/Dialect/Device/Transforms/Vectorize/StreamOperands.h"

#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Dialect/Device/Transforms/UniformOps.h"
#include "compiler/Dialect/Device/Transforms/Vectorize/BodyTasks.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {

static bool isTouchedOnce(const TaskList &list, unsigned number) {
  unsigned touches = 0;
  bool byDescriptor = false;
  for (const Task &task : list.tasks)
    forEachPlace<Task::Operand>(task.getPlaces(), [&](Task::Operand operand) {
      if (operand.number != number)
        return;
      ++touches;
      byDescriptor = std::holds_alternative<Task::Descriptor>(task.work);
    });
  return touches == 1 && byDescriptor;
}

static LogicalResult checkStream(linalg::LinalgOp op, OpOperand &operand) {
  Value stream = operand.get();
  if (op.getNumLoops() != 1 || op.getNumReductionLoops() != 0 ||
      !op.getMatchingIndexingMap(&operand).isIdentity())
    return op->emitOpError("can take a stream only along one parallel loop");
  if (!stream.getDefiningOp<StreamViewOp>() ||
      getSizeBound(stream, 0) == Unbounded)
    return op->emitOpError("needs a stream as a view of bounded size");
  auto isSameStream = [&](Value other) {
    auto type = dyn_cast<MemRefType>(other.getType());
    return type && type.getMemorySpace() ==
                       cast<MemRefType>(stream.getType()).getMemorySpace();
  };
  if (llvm::count_if(op->getOperands(), isSameStream) != 1)
    return op->emitOpError("can take a stream only once");
  if (!isLaneElement(getElementTypeOrSelf(stream)))
    return op->emitOpError("cannot give the vector unit a stream of ")
           << getElementTypeOrSelf(stream);
  return success();
}

static void insertBuffer(linalg::LinalgOp op, OpOperand &operand) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value stream = operand.get();
  StridedView view = StridedView::of(builder, stream);
  view.buffer = memref::AllocOp::create(
      builder,
      getScratchpadType(getSizeBound(stream, 0), getElementTypeOrSelf(stream)));
  Value buffer = view.build(builder);
  operand.set(buffer);
  if (op.isDpsInput(&operand)) {
    linalg::CopyOp::create(builder, stream, buffer);
    return;
  }
  builder.setInsertionPointAfter(op);
  linalg::CopyOp::create(builder, buffer, stream);
}

LogicalResult bufferStreamOperands(LaunchOp launch) {
  SmallVector<linalg::LinalgOp> ops;
  launch.walk([&](linalg::LinalgOp op) {
    if (llvm::any_of(op->getOperandTypes(), isStream))
      ops.push_back(op);
  });
  for (linalg::LinalgOp op : ops) {
    hoistUniformOps(op);
    TaskList list = listTasks(op);
    shortenTasks(list, op.getNumDpsInits());
    for (OpOperand &operand : op->getOpOperands()) {
      if (!isStream(operand.get().getType()))
        continue;
      if (failed(checkStream(op, operand)))
        return failure();
      if (!isTouchedOnce(list, operand.getOperandNumber()))
        insertBuffer(op, operand);
    }
  }
  return success();
}

} // namespace hilt::device
