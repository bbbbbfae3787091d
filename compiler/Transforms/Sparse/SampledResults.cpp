#include "compiler/Transforms/Sparse/SampledResults.h"

#include "compiler/Transforms/Sparse/Bodies.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"

using namespace mlir;
using namespace mlir::sparse_tensor;
using bufferization::AllocTensorOp;

namespace hilt {

/// Marks the cast from an input and a stand-in to the result that they make.
constexpr StringLiteral SampledAttrName = "hilt.sampled";

/// Whether `op`, of a body, may leave an entry out, or make no use of its
/// value.
static bool mayIgnoreEntry(Operation &op) {
  if (auto unary = dyn_cast<UnaryOp>(op))
    return unary.getPresentRegion().empty() ||
           unary.getPresentRegion().getArgument(0).use_empty();
  return isa<BinaryOp, ReduceOp, SelectOp>(op);
}

static OpOperand *findSampledInput(linalg::GenericOp op) {
  const auto inputs =
      llvm::filter_to_vector(op.getDpsInputOperands(), [](OpOperand *input) {
        return getSparseTensorEncoding(input->get().getType()) != nullptr;
      });
  if (inputs.size() != 1 || op.getNumDpsInits() != 1)
    return nullptr;
  OpOperand *input = inputs.front();
  OpOperand *init = op.getDpsInitOperand(0);
  auto empty = init->get().getDefiningOp<AllocTensorOp>();
  const SparseTensorType type = getSparseTensorType(input->get());
  const AffineMap map = op.getMatchingIndexingMap(input);
  if (!empty || empty.getCopy() || type.getExplicitVal() ||
      !map.isProjectedPermutation() || map != op.getMatchingIndexingMap(init))
    return nullptr;
  // The copy must not have to narrow its indices.
  if (!llvm::is_contained(
          {type.getEncoding(), type.getEncoding().withoutBitWidths()},
          getSparseTensorEncoding(empty.getType())))
    return nullptr;
  return llvm::none_of(*op.getBody(), mayIgnoreEntry) && visitsOnlyEntries(op)
             ? input
             : nullptr;
}

bool addStandIn(linalg::GenericOp op) {
  OpOperand *input = findSampledInput(op);
  if (!input)
    return false;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  OpOperand *init = op.getDpsInitOperand(0);
  auto empty = init->get().getDefiningOp<AllocTensorOp>();
  RankedTensorType type = empty.getType();
  Value standIn = memref::AllocOp::create(
      builder, MemRefType::get(type.getShape(), type.getElementType()),
      empty.getDynamicSizes());
  init->set(
      bufferization::ToTensorOp::create(builder, type.dropEncoding(), standIn));
  if (empty->use_empty())
    empty.erase();

  Value result = op.getResult(0);
  result.setType(type.dropEncoding());
  builder.setInsertionPointAfter(op);
  auto link = UnrealizedConversionCastOp::create(
      builder, type, ValueRange{input->get(), result});
  link->setAttr(SampledAttrName, builder.getUnitAttr());
  result.replaceAllUsesExcept(link.getResult(0), link);
  return true;
}

/// The input has the same indices as the result, so the sparsifier loads its
/// value in the loop of `access`, or in one around that.
static Value findPosition(Operation *access, Value input) {
  for (Operation *op = access; op->getBlock(); op = op->getParentOp())
    for (auto load : op->getBlock()->getOps<memref::LoadOp>())
      if (auto array = load.getMemRef().getDefiningOp<ToValuesOp>();
          array && array.getTensor() == input)
        return load.getIndices().front();
  return nullptr;
}

static LogicalResult removeStandIn(UnrealizedConversionCastOp link) {
  Value input = link.getOperand(0);
  Value standIn =
      link.getOperand(1).getDefiningOp<bufferization::ToTensorOp>().getBuffer();
  const RankedTensorType wanted = getRankedTensorType(link.getResult(0));
  const RankedTensorType type =
      wanted.clone(getRankedTensorType(input).getShape());
  ImplicitLocOpBuilder builder(link.getLoc(), standIn.getDefiningOp());
  Value copy =
      AllocTensorOp::create(builder, type, ValueRange(),
                            builder.createOrFold<ConvertOp>(type, input));
  link.getResult(0).replaceAllUsesWith(
      builder.createOrFold<tensor::CastOp>(wanted, copy));
  link.erase();

  Value values = ToValuesOp::create(builder, copy);
  if (llvm::any_of(standIn.getUsers(), llvm::IsaPred<memref::LoadOp>)) {
    Value zero = arith::ConstantOp::create(
        builder, builder.getZeroAttr(type.getElementType()));
    linalg::FillOp::create(builder, zero, values);
  }
  for (OpOperand &use : llvm::make_early_inc_range(standIn.getUses())) {
    Operation *user = use.getOwner();
    if (isa<linalg::FillOp>(user)) {
      user->erase();
    } else if (isa<memref::LoadOp, memref::StoreOp>(user)) {
      Value position = findPosition(user, input);
      if (!position)
        return user->emitError("has no load of the sparse operand around it");
      user->setOperands(use.getOperandNumber(), 1 + type.getRank(),
                        {values, position});
    }
  }
  return success();
}

LogicalResult removeStandIns(Operation *root) {
  SmallVector<UnrealizedConversionCastOp> links;
  root->walk([&](UnrealizedConversionCastOp cast) {
    if (cast->hasAttr(SampledAttrName))
      links.push_back(cast);
  });
  return success(llvm::all_of(links, [](UnrealizedConversionCastOp link) {
    return succeeded(removeStandIn(link));
  }));
}

} // namespace hilt
