// Transcendental functions of f32, without branches or tables.
//
// Most of upstream's approximations give up on large, subnormal or infinite
// arguments, so only a few are used. A lane is as quick in f64 as in f32, which
// makes f64 the cheapest cure wherever digits cancel. Each polynomial is a
// minimax fit for the relative error of its function; its comment gives the
// interval and the error before rounding.

#include "compiler/Dialect/Device/Transforms/Arithmetic/Expansions.h"
#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"

#include "mlir/Dialect/Math/Transforms/Passes.h"

#include <bit>
#include <limits>
#include <numbers>

using namespace mlir;

namespace hilt::device {
namespace {

using std::numbers::ln2, std::numbers::log2e, std::numbers::pi;

constexpr double NaN = std::numeric_limits<double>::quiet_NaN();
constexpr int FractionBits = 23;
constexpr int ExponentBias = 127;

/// The constant term comes first.
Term polynomial(Term x, ArrayRef<double> coefficients) {
  Term sum = coefficients.back();
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = fma(sum, x, coefficient);
  return sum;
}

/// A NaN stays one.
Term clamp(Term x, double low, double high) {
  return apply<arith::MinimumFOp>(apply<arith::MaximumFOp>(x, low), high);
}

/// `y`, or `x` itself where a function of slope 1 through 0 rounds to that.
Term unlessTiny(Term x, Term y) { return select(abs(x) < 0x1p-25, x, y); }

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

/// 2^n as two factors, so that a product with it can overflow or be subnormal.
struct PowerOfTwo {
  /// The last 9 bits of `biased` are n plus twice the exponent's bias.
  explicit PowerOfTwo(Term biased) : PowerOfTwo(biased, biased >> 1) {}
  PowerOfTwo(Term biased, Term half)
      : first(reinterpret(half << FractionBits)),
        second(reinterpret((biased - half) << FractionBits)) {}

  Term scale(Term x) const { return x * first * second; }

  Term first, second;
};

/// e^x 2^shift = 2^n (1 + r slope), for an x that is clamped to f32's range.
struct Exponential {
  static Exponential of(Term x, int shift = 0) {
    const double rounder = getRounder(x.getType()) + 2 * ExponentBias + shift;
    Term biased = fma(x, log2e, rounder);
    Term n = biased - rounder;
    constexpr double Ln2High = static_cast<float>(ln2);
    Term r = fma(n, Ln2High - ln2, fma(n, -Ln2High, x));
    // |r| <= ln(2) / 2; 2^-26.
    Term slope = polynomial(r, {1, 0.49999997, 0.166665435, 0.0416672006,
                                0.00836653821, 0.0013882519});
    return {PowerOfTwo(reinterpret(biased)), r, slope};
  }
  Term get() const { return power.scale(fma(r, slope, 1)); }

  PowerOfTwo power;
  Term r, slope;
};

Term exp(Term x) { return Exponential::of(clamp(x, -105, 90)).get(); }

/// 2^x as an f32, of an f32 or an f64.
Term exp2(Term x) {
  x = clamp(x, -152, 129);
  const double rounder = getRounder(x.getType()) + 2 * ExponentBias;
  Term biased = x + rounder;
  Term r = x - (biased - rounder);
  // |r| <= 1 / 2; 2^-34.
  Term y = polynomial(r, {1, 0.693147180704753, 0.240226510670051,
                          0.0555041036534826, 0.00961803806028761,
                          0.00133339354227888, 0.000154667811468896,
                          1.5196114923771e-05});
  return PowerOfTwo(x.getType().isF32()
                        ? reinterpret(biased)
                        : toI32(biased - getRounder(x.getType())))
      .scale(toF32(y));
}

Term expm1(Term x) {
  // Halved, so that the power of two is finite.
  auto [half, r, slope] = Exponential::of(clamp(x, -20, 88.8), -1);
  Term power = half.first * half.second;
  return unlessTiny(x, fma(r * power, slope, power - 0.5) * 2);
}

/// e^|x| / 2, which is finite for longer than e^|x|.
Term halfExp(Term x) {
  return Exponential::of(apply<arith::MinimumFOp>(abs(x), 90), -1).get();
}

Term cosh(Term x) {
  Term half = halfExp(x);
  return half + 0.25 / half;
}

Term sinh(Term x) {
  Term half = halfExp(x);
  Term large = copySign(half - 0.25 / half, x);
  // |x| <= 1; 2^-25.
  Term small =
      x * polynomial(x * x, {1, 0.166667163, 0.00833028369, 0.000203721938});
  return select(abs(x) < 1, small, large);
}

//===----------------------------------------------------------------------===//
// Logarithms and powers
//===----------------------------------------------------------------------===//

/// x = 2^exponent (1 + fraction), with 1 + fraction within a factor of sqrt(2)
/// of 1.
struct Logarithm {
  /// `x` is positive, finite and normal.
  static Logarithm ofNormal(Term x) {
    constexpr int Least = std::bit_cast<int>(std::numbers::sqrt2_v<float> / 2);
    Term bits = reinterpret(x);
    Term exponent = (bits - Least) >> FractionBits;
    return {exponent, reinterpret(bits - (exponent << FractionBits)) - 1};
  }
  /// `x` is positive and finite.
  static Logarithm of(Term x) {
    Term isSubnormal = x < std::numeric_limits<float>::min();
    auto [exponent, fraction] =
        ofNormal(select(isSubnormal, x * (1 << FractionBits), x));
    return {select(isSubnormal, exponent - FractionBits, exponent), fraction};
  }

