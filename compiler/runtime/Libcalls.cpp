// Gives the runtime's arithmetic the names by which LLVM's code calls it.

#include "compiler/runtime/Conversions.h"
#include "compiler/runtime/math/Math.h"

using namespace hilt::runtime;

extern "C" {

int64_t __divdi3(int64_t a, int64_t b) { return divide(a, b).quotient; }
int64_t __moddi3(int64_t a, int64_t b) { return divide(a, b).remainder; }
uint64_t __udivdi3(uint64_t a, uint64_t b) { return divide(a, b).quotient; }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return divide(a, b).remainder; }

double __floatdidf(int64_t x) { return toDouble(x); }
double __floatundidf(uint64_t x) { return toDouble(x); }
float __floatdisf(int64_t x) { return toFloat(x); }
float __floatundisf(uint64_t x) { return toFloat(x); }
int64_t __fixdfdi(double x) { return toSigned(x); }
int64_t __fixsfdi(float x) { return toSigned(x); }
uint64_t __fixunsdfdi(double x) { return toUnsigned(x); }
uint64_t __fixunssfdi(float x) { return toUnsigned(x); }

float __extendhfsf2(_Float16 x) {
  return fromHalf(__builtin_bit_cast(uint16_t, x));
}
_Float16 __truncdfhf2(double x) {
  return __builtin_bit_cast(_Float16, toHalf(x));
}
_Float16 __truncsfhf2(float x) { return __truncdfhf2(x); }
__bf16 __truncdfbf2(double x) {
  return __builtin_bit_cast(__bf16, toBFloat(x));
}
__bf16 __truncsfbf2(float x) { return __truncdfbf2(x); }

// Each f32 function rounds the result of its f64 twin.
#define HILT_UNARY(name)                                                       \
  double name(double x) { return math::name(x); }                              \
  float name##f(float x) { return static_cast<float>(math::name(x)); }
#define HILT_BINARY(name, Wide, Narrow)                                        \
  double name(double x, Wide y) { return math::name(x, y); }                   \
  float name##f(float x, Narrow y) {                                           \
    return static_cast<float>(math::name(x, y));                               \
  }

HILT_UNARY(acos)
HILT_UNARY(acosh)
HILT_UNARY(asin)
HILT_UNARY(asinh)
HILT_UNARY(atan)
HILT_UNARY(atanh)
HILT_UNARY(cbrt)
HILT_UNARY(ceil)
HILT_UNARY(cos)
HILT_UNARY(cosh)
HILT_UNARY(erf)
HILT_UNARY(erfc)
HILT_UNARY(exp)
HILT_UNARY(exp2)
HILT_UNARY(expm1)
HILT_UNARY(floor)
HILT_UNARY(log)
HILT_UNARY(log10)
HILT_UNARY(log1p)
HILT_UNARY(log2)
HILT_UNARY(round)
HILT_UNARY(roundeven)
HILT_UNARY(sin)
HILT_UNARY(sinh)
HILT_UNARY(tan)
HILT_UNARY(tanh)
HILT_UNARY(trunc)
HILT_BINARY(atan2, double, float)
HILT_BINARY(fmod, double, float)
HILT_BINARY(ldexp, int, int)
HILT_BINARY(pow, double, float)
}
