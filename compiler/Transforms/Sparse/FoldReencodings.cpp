// fold-reencodings: lets linalg ops read an argument in the format in which it
// is stored.

#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Products.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_FOLDREENCODINGSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether two formats may differ in the zeros that they store.
bool changesPadding(const SparseTensorType &from, const SparseTensorType &to) {
  auto isPadded = [](const SparseTensorType &type) {
    return isDenseLT(type.getLvlTypes().back());
  };
  return (isPadded(from) || isPadded(to)) &&
         from.getEncoding().withoutBitWidths() !=
             to.getEncoding().withoutBitWidths();
}

/// The first op that can tell a stored zero from a missing entry, or null.
Operation *findCounterOfZeros(Value declared) {
  Operation *cast = declared.getDefiningOp();
  Operation *found =
      getSparseTensorType(declared).getExplicitVal() ? cast : nullptr;
  cast->getParentOfType<ModuleOp>().walk([&](Operation *op) {
    if (!found && isa<BinaryOp, DisassembleOp, ForeachOp, NumberOfEntriesOp,
                      ReduceOp, ToCoordinatesBufferOp, ToCoordinatesOp,
                      ToPositionsOp, ToValuesOp, UnaryOp>(op))
      found = op;
  });
  return found;
}

/// A `sparse_tensor.reduce` starts from its identity in some orders of the
/// loops, and from the destination in others. Says whether these may differ.
bool startsFromIdentity(linalg::LinalgOp op) {
  return llvm::any_of(op.getBlock()->getOps<ReduceOp>(), [&](ReduceOp reduce) {
    const TypedAttr start = getUniformValue(op.getDpsInits().front());
    TypedAttr identity;
    return !hasAnySparseResult(op) &&
           (!matchPattern(reduce.getIdentity(), m_Constant(&identity)) ||
            identity != start);
  });
}

/// The sparsifier can order the loops of one sparse operand in any way, but
/// those of several must agree.
bool takesFormat(OpOperand &use, const SparseTensorType &stored) {
  auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
  if (!op || !op.isDpsInput(&use) ||
      !op.getMatchingIndexingMap(&use).isProjectedPermutation())
    return false;
  if (startsFromIdentity(op))
    return false;
  if (llvm::count_if(op->getOperandTypes(), getSparseTensorEncoding) == 1)
    return true;
  // It may transpose the operand, and would keep the width of its coordinates.
  const unsigned bits = stored.getCrdWidth();
  return getSparseTensorType(use.get()).hasSameDimToLvl(stored) &&
         (bits == 0 ||
          llvm::isUIntN(bits, *llvm::max_element(stored.getDimShape())));
}

bool isMultipleOf(Value term, Value factor) {
  Operation *op = term.getDefiningOp();
  return term == factor ||
         (isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp,
                          arith::MulFOp, arith::MulIOp, arith::NegFOp,
                          arith::SIToFPOp, arith::UIToFPOp>(op) &&
          llvm::any_of(op->getOperands(), [&](Value operand) {
            return operand.hasOneUse() ? isMultipleOf(operand, factor)
                                       : operand == factor;
          }));
}

/// Whether further points, at which `use` is zero, change none of the results.
bool ignoresZeros(linalg::LinalgOp op, OpOperand &use) {
  if (op->getNumResults() != 1 || op.hasDynamicShape() ||
      op.hasIndexSemantics() || !op.hasOnlyProjectedPermutations() ||
      llvm::count_if(op->getOperandTypes(), getSparseTensorEncoding) != 1 ||
      !llvm::all_of(llvm::make_pointer_range(*op.getBlock()), isPure))
    return false;
  if (op.getNumReductionLoops() == 0)
    return true;
  OpOperand *init = op.getDpsInitOperand(0);
  Operation *sum = op.getMatchingYieldValue(init)->get().getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp, arith::SubFOp,
                       arith::SubIOp>(sum))
    return false;
  Value old = op.getMatchingBlockArgument(init);
  const bool isSwapped =
      sum->hasTrait<OpTrait::IsCommutative>() && sum->getOperand(1) == old;
  return sum->getOperand(isSwapped) == old &&
         isMultipleOf(sum->getOperand(!isSwapped),
                      op.getMatchingBlockArgument(&use));
}

