#include "compiler/Conversion/LinalgToDevice/Gathers.h"

#include "compiler/Conversion/Index.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::offload {

Gathers::Gathers(linalg::LinalgOp op) : op(op), stepped(op.getNumLoops()) {
  Block &body = *op.getBlock();
  for (Value result : body.getTerminator()->getOperands())
    collectSources(result, /*throughLoads=*/false, needed);

  for (auto load : body.getOps<memref::LoadOp>()) {
    SmallVector<AffineExpr> indices;
    for (Value index : load.getIndices()) {
      auto loop = index.getDefiningOp<linalg::IndexOp>();
      if (loop && loop->getBlock() == &body) {
        indices.push_back(getAffineDimExpr(loop.getDim(), op.getContext()));
      } else {
        indices.push_back(getAffineConstantExpr(0, op.getContext()));
        collectSources(index, /*throughLoads=*/true, located);
      }
    }
    if (isNeeded(load.getResult()))
      tables.push_back(
          {load,
           {load.getMemref(),
            AffineMap::get(op.getNumLoops(), 0, indices, op.getContext())}});
  }
  const std::optional<llvm::SmallBitVector> loops = findLoops(located);
  if (!loops)
    return;
  stepped = *loops;
  for (auto load : body.getOps<memref::LoadOp>())
    handled.insert(load);

  // An assertion must not make the boxes any smaller.
  for (auto assertion : body.getOps<cf::AssertOp>()) {
    DenseSet<Value> sources;
    collectSources(assertion.getArg(), /*throughLoads=*/true, sources);
    if (const auto own = findLoops(sources); own && !own->test(stepped)) {
      located.insert_range(sources);
      handled.insert(assertion);
    }
  }
}

bool Gathers::isNeeded(Operation &inner) const {
  return isa<linalg::YieldOp>(inner) ||
         llvm::any_of(inner.getResults(),
                      [&](Value result) { return isNeeded(result); });
}

void Gathers::collectSources(Value root, bool throughLoads,
                             DenseSet<Value> &sources) const {
  Block *body = &op->getRegion(0).front();
  SmallVector<Value> pending{root};
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (value.getParentBlock() != body || !sources.insert(value).second)
      continue;
    Operation *definer = value.getDefiningOp();
    if (definer && (throughLoads || !isa<memref::LoadOp>(definer)))
      definer->walk([&](Operation *user) {
        llvm::append_range(pending, user->getOperands());
      });
  }
}

std::optional<llvm::SmallBitVector>
Gathers::findLoops(const DenseSet<Value> &values) const {
  linalg::LinalgOp owner = op;
  llvm::SmallBitVector loops(owner.getNumLoops());
  for (Value value : values) {
    if (auto index = value.getDefiningOp<linalg::IndexOp>())
      loops.set(index.getDim());
    auto element = dyn_cast<BlockArgument>(value);
    if (!element)
      continue;
    OpOperand *operand = owner.getMatchingOpOperand(element);
    if (owner.isDpsInit(operand))
      return std::nullopt;
    loops |=
        getUnusedDimsBitVector({owner.getMatchingIndexingMap(operand)}).flip();
  }
  return loops;
}

SmallVector<SmallVector<Value>> Gathers::locate(ImplicitLocOpBuilder &builder,
                                                ValueRange point) const {
  linalg::LinalgOp owner = op;
  IRMapping values;
  for (OpOperand *input : owner.getDpsInputOperands()) {
    Value element = owner.getMatchingBlockArgument(input);
    if (owner.isScalar(input))
      values.map(element, input->get());
    else if (located.contains(element))
      values.map(element, memref::LoadOp::create(
                              builder, input->get(),
                              *affine::expandAffineMap(
                                  builder, builder.getLoc(),
                                  owner.getMatchingIndexingMap(input), point)));
  }
  auto isLocated = [&](Value value) { return located.contains(value); };
  for (Operation &inner : *owner.getBlock()) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      values.map(index.getResult(), point[index.getDim()]);
    else if (isa<cf::AssertOp>(inner) ||
             llvm::any_of(inner.getResults(), isLocated))
      builder.clone(inner, values);
  }

  SmallVector<SmallVector<Value>> corners;
  for (Table table : tables) {
    SmallVector<Value> &corner = corners.emplace_back();
    for (auto [index, follows] : llvm::zip_equal(table.load.getIndices(),
                                                 table.access.map.getResults()))
      corner.push_back(isa<AffineDimExpr>(follows)
                           ? Index(builder, 0).getValue()
                           : values.lookupOrDefault(index));
  }
  return corners;
}

} // namespace hilt::offload
