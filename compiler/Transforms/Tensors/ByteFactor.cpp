#include "compiler/Transforms/Tensors/ByteFactor.h"

#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/IR/ConstantRange.h"

using namespace mlir;
using llvm::ConstantRange;

namespace hilt {

//===----------------------------------------------------------------------===//
// Ranges
//===----------------------------------------------------------------------===//

/// Ranges are worked out in so many bits, in which nothing here wraps.
constexpr unsigned RangeBits = 256;
constexpr unsigned MaxFactorBits = 64;

static ConstantRange getRangeOfWidth(unsigned bits, bool isSigned) {
  const ConstantRange all = ConstantRange::getFull(bits);
  return isSigned ? all.signExtend(RangeBits) : all.zeroExtend(RangeBits);
}

static bool isExtension(Operation *op) {
  return isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(op);
}

/// The numbers that `extension` leaves as they are.
static ConstantRange getKeptRange(Operation *extension) {
  return getRangeOfWidth(
      extension->getOperand(0).getType().getIntOrFloatBitWidth(),
      isa<arith::ExtSIOp>(extension));
}

static ConstantRange getRange(const ByteFactor &factor) {
  ConstantRange byte = getRangeOfWidth(8, factor.isSigned);
  if (!factor.zeroPoint)
    return byte;
  ConstantRange zeroPoint = getRangeOfWidth(
      factor.zeroPoint.getType().getIntOrFloatBitWidth(), /*isSigned=*/true);
  if (auto known =
          dyn_cast_if_present<IntegerAttr>(getUniformValue(factor.zeroPoint)))
    zeroPoint = ConstantRange(known.getValue().sext(RangeBits));
  else if (Operation *definer = factor.zeroPoint.getDefiningOp();
           isExtension(definer))
    zeroPoint = getKeptRange(definer);
  return factor.isNegated ? byte.add(zeroPoint) : byte.sub(zeroPoint);
}

bool isExactExtension(Operation *extension, ArrayRef<ByteFactor> factors) {
  return getKeptRange(extension).contains(
      getRange(factors[0]).multiply(getRange(factors[1])));
}

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

/// Whether `value` is the same for all terms of one sum.
static bool isZeroPoint(linalg::LinalgOp op, Value value) {
  SetVector<Value> slice;
  collectSlice(op, value, slice);
  return llvm::all_of(slice, [&](Value source) {
    if (isa<OpResult>(source))
      return !source.getDefiningOp<linalg::IndexOp>();
    OpOperand *input = getInputOf(op, source);
    return input && !variesAlongReduction(op, op.getMatchingIndexingMap(input));
  });
}

/// Takes `zeroPoint` off the factor `rest`, or adds it.
static std::optional<ByteFactor> matchShifted(linalg::LinalgOp op, Value rest,
                                              Value zeroPoint, bool isNegated) {
  if (!isZeroPoint(op, zeroPoint) || isZeroPoint(op, rest))
    return std::nullopt;
  std::optional<ByteFactor> factor = ByteFactor::match(op, rest);
  if (isUniformlyZero(zeroPoint))
    return factor;
  if (!factor || factor->zeroPoint)
    return std::nullopt;
  factor->zeroPoint = zeroPoint;
  factor->isNegated = isNegated;
  return factor;
}

std::optional<ByteFactor> ByteFactor::match(linalg::LinalgOp op, Value value) {
  auto type = dyn_cast<IntegerType>(value.getType());
  if (!type || type.getWidth() > MaxFactorBits)
    return std::nullopt;
  if (OpOperand *input = getInputOf(op, value)) {
    if (!type.isSignlessInteger(8) || op.isScalar(input))
      return std::nullopt;
    return ByteFactor{.bytes = input};
  }

  Operation *definer = value.getDefiningOp();
  if (isExtension(definer)) {
    Value narrow = definer->getOperand(0);
    std::optional<ByteFactor> factor = match(op, narrow);
    // A bare byte has the sign that its first extension gives it.
    if (factor && isa<BlockArgument>(narrow))
      factor->isSigned = isa<arith::ExtSIOp>(definer);
    if (factor && getKeptRange(definer).contains(getRange(*factor)))
      return factor;
  } else if (auto difference = dyn_cast_if_present<arith::SubIOp>(definer)) {
    return matchShifted(op, difference.getLhs(), difference.getRhs(),
                        /*isNegated=*/false);
  } else if (auto sum = dyn_cast_if_present<arith::AddIOp>(definer)) {
    return isZeroPoint(op, sum.getRhs())
               ? matchShifted(op, sum.getLhs(), sum.getRhs(),
                              /*isNegated=*/true)
               : matchShifted(op, sum.getRhs(), sum.getLhs(),
                              /*isNegated=*/true);
  }
  return std::nullopt;
}

std::optional<ByteFactor> ByteFactor::matchFloat(linalg::LinalgOp op,
                                                 Value value) {
  Operation *conversion = value.getDefiningOp();
  if (!isa_and_present<arith::SIToFPOp, arith::UIToFPOp>(conversion) ||
      !getInputOf(op, conversion->getOperand(0)))
    return std::nullopt;
  std::optional<ByteFactor> factor = match(op, conversion->getOperand(0));
  if (factor)
    factor->isSigned = isa<arith::SIToFPOp>(conversion);
  return factor;
}

} // namespace hilt
