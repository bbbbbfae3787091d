#include "compiler/Conversion/SparseToDevice/SparseLoops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::sparse {

/// The attribute in which the sparsifier names the op that a loop comes from.
constexpr StringLiteral OriginAttrName = "Emitted from";

bool isSparseLoop(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp>(op) && op->hasAttr(OriginAttrName);
}

bool isLoopOfLinalg(Operation *op) {
  return op->getAttrOfType<StringAttr>(OriginAttrName) == "linalg.generic";
}

SmallVector<OpResult> getUsedResults(Operation *loop) {
  return llvm::filter_to_vector(
      loop->getResults(), [](Value result) { return !result.use_empty(); });
}

bool atMostLoads(Operation *op) {
  return isa<memref::LoadOp>(op) ||
         op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
         isMemoryEffectFree(op);
}

Carried Carried::of(OpResult result) {
  const unsigned number = result.getResultNumber();
  if (auto loop = dyn_cast<scf::ForOp>(result.getOwner()))
    return {loop.getInitArgs()[number], loop.getRegionIterArg(number),
            loop.getYieldedValues()[number]};
  auto loop = cast<scf::WhileOp>(result.getOwner());
  auto passed =
      dyn_cast<BlockArgument>(loop.getConditionOp().getArgs()[number]);
  if (!passed || passed.getOwner() != loop.getBeforeBody())
    return {};
  return {loop.getInits()[passed.getArgNumber()],
          loop.getAfterArguments()[number],
          loop.getYieldOp().getOperand(passed.getArgNumber())};
}

std::optional<LoopRange> LoopRange::of(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (!isOneInteger(loop.getStep()))
      return std::nullopt;
    return LoopRange{
        loop.getLowerBound(), loop.getUpperBound(), loop.getInductionVar(), {}};
  }
  scf::ConditionOp exit = cast<scf::WhileOp>(op).getConditionOp();
  auto test = exit.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() != arith::CmpIPredicate::ult)
    return std::nullopt;
  for (auto [passed, result] :
       llvm::zip_equal(exit.getArgs(), op->getResults()))
    if (const Carried position = Carried::of(result);
        passed == test.getLhs() &&
        isa_and_present<BlockArgument>(position.next))
      return LoopRange{position.first, test.getRhs(), position.current,
                       position.next};
  return std::nullopt;
}

} // namespace hilt::sparse
