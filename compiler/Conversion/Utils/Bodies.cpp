#include "compiler/Conversion/Utils/Bodies.h"

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Dialect/Utils/Branches.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::offload {

linalg::GenericOp buildGeneric(ImplicitLocOpBuilder &builder, ValueRange inputs,
                               ValueRange outputs, unsigned numLoops,
                               ArrayRef<unsigned> parallel,
                               BodyBuilder buildBody) {
  const AffineMap all = builder.getMultiDimIdentityMap(numLoops);
  auto maps = llvm::map_to_vector(inputs.getTypes(), [&](Type type) {
    return isa<MemRefType>(type) ? all : all.getSubMap({});
  });
  maps.append(outputs.size(), all.getSubMap(parallel));
  SmallVector<utils::IteratorType> iterators(numLoops,
                                             utils::IteratorType::reduction);
  for (const unsigned loop : parallel)
    iterators[loop] = utils::IteratorType::parallel;
  return linalg::GenericOp::create(
      builder, inputs, outputs, maps, iterators,
      [&](OpBuilder &, Location, ValueRange elements) { buildBody(elements); });
}

void buildPointwise(ImplicitLocOpBuilder &builder, ValueRange inputs,
                    Value output, BodyBuilder buildBody) {
  const unsigned rank = cast<MemRefType>(output.getType()).getRank();
  buildGeneric(builder, inputs, output, rank, llvm::to_vector(llvm::seq(rank)),
               buildBody);
}

void flattenLaneBranches(linalg::LinalgOp op) {
  auto isBranch = llvm::IsaPred<scf::IfOp, scf::IndexSwitchOp>;
  auto check = [&](Operation *inner) -> WalkResult {
    return success(llvm::all_of(inner->getResultTypes(), device::getLaneType) &&
                   (isBranch(inner) || canLeaveBranch(inner)));
  };
  IRRewriter rewriter(op);
  for (Operation &inner : llvm::make_early_inc_range(*op.getBlock()))
    if (isBranch(&inner) && !inner.walk(check).wasInterrupted())
      flattenBranches(rewriter, &inner);
}

TypedAttr getIdentity(Operation *combiner) {
  if (combiner->getNumResults() != 1)
    return {};
  Type type = combiner->getResult(0).getType();
  // Upstream's for a sum of floats is +0, which would change a sum of -0.
  if (isa<arith::AddFOp>(combiner))
    return FloatAttr::get(type, -0.0);
  // It has none for an index, whose width it does not know.
  if (type.isIndex())
    return {};
  return arith::getNeutralElement(combiner).value_or(TypedAttr());
}

} // namespace hilt::offload
