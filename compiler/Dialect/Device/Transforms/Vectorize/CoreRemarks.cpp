#include "compiler/Dialect/Device/Transforms/Vectorize/CoreRemarks.h"

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {

static void remarkOnCoreOp(Operation *op, Location place) {
  InFlightDiagnostic remark = emitRemark(place);
  remark << op->getName().getStringRef() << " runs on the control core: ";
  if (op->getNumRegions() != 0) {
    remark << "the vector unit has no control flow";
    return;
  }
  if (!isMemoryEffectFree(op)) {
    remark << (isa<memref::LoadOp>(op)
                   ? "the vector unit cannot reach its table"
                   : "the vector unit checks nothing");
    return;
  }
  SetVector<Type> types(op->operand_type_begin(), op->operand_type_end());
  types.insert_range(op->getResultTypes());
  remark << "the vector unit has no such op on ";
  llvm::interleave(types, remark, " and ");
}

bool remarkOnCoreOps(ArrayRef<Operation *> ops) {
  DenseSet<Location> places;
  for (Operation *op : ops) {
    if (isa<linalg::IndexOp>(op) || selectSteps(op))
      continue;
    // The body of a named op has no place in the source.
    Location place = isa<UnknownLoc>(op->getLoc()) ? op->getParentOp()->getLoc()
                                                   : op->getLoc();
    if (places.insert(place).second)
      remarkOnCoreOp(op, place);
  }
  return !places.empty();
}

} // namespace hilt::device
