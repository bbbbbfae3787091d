#include "compiler/Conversion/LinalgToDevice/Epilogue.h"

#include "compiler/Conversion/Utils/Slices.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::offload {

/// Whether `op` is elementwise, with one result, and can run on a scratchpad.
static bool isPlainElementwise(linalg::LinalgOp op) {
  auto isStageable = [&](OpOperand &operand) {
    Type type = operand.get().getType();
    return op.isScalar(&operand) ||
           (device::isGlobal(type) && isStrided(getAccess(op, &operand)) &&
            getElementTypeOrSelf(type).isIntOrFloat());
  };
  return op.getNumReductionLoops() == 0 && op.getNumDpsInits() == 1 &&
         !op.hasIndexSemantics() &&
         llvm::all_of(op->getOpOperands(), isStageable) &&
         op.getMatchingIndexingMap(op.getDpsInitOperand(0)).isPermutation() &&
         llvm::all_of(op.getBlock()->without_terminator(),
                      [](Operation &inner) {
                        return inner.getNumRegions() == 0 &&
                               device::canComputePointwise(&inner);
                      });
}

/// Whether nothing can read `buffer` once `op` is done.
static bool diesAt(Value buffer, Operation *op) {
  auto allocation = buffer.getDefiningOp<memref::AllocOp>();
  return allocation && allocation->getBlock() == op->getBlock() &&
         llvm::all_of(buffer.getUsers(), [&](Operation *user) {
           return isa<linalg::LinalgOp, memref::DimOp>(user) &&
                  !op->isBeforeInBlock(
                      op->getBlock()->findAncestorOpInBlock(*user));
         });
}

/// Whether the body reads elements of `operand` that are not sums.
static bool isLoaded(linalg::LinalgOp op, OpOperand &operand, Value sums) {
  return operand.get() != sums && !op.isScalar(&operand) &&
         op.payloadUsesValueFromOperand(&operand);
}

Epilogue::Epilogue(linalg::LinalgOp contraction, const Contraction &match,
                   const Overlaps &overlaps, bool takesConsumer)
    : contraction(contraction), sums(match.sums), result(match.sums) {
  takeInitializer(overlaps);
  if (takesConsumer)
    takeConsumer(match, overlaps);
}

void Epilogue::takeInitializer(const Overlaps &overlaps) {
  const std::optional<Initializer> found =
      findInitializer(contraction, sums.value, overlaps);
  if (found)
    initializer = found->op;
  const Access start = found ? found->getStart(sums) : sums;
  startsFromOperand = !found || !found->isFill();
  if (startsFromOperand)
    operands.push_back(start);
  else if (!matchPattern(start.value, m_Zero()))
    startingScalar = start.value;
  numOps = startsFromOperand || startingScalar ? 1 : 0;
}

void Epilogue::takeConsumer(const Contraction &match,
                            const Overlaps &overlaps) {
  Operation *next = contraction->getNextNode();
  while (next && !overlaps.mayAccess(next, sums.value))
    next = next->getNextNode();
  auto op = dyn_cast_if_present<linalg::LinalgOp>(next);
  if (!op || !isPlainElementwise(op))
    return;

  // Each point must read the one sum that is its own.
  std::optional<Access> own;
  for (OpOperand &operand : op->getOpOperands()) {
    if (operand.get() != sums.value)
      continue;
    const Access access = getAccess(op, &operand);
    if (!access.map.isPermutation() || (own && access != *own))
      return;
    own = access;
  }
  if (!own)
    return;
  const Access target =
      translate(getAccess(op, op.getDpsInitOperand(0)), *own, sums);
  if ((target.value != sums.value && !diesAt(sums.value, op)) ||
      mayOverlapItself(cast<MemRefType>(target.value.getType())))
    return;

  // The contraction is put off until `op`, and then runs at the same time.
  auto disturbs = [&](const Access &read) {
    return overlaps.mayOverlap(read.value, target.value) && read != target;
  };
  SmallVector<Access> reads(operands);
  for (const Factor &factor : match.factors) {
    if (overlaps.mayOverlap(factor.access.value, target.value))
      return;
    reads.push_back(factor.access);
  }
  if (llvm::any_of(reads, [&](const Access &read) {
        return overlaps.mayChangeBetween(contraction, op, read.value) ||
               disturbs(read);
      }))
    return;

  SmallVector<Access> loaded;
  for (OpOperand &operand : op->getOpOperands())
    if (isLoaded(op, operand, sums.value))
      loaded.push_back(translate(getAccess(op, &operand), *own, sums));
  if (llvm::any_of(loaded, [&](const Access &read) {
        return disturbs(read) || overlaps.mayOverlap(read.value, sums.value);
      }))
    return;

  consumer = op;
  result = target;
  numOps += static_cast<int64_t>(op.getBlock()->getOperations().size()) - 1;
  llvm::append_range(operands, loaded);
}

Operation *Epilogue::getLastOp() const {
  return consumer ? consumer : contraction;
}

Value Epilogue::build(OpBuilder &builder, Value sum,
                      ValueRange elements) const {
  auto element = elements.begin();
  if (Value start = startsFromOperand ? *element++ : startingScalar)
    sum = arith::AddIOp::create(builder, contraction->getLoc(), sum, start);
  if (!consumer)
    return sum;

  auto op = cast<linalg::LinalgOp>(consumer);
  IRMapping values;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    Value argument = op.getMatchingBlockArgument(operand);
    if (isLoaded(op, *operand, sums.value))
      values.map(argument, *element++);
    else
      values.map(argument, op.isScalar(operand) ? operand->get() : sum);
  }
  for (Operation &inner : op.getBlock()->without_terminator())
    builder.clone(inner, values);
  return values.lookupOrDefault(op.getBlock()->getTerminator()->getOperand(0));
}

void Epilogue::eraseOps() {
  for (Operation *op : {consumer, contraction, initializer})
    if (op)
      op->erase();
}

} // namespace hilt::offload