/// Makes `use` read `stored`, which is larger.
///   before: %r = linalg.matvec ins(%a, %x) outs(%y)
///   after:  %p = linalg.matvec ins(%stored, pad %x) outs(pad %y)
///           %r = tensor.extract_slice %p
void extendLoops(linalg::LinalgOp op, OpOperand &use, Value stored) {
  SmallVector<int64_t> loops = op.getStaticLoopRanges();
  for (auto [dimension, size] :
       llvm::enumerate(getRankedTensorType(stored).getShape()))
    loops[op.getMatchingIndexingMap(&use).getDimPosition(dimension)] = size;
  use.set(stored);

  ImplicitLocOpBuilder builder(op.getLoc(), op);
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<RankedTensorType>(operand.get().getType());
    const SmallVector<int64_t> shape = applyPermutationMap<int64_t>(
        op.getMatchingIndexingMap(&operand), loops);
    if (!type || type.getShape() == ArrayRef(shape))
      continue;
    Value zero = arith::ConstantOp::create(
        builder, builder.getZeroAttr(type.getElementType()));
    operand.set(tensor::createPadHighOp(type.clone(shape), operand.get(), zero,
                                        /*nofold=*/false, op.getLoc(),
                                        builder));
  }
  Value result = op->getResult(0);
  const RankedTensorType wanted = getRankedTensorType(result);
  result.setType(op.getDpsInits().front().getType());
  builder.setInsertionPointAfter(op);
  if (wanted.getNumElements() == 0)
    return result.replaceAllUsesWith(
        tensor::EmptyOp::create(builder, wanted, ValueRange()));
  auto slice = tensor::ExtractSliceOp::create(
      builder, wanted, result,
      getAsIndexOpFoldResult(op.getContext(), wanted.getShape()));
  result.replaceAllUsesExcept(slice, slice);
}

LogicalResult fold(Value stored, Value declared) {
  const SparseTensorType from = getSparseTensorType(stored);
  const SparseTensorType to = getSparseTensorType(declared);
  if (changesPadding(from, to))
    if (Operation *op = findCounterOfZeros(declared))
      return emitInfeasible(op->getLoc())
             << "the format that sw.format and sw.block_size ask for stores "
                "other zeros than the declared one, which would change the "
                "result here";
  if (from.getDimShape() != to.getDimShape()) {
    for (OpOperand &use : llvm::make_early_inc_range(declared.getUses())) {
      auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
      if (!takesFormat(use, from) || !ignoresZeros(op, use))
        return emitInfeasible(use.getOwner()->getLoc())
               << "the blocks that sw.format and sw.block_size ask for do not "
                  "divide the sizes of the sparse operand, and this op cannot "
                  "be padded";
      extendLoops(op, use, stored);
    }
  }
  declared.replaceUsesWithIf(
      stored, [&](OpOperand &use) { return takesFormat(use, from); });
  if (declared.use_empty())
    return success();
  emitRemark(declared.user_begin()->getLoc())
      << "this op needs its sparse operand in the declared format, so the "
         "control core converts it back";
  OpBuilder builder(declared.getDefiningOp());
  declared.replaceAllUsesWith(ConvertOp::create(builder, declared.getLoc(),
                                                declared.getType(), stored));
  return success();
}

LogicalResult checkReencoding(UnrealizedConversionCastOp cast) {
  auto isOneSparseTensor = [](TypeRange types) {
    return types.size() == 1 && getSparseTensorEncoding(types.front());
  };
  if (isOneSparseTensor(cast.getOperandTypes()) &&
      isOneSparseTensor(cast.getResultTypes()))
    return success();
  return cast.emitError() << "expected '" << ReencodedAttrName
                          << "' only on a cast between sparse tensors";
}

struct FoldReencodingsPass final
    : impl::FoldReencodingsPassBase<FoldReencodingsPass> {
  void runOnOperation() override {
    SmallVector<UnrealizedConversionCastOp> casts;
    getOperation().walk([&](UnrealizedConversionCastOp cast) {
      if (cast->hasAttr(ReencodedAttrName))
        casts.push_back(cast);
    });
    for (UnrealizedConversionCastOp cast : casts) {
      if (failed(checkReencoding(cast)) ||
          failed(fold(cast.getOperand(0), cast.getResult(0))))
        return signalPassFailure();
      cast.erase();
    }
  }
};

} // namespace
} // namespace hilt
