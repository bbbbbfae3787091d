#include "compiler/Dialect/Device/Transforms/Vectorize/LoopNest.h"

using namespace mlir;

namespace hilt::device {
namespace {

using Loop = LoopNest::Loop;

Loop makeLoop(ImplicitLocOpBuilder &builder, linalg::LinalgOp op,
              ArrayRef<StridedView> views, unsigned dimension) {
  const Index zero(builder, 0);
  Loop loop{zero, Unbounded, SmallVector<Index>(views.size(), zero)};
  bool hasConstantSize = false;
  for (OpOperand &operand : op->getOpOperands()) {
    unsigned column = operand.getOperandNumber();
    if (std::optional<unsigned> position =
            op.getMatchingIndexingMap(&operand).getResultPosition(
                builder.getAffineDimExpr(dimension))) {
      if (op.isDpsInit(&operand) || op.payloadUsesValueFromOperand(&operand))
        loop.strides[column] = views[column].strides[*position];
      if (!hasConstantSize)
        loop.size = views[column].sizes[*position];
      hasConstantSize = loop.size.getConstant().has_value();
      loop.bound = std::min(loop.bound, getSizeBound(operand.get(), *position));
    }
    loop.reduces |= op.isDpsInit(&operand) && !loop.moves(column);
  }
  for (auto index : op.getBlock()->getOps<linalg::IndexOp>())
    if (index.getDim() == dimension)
      loop.strides[op->getNumOperands() + dimension] = Index(builder, 1);
  return loop;
}

/// Whether a step of `outer` is all steps of `inner`, in every column.
bool continues(const Loop &outer, const Loop &inner) {
  return llvm::all_of_zip(
      outer.strides, inner.strides,
      [&](Index far, Index near) { return isProduct(far, near, inner.size); });
}

/// Merges loops into those that they continue. If they are `isOrdered`, only
/// into the next.
void mergeLoops(SmallVector<Loop> &loops, bool isOrdered) {
  for (size_t outer = 0; outer < loops.size();) {
    auto *inner = llvm::find_if(loops, [&](const Loop &loop) {
      return (isOrdered ? &loop == &loops[outer] + 1
                        : &loop != &loops[outer]) &&
             continues(loops[outer], loop);
    });
    if (inner == loops.end()) {
      ++outer;
      continue;
    }
    inner->size = loops[outer].size * inner->size;
    inner->bound = std::min(Unbounded, loops[outer].bound * inner->bound);
    loops.erase(&loops[outer]);
    outer = 0;
  }
}

} // namespace

bool Loop::moves(size_t column) const {
  return strides[column].getConstant() != 0;
}

bool Loop::isContiguous(size_t column) const {
  return strides[column].getConstant() == 1;
}

int64_t Loop::getLikelySize() const {
  constexpr int64_t Guess = 64;
  return bound == Unbounded ? Guess : std::max<int64_t>(bound, 1);
}

LoopNest::LoopNest(ImplicitLocOpBuilder &builder, linalg::LinalgOp op,
                   bool isOrdered) {
  const StridedView count{.offset = {builder, 0}};
  for (Value operand : op->getOperands())
    origins.push_back(isa<MemRefType>(operand.getType())
                          ? StridedView::of(builder, operand)
                          : count);
  origins.append(op.getNumLoops(), count);

  auto loops =
      llvm::map_to_vector(llvm::seq(op.getNumLoops()), [&](unsigned i) {
        return makeLoop(builder, op, origins, i);
      });
  for (const Loop &loop : loops)
    if (loop.reduces && !loop.runsOnce())
      reductions.push_back(loop);
  for (AffineExpr result :
       op.getMatchingIndexingMap(op.getDpsInitOperand(0)).getResults())
    if (auto dimension = dyn_cast<AffineDimExpr>(result))
      if (const Loop &loop = loops[dimension.getPosition()];
          !loop.reduces && !loop.runsOnce())
        parallel.push_back(loop);
  mergeLoops(parallel, /*isOrdered=*/false);
  mergeLoops(reductions, isOrdered);

  // Any stride describes a single step, and 1 is the quickest.
  const Index one(builder, 1);
  if (parallel.empty())
    parallel.push_back({one, 1, SmallVector<Index>(origins.size(), one)});
}

Loops takeLargest(Loops loops, size_t count) {
  while (loops.size() > count)
    loops.erase(llvm::min_element(loops, [](const Loop *lhs, const Loop *rhs) {
      return lhs->getLikelySize() < rhs->getLikelySize();
    }));
  return loops;
}

void advance(const Loop &loop, Index steps,
             MutableArrayRef<StridedView> columns) {
  for (auto [column, stride] : llvm::zip_equal(columns, loop.strides))
    column.offset = column.offset + steps * stride;
}

void enterLoops(const Loops &loops, MutableArrayRef<StridedView> columns) {
  for (const Loop *loop : loops)
    advance(*loop, enterLoop(loop->size), columns);
}

} // namespace hilt::device
