#include "compiler/Analysis/Variance.h"

#include "compiler/Analysis/Views.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/FieldAliases.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt {

/// The values from which `op` computes: not those that only say where to write.
static SetVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs;
  if (auto apply = dyn_cast<stencil::ApplyOp>(op)) {
    inputs.insert_range(apply.getArgs());
  } else if (auto store = dyn_cast<stencil::StoreOp>(op)) {
    inputs.insert(store.getTemp());
  } else {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    for (OpOperand &operand : op->getOpOperands())
      if (!structured || structured.payloadUsesValueFromOperand(&operand))
        inputs.insert(operand.get());
    getUsedValuesDefinedAbove(op->getRegions(), inputs);
  }
  return inputs;
}

Variance::Variance(func::FuncOp entry) {
  data.insert_range(entry.getArguments());
  entry.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    // Anything may be written to a new buffer.
    if (!isa<memref::AllocOp, memref::AllocaOp, stencil::AllocOp>(op) &&
        llvm::none_of(getInputs(op),
                      [&](Value input) { return isData(input); }))
      return;
    data.insert_range(op->getResults());
    if (auto loop = dyn_cast<scf::ForOp>(op))
      data.insert_range(loop.getRegionIterArgs());
  });
}

bool Variance::isHoistable(Operation *op) {
  for (auto loop = op->getParentOfType<scf::ForOp>(); loop;
       loop = loop->getParentOfType<scf::ForOp>())
    if (!varies(op, loop))
      return true;
  return false;
}

bool Variance::varies(Operation *op, scf::ForOp loop) {
  // An op that is met again while it is being decided feeds on itself.
  if (auto [known, isNew] = variesInLoop.try_emplace({op, loop}, true); !isNew)
    return known->second;
  const bool result = llvm::any_of(
      getInputs(op), [&](Value input) { return varies(input, loop); });
  variesInLoop[{op, loop}] = result;
  return result;
}

bool Variance::varies(Value value, scf::ForOp loop) {
  if (!loop.isDefinedOutsideOfLoop(value))
    if (Operation *op = value.getDefiningOp(); !op || varies(op, loop))
      return true;
  return isBuffer(value.getType()) &&
         llvm::any_of(*loop.getBody(), [&](Operation &op) {
           return stencil::mayWrite(&op, value) && varies(&op, loop);
         });
}

} // namespace hilt
