#include "compiler/Conversion/SparseToDevice/OuterLoops.h"

#include "compiler/Conversion/SparseToDevice/LinearSum.h"
#include "compiler/Conversion/SparseToDevice/SparseLoops.h"
#include "compiler/Conversion/Utils/LaunchBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::sparse {

/// Whether `index` is the step of `loop`, or the coordinate at that position.
/// The sparsifier gives a level whose coordinates may repeat no such loop.
static bool isCoordinateOf(scf::ForOp loop, Value index) {
  auto load = index.getDefiningOp<memref::LoadOp>();
  return index == loop.getInductionVar() ||
         (load && !isZeroInteger(loop.getLowerBound()) &&
          llvm::equal(load.getIndices(), ValueRange(loop.getInductionVar())));
}

/// Whether `index` is such a coordinate, or lies within the block that it
/// counts.
static bool differsBySteps(scf::ForOp loop, Value index) {
  int64_t block = 0;
  int64_t last = 0;
  for (auto [value, factor] : LinearSum::of(index).terms) {
    scf::ForOp inner = scf::getForInductionVarOwner(value);
    const auto size =
        inner ? getConstantIntValue(inner.getUpperBound()) : std::nullopt;
    if (isCoordinateOf(loop, value))
      block = factor;
    else if (size && isZeroInteger(inner.getLowerBound()))
      last += factor * (*size - 1);
    else
      return false;
  }
  return last < block;
}

bool hasIndependentSteps(scf::ForOp loop) {
  // A foreach may load what another step stores. A linalg op cannot.
  if (loop->getNumResults() != 0 || !isOneInteger(loop.getStep()) ||
      !isLoopOfLinalg(loop))
    return false;
  auto check = [&](Operation *op) -> WalkResult {
    if (auto store = dyn_cast<memref::StoreOp>(op))
      return success(llvm::any_of(store.getIndices(), [&](Value index) {
        return differsBySteps(loop, index);
      }));
    return success(atMostLoads(op));
  };
  return !loop.walk(check).wasInterrupted();
}

void spreadSteps(scf::ForOp loop, int64_t columns, int64_t rows) {
  offload::LaunchBuilder builder(loop);
  builder.useRectangle(columns, rows);
  loop.setLowerBound(
      (Index(builder, loop.getLowerBound()) + builder.getTile()).getValue());
  loop.setStep(Index(builder, builder.getNumTiles()).getValue());
  loop->moveBefore(builder.getBlock(), builder.getInsertionPoint());
}

} // namespace hilt::sparse
