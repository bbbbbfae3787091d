// Arithmetic is done in binary128, rounded to odd, and then rounded once more
// to the format, which gives the same answer as rounding the exact result.
// APFloat's own overflow and underflow flags differ from the standard's at the
// edges, so they are derived here.
#include "tests/rtl/fpu/FpuModel.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

#include <array>

using llvm::APFloat;
using llvm::APInt;
using llvm::fltSemantics;
using llvm::RoundingMode;

namespace hilt::test {
namespace {

constexpr std::array RoundingModes{
    RoundingMode::NearestTiesToEven, RoundingMode::TowardZero,
    RoundingMode::TowardNegative, RoundingMode::TowardPositive,
    RoundingMode::NearestTiesToAway};

const fltSemantics &formatOf(bool isDouble) {
  return isDouble ? APFloat::IEEEdouble() : APFloat::IEEEsingle();
}

APFloat decode(const fltSemantics &format, uint64_t bits) {
  return {format, APInt(64, bits).trunc(APFloat::getSizeInBits(format))};
}

/// Every NaN becomes the canonical one.
uint64_t encode(const APFloat &x) {
  return (x.isNaN() ? APFloat::getQNaN(x.getSemantics()) : x)
      .bitcastToAPInt()
      .getZExtValue();
}

APFloat convert(APFloat x, const fltSemantics &format, RoundingMode mode) {
  bool losesInfo = false;
  x.convert(format, mode, &losesInfo);
  return x;
}

APFloat widen(const APFloat &x) {
  return convert(x, APFloat::IEEEquad(), RoundingMode::TowardZero);
}

APFloat makeOdd(const APFloat &x) {
  return {x.getSemantics(), x.bitcastToAPInt() | 1};
}

unsigned invalidIf(bool invalid) { return invalid ? Invalid : 0; }

FpResult roundTo(const fltSemantics &format, RoundingMode mode,
                 const APFloat &wide, unsigned flags) {
  APFloat result = convert(wide, format, mode);
  if (!wide.isFiniteNonZero())
    return {encode(result), flags};

  // Overflow and tininess are judged after rounding with unbounded exponents.
  int exponent = ilogb(wide);
  exponent += ilogb(convert(scalbn(wide, -exponent, mode), format, mode));
  if (widen(result) != wide)
    flags |= Inexact;
  if (exponent > APFloat::semanticsMaxExponent(format))
    flags |= Overflow;
  if (exponent < APFloat::semanticsMinExponent(format) && (flags & Inexact))
    flags |= Underflow;
  return {encode(result), flags};
}

using Operator = APFloat::opStatus (APFloat::*)(const APFloat &, RoundingMode);

/// `x op y` in binary128, rounded to odd. `mode` decides the sign of a zero.
APFloat apply(Operator op, const APFloat &x, const APFloat &y,
              RoundingMode mode, unsigned &flags) {
  APFloat result = x;
  APFloat::opStatus status = (result.*op)(y, RoundingMode::TowardZero);
  flags |= invalidIf(status & APFloat::opInvalidOp);
  if (status & APFloat::opDivByZero)
    flags |= DivideByZero;
  if (status & APFloat::opInexact)
    return makeOdd(result);
  result = x;
  (result.*op)(y, mode);
  return result;
}

/// The square root in binary128, rounded to odd.
APFloat squareRoot(const APFloat &x, unsigned &flags) {
  if (x.isNaN() || x.isZero() || x.isPosInfinity())
    return x;
  if (x.isNegative()) {
    flags |= Invalid;
    return APFloat::getQNaN(x.getSemantics());
  }

  constexpr RoundingMode Exact = RoundingMode::TowardZero;
  int halfScale = 64 - ilogb(x) / 2;
  llvm::APSInt radicand(192);
  bool isExact = false;
  scalbn(x, 2 * halfScale, Exact).convertToInteger(radicand, Exact, &isExact);

  APInt root = radicand.sqrt();
  while ((root * root).ugt(radicand))
    --root;
  if (root * root != static_cast<const APInt &>(radicand))
    root |= 1;
  APFloat result(x.getSemantics());
  result.convertFromAPInt(root, /*IsSigned=*/false, Exact);
  return scalbn(result, -halfScale, Exact);
}

FpResult arithmetic(FpOp op, RoundingMode mode, const APFloat &a,
                    const APFloat &b, const APFloat &c) {
  unsigned flags =
      invalidIf(a.isSignaling() || (op != FpOp::Sqrt && b.isSignaling()) ||
                (op == FpOp::Fma && c.isSignaling()));
  APFloat x = widen(a);
  if (op == FpOp::Add)
    x = apply(&APFloat::add, x, widen(b), mode, flags);
  else if (op == FpOp::Sub)
    x = apply(&APFloat::subtract, x, widen(b), mode, flags);
  else if (op == FpOp::Div)
    x = apply(&APFloat::divide, x, widen(b), mode, flags);
  else if (op == FpOp::Sqrt)
    x = squareRoot(x, flags);
  else // The product is exact.
    x = apply(&APFloat::multiply, x, widen(b), mode, flags);
  if (op == FpOp::Fma)
    x = apply(&APFloat::add, x, widen(c), mode, flags);
  return roundTo(a.getSemantics(), mode, x, flags);
}

uint64_t relation(const APFloat &a, const APFloat &b) {
  return (a < b) | (a == b) << 1 | (a > b) << 2 | (a.isNaN() || b.isNaN()) << 3;
}

uint64_t classify(const APFloat &a) {
  // LLVM has the two NaN classes first; RISC-V has them last.
  unsigned mask = a.classify();
  return mask >> 2 | (mask & 3) << 8;
}

FpResult toInteger(const APFloat &a, RoundingMode mode, bool isUnsigned) {
  llvm::APSInt result(32, isUnsigned);
  bool isExact = false;
  APFloat::opStatus status = a.convertToInteger(result, mode, &isExact);
  if (status != APFloat::opInvalidOp)
    return {result.getZExtValue(), status == APFloat::opOK ? 0U : Inexact};
  result = a.isNegative() && !a.isNaN()
               ? llvm::APSInt::getMinValue(32, isUnsigned)
               : llvm::APSInt::getMaxValue(32, isUnsigned);
  return {result.getZExtValue(), Invalid};
}

} // namespace

FpResult evaluate(const FpRequest &request) {
  const fltSemantics &format = formatOf(request.isDouble);
  RoundingMode mode = RoundingModes.at(request.round);
  APFloat a = decode(format, request.a);
  APFloat b = decode(format, request.b);
  unsigned signaling = invalidIf(a.isSignaling() || b.isSignaling());

  switch (request.op) {
  case FpOp::Min:
    return {encode(minimumnum(a, b)), signaling};
  case FpOp::Max:
    return {encode(maximumnum(a, b)), signaling};
  case FpOp::Minimum:
    return {encode(minimum(a, b)), signaling};
  case FpOp::Maximum:
    return {encode(maximum(a, b)), signaling};
  case FpOp::Compare:
    return {relation(a, b), signaling};
  case FpOp::CompareSignaling:
    return {relation(a, b), invalidIf(a.isNaN() || b.isNaN())};
  case FpOp::Classify:
    return {classify(a), 0};
  case FpOp::ToInt:
  case FpOp::ToUint:
    return toInteger(a, mode, request.op == FpOp::ToUint);
  case FpOp::FromInt:
  case FpOp::FromUint: {
    APFloat wide(APFloat::IEEEquad());
    wide.convertFromAPInt(APInt(32, uint32_t(request.a)),
                          request.op == FpOp::FromInt, mode);
    return roundTo(format, mode, wide, 0);
  }
  case FpOp::Convert: {
    APFloat source = decode(formatOf(!request.isDouble), request.a);
    return roundTo(format, mode, widen(source),
                   invalidIf(source.isSignaling()));
  }
  default:
    return arithmetic(request.op, mode, a, b, decode(format, request.c));
  }
}

} // namespace hilt::test
