#include "compiler/Dialect/Device/Transforms/UniformOps.h"

#include "compiler/Dialect/Utils/DeadOps.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::device {

SetVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

bool isUniform(Value value) {
  return !isa<linalg::LinalgOp>(value.getParentBlock()->getParentOp());
}

void hoistUniformOps(linalg::LinalgOp op) {
  for (OpOperand *operand : op.getDpsInputOperands())
    if (op.isScalar(operand))
      op.getMatchingBlockArgument(operand).replaceAllUsesWith(operand->get());
  Block &body = *op.getBlock();
  eraseDeadOps(body);
  for (Operation &inner : llvm::make_early_inc_range(body.without_terminator()))
    if (!isa<linalg::IndexOp>(inner) && isMemoryEffectFree(&inner) &&
        llvm::all_of(getInputs(&inner), isUniform))
      inner.moveBefore(op);
}

} // namespace hilt::device
