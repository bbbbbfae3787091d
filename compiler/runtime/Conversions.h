// Arithmetic on types that RV32IMFD lacks: 64-bit integers and 16-bit floats.
#pragma once

#include <stdint.h>

namespace hilt::runtime {

template <typename T>
struct Division {
  T quotient;
  T remainder;
};

/// As C divides. A divisor of 0 gives an unspecified result, and no trap.
Division<uint64_t> divide(uint64_t dividend, uint64_t divisor);
Division<int64_t> divide(int64_t dividend, int64_t divisor);

/// These round to nearest, ties to even.
double toDouble(uint64_t value);
double toDouble(int64_t value);
float toFloat(uint64_t value);
float toFloat(int64_t value);

/// These truncate. The result must be in range.
uint64_t toUnsigned(double value);
int64_t toSigned(double value);

/// The bits of the nearest IEEE binary16 or bfloat16.
uint16_t toHalf(double value);
uint16_t toBFloat(double value);
float fromHalf(uint16_t bits);

} // namespace hilt::runtime
