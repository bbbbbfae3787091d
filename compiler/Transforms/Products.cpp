#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace hilt {

/// Whether the op writes a buffer that it also reads as an input.
static bool overwritesInput(linalg::LinalgOp op) {
  auto getRoot = [](Value value) -> Value {
    auto buffer = dyn_cast<MemrefValue>(value);
    return buffer ? memref::skipViewLikeOps(buffer) : Value();
  };
  Value output = getRoot(op.getDpsInits().front());
  return output && llvm::is_contained(
                       llvm::map_range(op.getDpsInputs(), getRoot), output);
}

static bool isReductionIntoOneArray(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1 ||
      !(op.hasPureTensorSemantics() || op.hasPureBufferSemantics()))
    return false;
  AffineMap map = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  return map.isProjectedPermutation() && !map.isPermutation() &&
         !overwritesInput(op) &&
         llvm::all_of(*op.getBlock(), [](Operation &inner) {
           return isMemoryEffectFree(&inner) && inner.getNumRegions() == 0;
         });
}

std::optional<SumOfProducts> SumOfProducts::match(linalg::LinalgOp op) {
  if (!isReductionIntoOneArray(op))
    return std::nullopt;
  Value before = op.getRegionOutputArgs().front();
  Operation *sum =
      op.getBlock()->getTerminator()->getOperand(0).getDefiningOp();
  if (!before.hasOneUse() || *before.user_begin() != sum)
    return std::nullopt;
  if (auto fma = dyn_cast<math::FmaOp>(sum); fma && fma.getC() == before)
    return SumOfProducts{{fma.getA(), fma.getB()}};
  if (!isa<arith::AddIOp, arith::AddFOp>(sum))
    return std::nullopt;

  Operation *product =
      sum->getOperand(sum->getOperand(0) == before ? 1 : 0).getDefiningOp();
  Operation *extension = nullptr;
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(product))
    extension = std::exchange(product, product->getOperand(0).getDefiningOp());
  if (!isa_and_present<arith::MulIOp, arith::MulFOp>(product))
    return std::nullopt;
  return SumOfProducts{{product->getOperand(0), product->getOperand(1)},
                       extension};
}

OpOperand *getInputOf(linalg::LinalgOp op, Value element) {
  auto argument = dyn_cast<BlockArgument>(element);
  if (!argument || argument.getOwner() != op.getBlock())
    return nullptr;
  OpOperand *operand = op.getMatchingOpOperand(argument);
  return op.isDpsInput(operand) ? operand : nullptr;
}

void collectSlice(linalg::LinalgOp op, Value value, SetVector<Value> &slice) {
  if (value.getParentBlock() != op.getBlock() || slice.contains(value))
    return;
  if (Operation *definer = value.getDefiningOp())
    for (Value operand : definer->getOperands())
      collectSlice(op, operand, slice);
  slice.insert(value);
}

bool variesAlongReduction(linalg::LinalgOp op, AffineMap map) {
  AffineMap output = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  return llvm::any_of(llvm::seq(op.getNumLoops()), [&](unsigned loop) {
    return map.isFunctionOfDim(loop) && !output.isFunctionOfDim(loop);
  });
}

std::optional<int64_t> getReductionSize(linalg::LinalgOp op) {
  AffineMap output = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  std::optional<int64_t> total = 1;
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (total && !output.isFunctionOfDim(loop))
      total = ShapedType::isStatic(size) ? llvm::checkedMul(*total, size)
                                         : std::nullopt;
  return total;
}

/// The value that all of `value` is a copy of, or null.
static Value getCopied(Value value) {
  if (auto element = dyn_cast<BlockArgument>(value)) {
    auto op = dyn_cast<linalg::LinalgOp>(element.getOwner()->getParentOp());
    OpOperand *input = op ? getInputOf(op, element) : nullptr;
    return input ? input->get() : Value();
  }
  Operation *definer = value.getDefiningOp();
  if (isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
          tensor::ExtractOp, tensor::ExtractSliceOp, tensor::SplatOp>(definer))
    return definer->getOperand(0);
  auto op = dyn_cast<linalg::LinalgOp>(definer);
  if (!op)
    return {};
  OpOperand *init =
      op.getDpsInitOperand(cast<OpResult>(value).getResultNumber());
  return op.getMatchingIndexingMap(init).isPermutation()
             ? op.getMatchingYieldValue(init)->get()
             : Value();
}

TypedAttr getUniformValue(Value value) {
  while (Value source = getCopied(value))
    value = source;
  if (Operation *extension = value.getDefiningOp();
      isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(extension) &&
      value.getType().isInteger()) {
    auto narrow = dyn_cast_if_present<IntegerAttr>(
        getUniformValue(extension->getOperand(0)));
    if (!narrow)
      return {};
    const unsigned width = value.getType().getIntOrFloatBitWidth();
    return IntegerAttr::get(value.getType(),
                            isa<arith::ExtSIOp>(extension)
                                ? narrow.getValue().sext(width)
                                : narrow.getValue().zext(width));
  }
  Attribute constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return {};
  if (auto splat = dyn_cast<SplatElementsAttr>(constant))
    constant = splat.getSplatValue<Attribute>();
  return isa<IntegerAttr, FloatAttr>(constant) ? cast<TypedAttr>(constant)
                                               : TypedAttr();
}

bool isUniformlyZero(Value value) {
  const TypedAttr number = getUniformValue(value);
  return number && (matchPattern(number, m_Zero()) ||
                    matchPattern(number, m_AnyZeroFloat()));
}

bool isKnownWhenCompiling(Value array) {
  SetVector<Value> sources;
  sources.insert(array);
  for (size_t next = 0; next < sources.size(); ++next) {
    Operation *op = sources[next].getDefiningOp();
    if (!op || !isMemoryEffectFree(op))
      return false;
    if (auto use = dyn_cast<memref::GetGlobalOp>(op)) {
      auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
          use, use.getNameAttr());
      if (!global || !global.getConstant())
        return false;
    }
    sources.insert_range(op->getOperands());
    getUsedValuesDefinedAbove(op->getRegions(), sources);
  }
  return true;
}

} // namespace hilt
