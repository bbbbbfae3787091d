// halo-materialize-stores: stores what exchanges yield into their destinations.

#include "compiler/Dialect/Halo/IR/Halo.h"
#include "compiler/Dialect/Halo/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_MATERIALIZESTORESPASS
#include "compiler/Dialect/Halo/Transforms/Passes.h.inc"

namespace {

/// The buffer that `value` is a view of, or is sent out of.
Value getBuffer(Value value) {
  if (auto face = value.getDefiningOp<FaceOp>())
    value = face.getOutgoing();
  while (auto view = value.getDefiningOp<ViewLikeOpInterface>())
    value = view.getViewSource();
  return value;
}

bool touches(Operation *op, Value buffer) {
  return !isa<ViewLikeOpInterface, FaceOp, YieldOp>(op) &&
         llvm::any_of(op->getOperands(),
                      [&](Value value) { return getBuffer(value) == buffer; });
}

/// Whether all users take a view of any layout.
bool canChangeLayout(Value view) {
  return llvm::all_of(view.getUsers(), [](Operation *user) {
    auto part = dyn_cast<memref::SubViewOp>(user);
    return part ? part.getDroppedDims().none() && canChangeLayout(part)
                : isa<linalg::LinalgOp, YieldOp>(user);
  });
}

/// Whether `op` reads the buffer of `out` only at the points of `result` that
/// it writes, and runs once, before all else in its exchange.
bool updatesPointwise(Operation *op, Value result, Value out) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  auto exchange = dyn_cast<ExchangeOp>(op->getParentOp());
  if (!generic || (exchange && (exchange.getCommutes() ||
                                op->getBlock() != exchange.getLocalBlock())))
    return false;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    Value buffer = getBuffer(operand.get());
    if (buffer != getBuffer(out) && buffer != getBuffer(result))
      return true;
    return operand.get() == (generic.isDpsInit(&operand) ? result : out) &&
           generic.getMatchingIndexingMap(&operand).isIdentity();
  });
}

bool canComputeInPlace(ExchangeOp exchange, Value result, Value out,
                       const DominanceInfo &dominance) {
  auto view = result.getDefiningOp<memref::SubViewOp>();
  if (!view || view->getBlock() != exchange->getBlock() ||
      !view.getSource().getDefiningOp<memref::AllocOp>() ||
      !view.getSource().hasOneUse() || !canChangeLayout(result) ||
      llvm::count(exchange.getYield().getResults(), result) != 1 ||
      !dominance.properlyDominates(out, view))
    return false;

  Value buffer = getBuffer(out);
  auto isInBuffer = [&](Value value) { return getBuffer(value) == buffer; };
  if (llvm::count_if(exchange.getOuts(), isInBuffer) != 1 ||
      llvm::any_of(exchange.getFaces(), isInBuffer))
    return false;
  bool isBegun = false;
  auto check = [&](Operation *op) -> WalkResult {
    bool isFirst = !isBegun && touches(op, view.getSource());
    isBegun |= isFirst;
    return success(op == exchange || !touches(op, buffer) ||
                   (isFirst && updatesPointwise(op, result, out)));
  };
  return llvm::none_of(
      llvm::make_range(view->getIterator(), std::next(exchange->getIterator())),
      [&](Operation &op) { return op.walk(check).wasInterrupted(); });
}

/// Gives the views of `view` the layouts that follow from its own.
void inferLayouts(Value view) {
  for (Operation *user : view.getUsers()) {
    if (auto part = dyn_cast<memref::SubViewOp>(user)) {
      part.getResult().setType(memref::SubViewOp::inferResultType(
          part.getSourceType(), part.getMixedOffsets(), part.getMixedSizes(),
          part.getMixedStrides()));
      inferLayouts(part);
    }
  }
}

///   before: %sum = memref.subview %buffer
///           halo.exchange outs(%interior) { %sum += ... } then { yield %sum }
///   after:  halo.exchange { %interior += ... } then {}
void materialize(ExchangeOp exchange, const DominanceInfo &dominance) {
  YieldOp yield = exchange.getYield();
  ImplicitLocOpBuilder builder(exchange.getLoc(), exchange.getContext());
  builder.setInsertionPointAfter(exchange);
  for (auto [operand, out] :
       llvm::zip_equal(yield->getOpOperands(), exchange.getOuts())) {
    Value result = operand.get();
    if (canComputeInPlace(exchange, result, out, dominance)) {
      Operation *buffer = getBuffer(result).getDefiningOp();
      result.replaceAllUsesWith(out);
      inferLayouts(out);
      result.getDefiningOp()->erase();
      buffer->erase();
    } else if (result != out) {
      linalg::CopyOp::create(builder, result, out);
    }
  }
  yield.erase();
  exchange.getOutsMutable().clear();

  if (exchange.getFaces().empty()) {
    exchange->getBlock()->getOperations().splice(
        exchange->getIterator(), exchange.getLocalBlock()->getOperations());
    exchange.erase();
  }
}

struct MaterializeStores final
    : impl::MaterializeStoresPassBase<MaterializeStores> {
  void runOnOperation() override { materializeStores(getOperation()); }
};

} // namespace

void materializeStores(Operation *root) {
  DominanceInfo dominance(root);
  root->walk([&](ExchangeOp exchange) {
    if (exchange.getYield())
      materialize(exchange, dominance);
  });
}

} // namespace hilt::halo
