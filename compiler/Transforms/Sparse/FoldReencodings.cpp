// fold-reencodings: lets linalg ops read an argument in the format in which it
// is stored.

#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_FOLDREENCODINGSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether the two ends of `convert` may differ in the zeros that they store.
bool changesPadding(ConvertOp convert) {
  const SparseTensorType from = getSparseTensorType(convert.getSource());
  const SparseTensorType to = getSparseTensorType(convert);
  auto isPadded = [](const SparseTensorType &type) {
    return isDenseLT(type.getLvlTypes().back());
  };
  return (isPadded(from) || isPadded(to)) &&
         from.getEncoding().withoutBitWidths() !=
             to.getEncoding().withoutBitWidths();
}

/// The first op that can tell a stored zero from a missing entry, or null.
Operation *findCounterOfZeros(ConvertOp convert) {
  Operation *found =
      getSparseTensorType(convert).getExplicitVal() ? convert : nullptr;
  convert->getParentOfType<ModuleOp>().walk([&](Operation *op) {
    if (!found && isa<BinaryOp, DisassembleOp, ForeachOp, NumberOfEntriesOp,
                      ReduceOp, ToCoordinatesBufferOp, ToCoordinatesOp,
                      ToPositionsOp, ToValuesOp, UnaryOp>(op))
      found = op;
  });
  return found;
}

/// The sparsifier can order the loops of one sparse operand in any way, but
/// those of several must agree.
bool takesAnyFormat(OpOperand &use, ConvertOp convert) {
  auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
  if (!op || !op.isDpsInput(&use) ||
      !op.getMatchingIndexingMap(&use).isProjectedPermutation())
    return false;
  return getSparseTensorType(convert).hasSameDimToLvl(
             getSparseTensorType(convert.getSource())) ||
         llvm::count_if(op->getOperandTypes(), getSparseTensorEncoding) == 1;
}

WalkResult fold(ConvertOp convert) {
  if (!convert->removeAttr(ReencodedAttrName))
    return success();
  if (changesPadding(convert))
    if (Operation *op = findCounterOfZeros(convert))
      return emitInfeasible(op->getLoc())
             << "the format that sw.format and sw.block_size ask for stores "
                "other "
                "zeros than the declared one, which would change the result "
                "here";
  convert.getResult().replaceUsesWithIf(
      convert.getSource(),
      [&](OpOperand &use) { return takesAnyFormat(use, convert); });
  if (convert->use_empty())
    convert.erase();
  else
    emitRemark(convert->user_begin()->getLoc())
        << "this op needs its sparse operand in the declared format, so the "
           "control core converts it back";
  return success();
}

struct FoldReencodingsPass final
    : impl::FoldReencodingsPassBase<FoldReencodingsPass> {
  void runOnOperation() override {
    if (getOperation().walk(fold).wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
