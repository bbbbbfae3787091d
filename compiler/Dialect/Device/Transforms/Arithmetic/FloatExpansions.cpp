// Ops on floats that the lanes lack, spelled in those that they have.

#include "compiler/Dialect/Device/Transforms/Arithmetic/Expansions.h"
#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"

#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;

namespace hilt::device {
namespace {

//===----------------------------------------------------------------------===//
// Rounding and classes
//===----------------------------------------------------------------------===//

// Upstream's expansions of these go through i64, which the lanes lack.

int getPrecision(Term x) {
  return static_cast<int>(cast<FloatType>(x.getType()).getFPMantissaWidth());
}

/// `size` is not negative.
Term roundSize(Term size) {
  // From here on all floats are whole.
  const double whole = std::ldexp(1, getPrecision(size) - 1);
  return select(size < whole, (size + whole) - whole, size);
}

Term truncateSize(Term size) {
  Term nearest = roundSize(size);
  return select(nearest > size, nearest - 1, nearest);
}

Term roundToEven(Term x) { return copySign(roundSize(abs(x)), x); }
Term truncate(Term x) { return copySign(truncateSize(abs(x)), x); }

Term round(Term x) {
  // With a full half, the float just below a half would be rounded up.
  const double almostHalf = 0.5 - std::ldexp(0.5, -getPrecision(x));
  return copySign(truncateSize(abs(x) + almostHalf), x);
}

Term floor(Term x) {
  Term nearest = roundToEven(x);
  return select(nearest > x, nearest - 1, nearest);
}

/// Adding 1 instead would lose the sign of a zero.
Term ceil(Term x) { return -floor(-x); }

Term isNaN(Term x) {
  return Term::build<arith::CmpFOp>({x, x}, arith::CmpFPredicate::UNO);
}
Term isInfinite(Term x) { return isEqual(abs(x), Infinity); }
Term isFinite(Term x) { return abs(x) < Infinity; }

Term isNormal(Term x) {
  const double least = x.getType().isF32() ? std::numeric_limits<float>::min()
                                           : std::numeric_limits<double>::min();
  Term size = abs(x);
  return Term::build<arith::CmpFOp>({size, least}, arith::CmpFPredicate::OGE) &
         (size < Infinity);
}

//===----------------------------------------------------------------------===//
// Constant powers
//===----------------------------------------------------------------------===//

Term raiseSigned(Term base, int64_t exponent) {
  if (exponent == 0)
    return base.like(1);
  Term power = raise(base, std::abs(exponent));
  return exponent < 0 ? 1 / power : power;
}

///   before: %y = math.fpowi %x, -3
///   after:  %y = 1 / (%x * (%x * %x))
LogicalResult expandFPowI(math::FPowIOp op, PatternRewriter &rewriter) {
  APInt exponent;
  if (!matchPattern(op.getRhs(), m_ConstantInt(&exponent)))
    return rewriter.notifyMatchFailure(op, "the exponent is not a constant");
  // The core multiplies in another order for the one without a magnitude.
  if (!exponent.isSignedIntN(32) || exponent.isMinSignedValue())
    return rewriter.notifyMatchFailure(op, "the exponent is too large");
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  rewriter.replaceOp(
      op,
      raiseSigned({builder, op.getLhs()}, exponent.getSExtValue()).getValue());
  return success();
}

/// Small multiples of a half need only products and a root, in f64 too.
///   before: %y = math.powf %x, 1.5
///   after:  %y = %x * sqrt(%x), but positive for -0 and for -infinity
LogicalResult expandSimplePowF(math::PowFOp op, PatternRewriter &rewriter) {
  // The error grows with the exponent.
  constexpr double MaxExponent = 8;
  APFloat constant(0.0);
  if (!matchPattern(op.getRhs(), m_ConstantFloat(&constant)))
    return rewriter.notifyMatchFailure(op, "the exponent is not a constant");
  const double exponent = constant.convertToDouble();
  if (std::abs(exponent) > MaxExponent || std::fmod(exponent, 0.5) != 0)
    return rewriter.notifyMatchFailure(
        op, "the exponent is no small multiple of a half");

  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Term x(builder, op.getLhs());
  const auto whole = static_cast<int64_t>(exponent);
  Term power = 0;
  if (exponent == static_cast<double>(whole)) {
    power = raiseSigned(x, whole);
  } else {
    power = abs(sqrt(select(isEqual(x, -Infinity), Infinity, x)));
    if (whole != 0)
      power = power * raise(abs(x), std::abs(whole));
    if (exponent < 0)
      power = 1 / power;
  }
  rewriter.replaceOp(op, power.getValue());
  return success();
}

LogicalResult splitSincos(math::SincosOp op, PatternRewriter &rewriter) {
  Value sin = math::SinOp::create(rewriter, op.getLoc(), op.getOperand());
  Value cos = math::CosOp::create(rewriter, op.getLoc(), op.getOperand());
  rewriter.replaceOp(op, {sin, cos});
  return success();
}

} // namespace

void populateFloatExpansionPatterns(RewritePatternSet &patterns) {
  math::populateExpansionPatterns(patterns, {"clampf"});
  patterns.add(expandFPowI).add(splitSincos);
  patterns.add(expandSimplePowF, /*benefit=*/2);

  Builder builder(patterns.getContext());
  FormulaSet formulas(patterns, {builder.getF32Type(), builder.getF64Type()});
  formulas.add<math::RoundEvenOp>(roundToEven);
  formulas.add<math::TruncOp>(truncate);
  formulas.add<math::RoundOp>(round);
  formulas.add<math::FloorOp>(floor);
  formulas.add<math::CeilOp>(ceil);
  formulas.add<math::IsNaNOp>(isNaN);
  formulas.add<math::IsInfOp>(isInfinite);
  formulas.add<math::IsFiniteOp>(isFinite);
  formulas.add<math::IsNormalOp>(isNormal);
}

} // namespace hilt::device
