// Integer ops that the lanes lack, spelled exactly in those that they have.

#include "compiler/Dialect/Device/Transforms/Arithmetic/Expansions.h"
#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"
#include "compiler/Dialect/Device/Transforms/UniformOps.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::device {
namespace {

std::optional<APInt> getConstant(Value value) {
  APInt constant;
  return matchPattern(value, m_ConstantInt(&constant)) ? std::optional(constant)
                                                       : std::nullopt;
}

Term shiftDown(Term x, Term distance) {
  return apply<arith::ShRUIOp>(x, distance);
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

Term unsignedToF64(Term x) { return toF64(x ^ SignBit) + SignBit; }

Term toUnsigned(Term x) {
  return select(x < SignBit, toI32(x), toI32(x - SignBit) ^ SignBit);
}

/// Through f64, which is exact, so that an f32 is rounded only once.
LogicalResult expandUIToFP(arith::UIToFPOp op, PatternRewriter &rewriter) {
  if (!op.getIn().getType().isInteger(32))
    return rewriter.notifyMatchFailure(op, "the operand is not an i32");
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Term wide = unsignedToF64({builder, op.getIn()});
  rewriter.replaceOp(op,
                     castTo<arith::TruncFOp>(op.getType(), wide).getValue());
  return success();
}

LogicalResult expandFPToUI(arith::FPToUIOp op, PatternRewriter &rewriter) {
  if (!getLaneType(op.getIn().getType()))
    return rewriter.notifyMatchFailure(op, "the lanes cannot hold the operand");
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Term x(builder, op.getIn());
  Term result = op.getType().isInteger(32) ? toUnsigned(x)
                                           : fromI32(op.getType(), toI32(x));
  rewriter.replaceOp(op, result.getValue());
  return success();
}

/// Computes an op on indices or narrow integers in i32.
///   before: %q = arith.divsi %a, %b : i8
///   after:  %q = arith.trunci (arith.divsi (arith.extsi %a), (arith.extsi %b))
template <typename Op, bool IsSigned>
LogicalResult promote(Op op, PatternRewriter &rewriter) {
  auto needsWord = [](Type type) {
    return type.isIntOrIndex() && !type.isInteger(32);
  };
  // A truth value that comes of a comparison stays one.
  bool changesResult = needsWord(op.getType()) && !isa<arith::CmpIOp>(op);
  if (!llvm::all_of(op->getOperandTypes(), getLaneType) ||
      !(changesResult || needsWord(op->getOperand(0).getType())))
    return rewriter.notifyMatchFailure(op, "it has nothing to promote");

  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Type word = builder.getI32Type();
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    if (!needsWord(operand.getType()))
      return operand;
    Term x(builder, operand);
    return (IsSigned || x.getType().isIndex() ? toI32(x)
                                              : castTo<arith::ExtUIOp>(word, x))
        .getValue();
  });
  Value wide;
  if constexpr (std::is_same_v<Op, arith::CmpIOp>)
    wide = Op::create(builder, op.getPredicate(), operands[0], operands[1]);
  else
    wide = Op::create(builder, TypeRange(changesResult ? word : op.getType()),
                      operands);
  rewriter.replaceOp(op, fromI32(op.getType(), {builder, wide}).getValue());
  return success();
}

template <bool IsSigned, typename... Ops>
void addPromotions(RewritePatternSet &patterns) {
  (patterns.add(promote<Ops, IsSigned>), ...);
}

//===----------------------------------------------------------------------===//
// Division
//===----------------------------------------------------------------------===//

/// Of two 32-bit integers in f64, a float with the whole part of their
/// quotient. A quotient that is not whole is at least 2^-33 of itself below the
/// next whole number, so a reciprocal that errs upwards by less than that will
/// do.
Term getQuotient(Term a, Term b, bool byReciprocal) {
  return byReciprocal ? a * ((1 + 0x1p-40) / b) : a / b;
}

Term divideSigned(Term a, Term b) {
  return toI32(getQuotient(toF64(a), toF64(b), isUniform(b.getValue())));
}

Term divideUnsigned(Term a, Term b) {
  std::optional<APInt> divisor = getConstant(b.getValue());
  if (divisor && divisor->isPowerOf2())
    return shiftDown(a, divisor->logBase2());
  Term quotient =
      getQuotient(unsignedToF64(a), unsignedToF64(b), isUniform(b.getValue()));
  // Only a divisor of 1 can leave the first bit set.
  return divisor ? toI32(quotient) : select(isEqual(b, 1), a, toI32(quotient));
}

Term remainderSigned(Term a, Term b) { return a - divideSigned(a, b) * b; }

Term remainderUnsigned(Term a, Term b) {
  std::optional<APInt> divisor = getConstant(b.getValue());
  return divisor && divisor->isPowerOf2() ? a & (b - 1)
                                          : a - divideUnsigned(a, b) * b;
}

//===----------------------------------------------------------------------===//
// Bits and powers
//===----------------------------------------------------------------------===//

Term countOnes(Term x) {
  x = x - (shiftDown(x, 1) & 0x55555555);
  x = (x & 0x33333333) + (shiftDown(x, 2) & 0x33333333);
  return shiftDown(((x + shiftDown(x, 4)) & 0x0f0f0f0f) * 0x01010101, 24);
}

Term countLeadingZeros(Term x) {
  for (int distance : {1, 2, 4, 8, 16})
    x = x | shiftDown(x, distance);
  return 32 - countOnes(x);
}

Term countTrailingZeros(Term x) { return countOnes((x ^ -1) & (x - 1)); }

LogicalResult expandIPowI(math::IPowIOp op, PatternRewriter &rewriter) {
  std::optional<APInt> exponent = getConstant(op.getRhs());
  if (!op.getType().isInteger(32) || !exponent || exponent->isNegative())
    return rewriter.notifyMatchFailure(
        op, "it is no i32 to a constant, natural power");
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Term base(builder, op.getLhs());
  Term power =
      exponent->isZero() ? base.like(1) : raise(base, exponent->getZExtValue());
  rewriter.replaceOp(op, power.getValue());
  return success();
}

} // namespace

void populateIntegerExpansionPatterns(RewritePatternSet &patterns) {
  using namespace arith;
  populateCeilFloorDivExpandOpsPatterns(patterns);
  addPromotions</*IsSigned=*/true, CmpIOp, DivSIOp, RemSIOp, MinSIOp, MaxSIOp,
                ShRSIOp, SIToFPOp, FPToSIOp, math::AbsIOp, math::IPowIOp>(
      patterns);
  addPromotions</*IsSigned=*/false, AddIOp, SubIOp, MulIOp, ShLIOp, DivUIOp,
                RemUIOp, math::CtPopOp>(patterns);
  patterns.add(expandUIToFP).add(expandFPToUI).add(expandIPowI);

  FormulaSet formulas(patterns, {IntegerType::get(patterns.getContext(), 32)});
  formulas.add<DivSIOp>(divideSigned);
  formulas.add<DivUIOp>(divideUnsigned);
  formulas.add<RemSIOp>(remainderSigned);
  formulas.add<RemUIOp>(remainderUnsigned);
  formulas.add<math::AbsIOp>(+[](Term x) { return apply<MaxSIOp>(x, 0 - x); });
  formulas.add<math::CtPopOp>(countOnes);
  formulas.add<math::CountLeadingZerosOp>(countLeadingZeros);
  formulas.add<math::CountTrailingZerosOp>(countTrailingZeros);
}

} // namespace hilt::device
