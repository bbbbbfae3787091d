#include "harness/verdict/Compare.h"

#include "compiler/Driver/Program.h"
#include "harness/reference/Reference.h"
#include "harness/tensors/Elements.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <limits>

namespace hilt {
namespace {

constexpr int64_t MaxElementsShown = 5;

struct Limits {
  double rtol;
  double atol;
};

/// The relative terms cover math functions that round differently from the
/// host's. The absolute ones excuse only subnormals, since anything more would
/// hide errors in data of a small scale.
constexpr Limits F32Defaults{1e-5, std::numeric_limits<float>::min()};
constexpr Limits F64Defaults{1e-12, std::numeric_limits<double>::min()};

Limits getLimits(const Tolerance &tolerance, ElementType element) {
  Limits defaults = element == ElementType::F32 ? F32Defaults : F64Defaults;
  return {tolerance.rtol.value_or(defaults.rtol),
          tolerance.atol.value_or(defaults.atol)};
}

/// Whether an element consists of copies of `word`.
bool isFilledWith(const Tensor &tensor, int64_t index, uint32_t word) {
  return getBits(tensor, index) == (getByteSize(tensor.type.element) == 8
                                        ? llvm::Make_64(word, word)
                                        : word);
}

/// What unwritten global memory holds.
bool isPoison(const Tensor &tensor, int64_t index) {
  return isFilledWith(tensor, index, Program::PoisonWord);
}

bool isUnwritten(const Tensor &got, const Tensor &want, int64_t index) {
  // An unwritten scratchpad holds all ones, but so may a user's own NaN.
  return isPoison(got, index) || (isFilledWith(got, index, ~0U) &&
                                  getBits(got, index) != getBits(want, index));
}

std::optional<std::string>
compareElements(const Tensor &got, const Tensor &want, Annotator annotate,
                llvm::function_ref<bool(int64_t)> passes,
                llvm::function_ref<double(int64_t)> getAllowance = nullptr) {
  if (got.type != want.type)
    return "it is " + toString(got.type) + ", not " + toString(want.type);
  int64_t total = want.getNumValues();
  int64_t count = 0;
  std::string lines;
  for (int64_t i = 0; i < total; ++i) {
    if (passes(i) || ++count > MaxElementsShown)
      continue;
    lines += llvm::formatv("\n  {0}: got {1}{2}, want {3}",
                           formatIndex(want, i), formatElement(got, i),
                           isPoison(got, i) ? " (never written)" : "",
                           formatElement(want, i));
    if (getAllowance && std::isfinite(getFloat(want, i)))
      lines += llvm::formatv(" within {0:e1}", getAllowance(i));
    if (annotate)
      lines += annotate(i);
  }
  if (count == 0)
    return std::nullopt;
  return llvm::formatv("{0} of {1} {2}{3}", count, total,
                       want.isSparse() ? "entries" : "elements", lines);
}

/// The rule for each element of a tensor of floats.
class FloatCheck {
public:
  FloatCheck(const Tensor &got, const Tensor &want,
             llvm::ArrayRef<double> noise, const Tolerance &tolerance)
      : got(got), want(want), noise(noise),
        limits(getLimits(tolerance, want.type.element)),
        factor(tolerance.noiseFactor.value_or(RecommendedNoiseFactor)) {}

  double getAllowance(int64_t i) const {
    return limits.atol + limits.rtol * std::abs(getFloat(want, i)) +
           getNoise(i);
  }

  bool passes(int64_t i) const {
    if (isUnwritten(got, want, i))
      return false;
    if (std::isinf(getNoise(i)))
      return true;
    double actual = getFloat(got, i);
    double wanted = getFloat(want, i);
    if (std::isnan(wanted))
      return std::isnan(actual);
    if (std::isinf(wanted) || std::isinf(actual))
      return actual == wanted;
    return std::abs(actual - wanted) <= getAllowance(i);
  }

private:
  double getNoise(int64_t i) const {
    return i < std::ssize(noise) && factor > 0 ? factor * noise[i] : 0;
  }

  const Tensor &got;
  const Tensor &want;
  llvm::ArrayRef<double> noise;
  Limits limits;
  double factor;
};

} // namespace

std::optional<std::string> compareValues(const Tensor &got, const Tensor &want,
                                         llvm::ArrayRef<double> noise,
                                         const Tolerance &tolerance,
                                         Annotator annotate) {
  if (!isFloat(want.type.element))
    return compareBits(got, want, annotate);
  const FloatCheck check(got, want, noise, tolerance);
  return compareElements(
      got, want, annotate, [&](int64_t i) { return check.passes(i); },
      [&](int64_t i) { return check.getAllowance(i); });
}

bool isWithinSpread(const Tensor &got, const Tensor &want,
                    llvm::ArrayRef<double> noise, const Tolerance &tolerance,
                    const Spread &spread) {
  if (got.type != want.type)
    return false;
  const FloatCheck check(got, want, noise, tolerance);
  long double squares = 0;
  int64_t strays = 0;
  for (int64_t i = 0, count = want.getNumValues(); i < count; ++i) {
    if (isFloat(want.type.element) && check.passes(i))
      continue;
    long double error = std::abs(getNumber(got, i) - getNumber(want, i));
    if (std::isnan(error) || error > spread.largest)
      return false;
    squares += error * error;
    if (error > 0 && !spread.reached[i])
      ++strays;
  }
  return std::sqrt(squares) <= spread.norm && strays <= spread.strays;
}

Tolerance getRuntimeTolerance(const Tolerance &tolerance, ElementType element,
                              unsigned precision) {
  constexpr int SinglePrecision = std::numeric_limits<float>::digits;
  // Runtimes compute a sigmoid as 1/2 plus a rational function, which leaves
  // an error of a few last bits of that half however small the result is.
  constexpr double SingleAtol = 2 * std::numeric_limits<float>::epsilon();
  constexpr double DoubleAtol = 2 * std::numeric_limits<double>::epsilon();
  // Noise is measured with errors of 8 epsilons, and true ones reach a half.
  constexpr double NoisePerRounding = 16;

  Tolerance result = tolerance;
  const int lostBits = SinglePrecision - static_cast<int>(precision);
  result.atol = tolerance.atol.value_or(
      element == ElementType::F32 || lostBits > 0 ? SingleAtol : DoubleAtol);
  if (lostBits > 0) {
    result.rtol = tolerance.rtol.value_or(
        std::ldexp(std::numeric_limits<float>::epsilon(), lostBits + 1));
    result.noiseFactor =
        std::ldexp(tolerance.noiseFactor.value_or(RecommendedNoiseFactor) /
                       NoisePerRounding,
                   lostBits);
  }
  return result;
}

std::optional<std::string>
compareBitsOrNaN(const Tensor &got, const Tensor &want, Annotator annotate) {
  if (!isFloat(want.type.element))
    return compareBits(got, want, annotate);
  return compareElements(got, want, annotate, [&](int64_t i) {
    return std::isnan(getFloat(want, i))
               ? std::isnan(getFloat(got, i)) && !isUnwritten(got, want, i)
               : getBits(got, i) == getBits(want, i);
  });
}

std::optional<std::string> compareBits(const Tensor &got, const Tensor &want,
                                       Annotator annotate) {
  return compareElements(got, want, annotate, [&](int64_t i) {
    return getBits(got, i) == getBits(want, i);
  });
}

} // namespace hilt
