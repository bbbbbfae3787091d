#include "compiler/Conversion/LinalgToDevice/Gathers.h"

#include "compiler/Conversion/Utils/Boxes.h"
#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::offload {

/// With fewer points, a box costs more than loading each of them would.
constexpr int64_t MinFetchedPoints = 8;
/// A copy of a table must not cost more than the loads that it spares.
constexpr int64_t MaxHeldBytesPerPoint = 16;

/// The loop that `index` counts, or 0 if it is computed.
static AffineExpr getPlainIndex(Value index, linalg::LinalgOp op) {
  auto loop = index.getDefiningOp<linalg::IndexOp>();
  return loop && loop->getParentOp() == op
             ? getAffineDimExpr(loop.getDim(), op.getContext())
             : getAffineConstantExpr(0, op.getContext());
}

/// A dynamic size counts as a large one.
static int64_t estimatePoints(linalg::LinalgOp op,
                              const llvm::SmallBitVector &without) {
  SmallVector<int64_t> sizes;
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!without.test(loop))
      sizes.push_back(ShapedType::isDynamic(size) ? INT32_MAX : size);
  return countPoints(sizes);
}

Gathers::Gathers(linalg::LinalgOp op) : op(op), stepped(op.getNumLoops()) {
  Block &body = *op.getBlock();
  isFetching = chooseSteps();
  for (Operation &inner : body)
    if (isRoot(inner))
      inner.walk([&](Operation *user) {
        for (Value operand : user->getOperands())
          collectSources(operand, /*throughLoads=*/!isFetching, needed);
      });

  for (auto load : body.getOps<memref::LoadOp>()) {
    if (!isFetching || !isNeeded(load))
      continue;
    const auto indices =
        llvm::map_to_vector(load.getIndices(), [&](Value index) {
          return getPlainIndex(index, op);
        });
    tables.push_back(
        {load,
         {load.getMemref(),
          AffineMap::get(op.getNumLoops(), 0, indices, op.getContext())}});
  }
}

bool Gathers::chooseSteps() {
  DenseSet<Value> sources;
  for (Operation &inner : *op.getBlock()) {
    if (auto assertion = dyn_cast<cf::AssertOp>(inner)) {
      collectSources(assertion.getArg(), /*throughLoads=*/true, sources);
    } else if (auto load = dyn_cast<memref::LoadOp>(inner)) {
      for (Value index : load.getIndices())
        if (!isa<AffineDimExpr>(getPlainIndex(index, op)))
          collectSources(index, /*throughLoads=*/true, sources);
    } else if (!isMemoryEffectFree(&inner)) {
      return false;
    }
  }
  const std::optional<llvm::SmallBitVector> loops = findLoops(sources);
  if (!loops || op.getBlock()->getOps<memref::LoadOp>().empty() ||
      estimatePoints(op, *loops) < MinFetchedPoints)
    return false;
  located = std::move(sources);
  stepped = *loops;
  return true;
}

bool Gathers::isRoot(Operation &inner) const {
  return isa<linalg::YieldOp>(inner) ||
         (!isFetching && !isMemoryEffectFree(&inner));
}

bool Gathers::staysInBody(Operation &inner) const {
  if (isFetching && isa<memref::LoadOp>(inner))
    return false;
  return isRoot(inner) || llvm::any_of(inner.getResults(), [&](Value result) {
           return isNeeded(result);
         });
}

SmallVector<Value> Gathers::chooseHeldTables(int64_t &room) const {
  if (isFetching)
    return {};
  int64_t allowance =
      std::min(room / 4, MaxHeldBytesPerPoint * estimatePoints(op, stepped));
  llvm::SmallSetVector<Value, 2> held;
  op->walk([&](memref::LoadOp load) {
    MemRefType type = load.getMemRefType();
    if (!type.hasStaticShape())
      return;
    const int64_t bytes = type.getNumElements() * device::getElementBytes(type);
    if (bytes <= allowance && held.insert(load.getMemref())) {
      allowance -= bytes;
      room -= bytes;
    }
  });
  return llvm::to_vector(held);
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