  Term getNatural() const {
    // 2^-25.
    Term curve = polynomial(fraction, {-0.499999911, 0.333339512, -0.250017554,
                                       0.199620724, -0.165705204, 0.149179816,
                                       -0.143074393, 0.0873472467});
    return fma(toF32(exponent), ln2, fma(fraction * fraction, curve, fraction));
  }
  /// An f64, with the digits that a power needs.
  Term getBinary() const {
    Term wide = toF64(fraction);
    // 2^-33.
    Term slope = polynomial(
        wide, {1.44269504093942, -0.721347525218072, 0.48089832070724,
               -0.360672799947719, 0.288540644317454, -0.240504194060323,
               0.206096257991273, -0.179046703519484, 0.159001274725936,
               -0.156983308072691, 0.154859033725139, -0.0863460046861459});
    return fma(wide, slope, toF64(exponent));
  }

  Term exponent, fraction;
};

/// `y`, a logarithm of `x` in either type, if `x` is positive and finite.
Term withLogLimits(Term x, Term y) {
  Term limit = select(isEqual(x, 0), y.like(-Infinity), NaN);
  return select(x > 0, select(x < Infinity, y, Infinity), limit);
}

Term log(Term x) { return withLogLimits(x, Logarithm::of(x).getNatural()); }
Term wideLog2(Term x) { return withLogLimits(x, Logarithm::of(x).getBinary()); }
Term log2(Term x) { return toF32(wideLog2(x)); }
Term log10(Term x) { return toF32(wideLog2(x) * (ln2 / std::numbers::ln10)); }

Term log1p(Term x) {
  Term sum = x + 1;
  Logarithm parts = Logarithm::ofNormal(sum);
  // What the sum has lost goes back into the fraction, scaled as that is.
  Term shift = apply<arith::MinSIOp>(parts.exponent, ExponentBias);
  Term scale = reinterpret((ExponentBias - shift) << FractionBits);
  parts.fraction = fma(x - (sum - 1), scale, parts.fraction);
  return unlessTiny(x, withLogLimits(sum, parts.getNatural()));
}

/// log(1 + excess), of an f64 that may be twice the largest f32.
Term wideLog1p(Term excess) {
  Term isHuge = excess > 0x1p64;
  Term y = apply<math::Log1pOp>(toF32(select(isHuge, excess * 0.25, excess)));
  return select(isHuge, y + 2 * ln2, y);
}

Term asinh(Term x) {
  Term size = toF64(abs(x));
  Term y = wideLog1p(size + (sqrt(fma(size, size, 1)) - 1));
  return unlessTiny(x, copySign(y, x));
}

Term acosh(Term x) {
  // The root is a NaN for all x below 1.
  Term wide = toF64(x);
  return wideLog1p((wide - 1) + sqrt(fma(abs(wide), wide, -1)));
}

Term atanh(Term x) {
  Term size = abs(x);
  return copySign(apply<math::Log1pOp>((size + size) / (1 - size)) * 0.5, x);
}

Term cbrt(Term x) { return copySign(exp2(wideLog2(abs(x)) * (1.0 / 3)), x); }

Term isWhole(Term x) { return isEqual(apply<math::RoundEvenOp>(x), x); }

Term pow(Term x, Term y) {
  Term size = abs(x);
  Term power = exp2(wideLog2(size) * toF64(y));
  // These would be 0 times infinity, or have a NaN that does not count.
  Term isOne = isEqual(y, 0) | isEqual(x, 1) |
               (isEqual(size, 1) & isEqual(abs(y), Infinity));
  Term whole = isWhole(y);
  Term isOdd = whole & (isWhole(y * 0.5) ^ 1);
  Term isComplex = (x < 0) & (x > -Infinity) & (whole ^ 1);
  power = select(isOdd, copySign(power, x), power);
  return select(isOne, 1, select(isComplex, NaN, power));
}

//===----------------------------------------------------------------------===//
// Trigonometric functions
//===----------------------------------------------------------------------===//

/// |x| / pi less an even number, as an f64 that is right to about 2^-53.
Term getHalfTurns(Term x) {
  // 1 / pi as the sum of two f64. A large f32 is a multiple of a large power of
  // two, for which the leading bits give whole turns, and so are left out. That
  // keeps the product below 2^51, as in Payne and Hanek's reduction.
  struct Band {
    double from, high, low;
  };
  constexpr std::array<Band, 4> Bands{
      {{0, 0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56},
       {0x1p52, 0x1.c9c882a53f84fp-30, -0x1.4170565911f92p-84},
       {0x1p78, -0x1.6b01ec5417056p-56, -0x1.6447e493ad4cep-110},
       {0x1p104, -0x1.505c1596447e5p-82, 0x1.b14acc9e21c82p-136}}};
  Term size = toF64(abs(x));
  Term high = size.like(Bands.front().high);
  Term low = size.like(Bands.front().low);
  for (const Band &band : llvm::drop_begin(Bands)) {
    Term isBelow = size < band.from;
    high = select(isBelow, high, band.high);
    low = select(isBelow, low, band.low);
  }
  const double toEven = 2 * getRounder(size.getType());
  return fma(size, low, fma(size, high, toEven - fma(size, high, toEven)));
}

Term getNearest(Term x) {
  return (x + getRounder(x.getType())) - getRounder(x.getType());
}

/// sin(pi x) of an f64.
Term sinPi(Term x) {
  // |x| <= 1 / 2; 2^-35.
  return x * polynomial(x * x, {3.14159265352334, -5.1677127621157,
                                2.55016324031539, -0.599251330084479,
                                0.0820464787381134, -0.00702216339062743});
}

/// `y`, negated where the first bit of `sign` is set.
Term flip(Term y, Term sign) {
  return reinterpret(reinterpret(y) ^ (sign & std::numeric_limits<int>::min()));
}

Term sin(Term x) {
  Term angle = getHalfTurns(x);
  Term whole = getNearest(angle);
  return flip(toF32(sinPi(angle - whole)),
              (toI32(whole) << 31) ^ reinterpret(x));
}

Term cos(Term x) {
  Term angle = getHalfTurns(x);
  Term whole = getNearest(angle);
  return flip(toF32(sinPi(0.5 - abs(angle - whole))), toI32(whole) << 31);
}

Term tan(Term x) {
  Term angle = getHalfTurns(x);
  Term rest = angle - getNearest(angle);
  return flip(toF32(sinPi(rest)) / toF32(sinPi(0.5 - abs(rest))),
              reinterpret(x));
}

/// The arc tangent of `slope`, or of its reciprocal if `isSteep`.
Term getAngle(Term slope, Term isSteep) {
  // 0 <= slope <= 1; 2^-25.
  Term angle = slope * polynomial(slope * slope,
                                  {1, -0.333331525, 0.199937731, -0.142110571,
                                   0.10666015, -0.0755224079, 0.0432122126,
                                   -0.0163681637, 0.00292075519});
  return select(isSteep, pi / 2 - angle, angle);
}

Term atan(Term x) {
  Term size = abs(x);
  Term isSteep = size > 1;
  return copySign(getAngle(select(isSteep, 1 / size, size), isSteep), x);
}

Term atan2(Term y, Term x) {
  Term rise = abs(y);
  Term run = abs(x);
  Term least = apply<arith::MinimumFOp>(rise, run);
  Term most = apply<arith::MaximumFOp>(rise, run);
  // Two zeros make no angle, and two infinities a diagonal.
  Term slope = select(isEqual(most, 0), 0,
                      select(isEqual(least, Infinity), 1, least / most));
  Term angle = getAngle(slope, rise > run);
  return copySign(select(reinterpret(x) < 0, pi - angle, angle), y);
}

} // namespace

void populateApproximationPatterns(RewritePatternSet &patterns) {
  populateMathPolynomialApproximationPatterns(patterns, [](StringRef name) {
    return llvm::is_contained<StringRef>(
        {math::AcosOp::getOperationName(), math::AsinOp::getOperationName(),
         math::ErfOp::getOperationName(), math::ErfcOp::getOperationName(),
         math::TanhOp::getOperationName()},
        name);
  });

  FormulaSet formulas(patterns, {Float32Type::get(patterns.getContext())});
  formulas.add<math::ExpOp>(exp);
  formulas.add<math::Exp2Op>(exp2);
  formulas.add<math::ExpM1Op>(expm1);
  formulas.add<math::CoshOp>(cosh);
  formulas.add<math::SinhOp>(sinh);
  formulas.add<math::LogOp>(log);
  formulas.add<math::Log2Op>(log2);
  formulas.add<math::Log10Op>(log10);
  formulas.add<math::Log1pOp>(log1p);
  formulas.add<math::AsinhOp>(asinh);
  formulas.add<math::AcoshOp>(acosh);
  formulas.add<math::AtanhOp>(atanh);
  formulas.add<math::CbrtOp>(cbrt);
  formulas.add<math::PowFOp>(pow);
  formulas.add<math::SinOp>(sin);
  formulas.add<math::CosOp>(cos);
  formulas.add<math::TanOp>(tan);
  formulas.add<math::AtanOp>(atan);
  formulas.add<math::Atan2Op>(atan2);
}

} // namespace hilt::device
