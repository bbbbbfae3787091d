#include "compiler/runtime/Conversions.h"

#include "compiler/runtime/math/Float.h"
#include "compiler/runtime/math/Math.h"

namespace hilt::runtime {

static uint32_t getHigh(uint64_t value) { return value >> 32; }
static uint32_t getLow(uint64_t value) { return value; }

static uint64_t getMagnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : value;
}

static int64_t withSign(uint64_t magnitude, bool negative) {
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

Division<uint64_t> divide(uint64_t dividend, uint64_t divisor) {
  if (divisor == 0 || divisor > dividend)
    return {0, dividend};
  if (getHigh(dividend) == 0)
    return {getLow(dividend) / getLow(divisor),
            getLow(dividend) % getLow(divisor)};

  int shift = __builtin_clzll(divisor) - __builtin_clzll(dividend);
  uint64_t quotient = 0;
  for (divisor <<= shift; shift >= 0; --shift, divisor >>= 1) {
    quotient <<= 1;
    if (dividend >= divisor) {
      dividend -= divisor;
      quotient |= 1;
    }
  }
  return {quotient, dividend};
}

Division<int64_t> divide(int64_t dividend, int64_t divisor) {
  auto [quotient, remainder] =
      divide(getMagnitude(dividend), getMagnitude(divisor));
  return {withSign(quotient, (dividend < 0) != (divisor < 0)),
          withSign(remainder, dividend < 0)};
}

double toDouble(uint64_t value) {
  return math::fma(getHigh(value), 0x1p32, getLow(value));
}

double toDouble(int64_t value) {
  return math::fma(static_cast<int32_t>(value >> 32), 0x1p32, getLow(value));
}

float toFloat(uint64_t value) {
  // Rounding twice could break a tie that is none. So the bits that a double
  // would lose fold into one that it keeps.
  constexpr uint64_t Lost = 0x7ff;
  if (value >> 53 != 0 && (value & Lost) != 0)
    value = (value & ~Lost) | (Lost + 1);
  return static_cast<float>(toDouble(value));
}

float toFloat(int64_t value) {
  const float magnitude = toFloat(getMagnitude(value));
  return value < 0 ? -magnitude : magnitude;
}

uint64_t toUnsigned(double value) {
  const auto high = static_cast<uint32_t>(value * 0x1p-32);
  const auto low = static_cast<uint32_t>(value - high * 0x1p32);
  return uint64_t{high} << 32 | low;
}

int64_t toSigned(double value) {
  return withSign(toUnsigned(math::abs(value)), value < 0);
}

static uint16_t toShortFloat(double value, int fractionBits) {
  const int bias = (1 << (14 - fractionBits)) - 1;
  const uint32_t infinity = (2 * bias + 1) << fractionBits;
  const uint32_t sign = math::isNegative(value) ? 0x8000 : 0;
  if (math::isNaN(value))
    return sign | infinity | 1 << (fractionBits - 1);

  int exponent = math::getExponent(value);
  if (exponent > bias)
    return sign | infinity;
  if (exponent < 1 - bias)
    exponent = 1 - bias;
  // The leading bit, and any carry from rounding, add to the exponent's field.
  const auto significand = static_cast<uint32_t>(
      math::roundeven(math::ldexp(math::abs(value), fractionBits - exponent)));
  return sign | (((exponent + bias - 1) << fractionBits) + significand);
}

uint16_t toHalf(double value) { return toShortFloat(value, 10); }
uint16_t toBFloat(double value) { return toShortFloat(value, 7); }

float fromHalf(uint16_t bits) {
  const uint32_t fields = (bits & 0x7fffU) << 13;
  const bool isFinite = (bits & 0x7c00) != 0x7c00;
  // The product makes up for the different biases, of subnormals too.
  const float magnitude = isFinite
                              ? __builtin_bit_cast(float, fields) * 0x1p112F
                              : __builtin_bit_cast(float, fields | 0x7f800000);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

} // namespace hilt::runtime
