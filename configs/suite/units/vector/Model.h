// What a vector descriptor computes, worked out by the core.
#pragma once

#include "../../include/Units.h"

namespace suite {

inline uint32_t getSize(Element element) {
  return element == Element64 ? 8 : element == Element32 ? 4 : 1;
}

inline uint64_t load(uint32_t address, Element element) {
  uint64_t value = 0;
  for (uint32_t i = getSize(element); i-- > 0;)
    value = value << 8 | memoryAt<uint8_t>(address + i);
  return element == ElementI8
             ? static_cast<uint32_t>(static_cast<int8_t>(value))
             : value;
}

inline void store(uint32_t address, Element element, uint64_t value) {
  for (uint32_t i = 0; i < getSize(element); ++i, value >>= 8)
    memoryAt<uint8_t>(address + i) = value;
}

/// What load() gives of a result that the unit stored.
inline uint64_t narrow(uint64_t value, Element element) {
  const auto number = static_cast<int32_t>(value);
  switch (element) {
  case Element64:
    return value;
  case Element32:
    return static_cast<uint32_t>(value);
  case ElementI8:
    return static_cast<uint32_t>(number < -128  ? -128
                                 : number > 127 ? 127
                                                : number);
  case ElementU8:
    return number < 0 ? 0 : number > 255 ? 255 : number;
  default:
    return value & 255;
  }
}

template <typename T>
uint32_t compare(T a, T b, uint32_t predicate) {
  return ((a < b ? 1 : a == b ? 2 : a > b ? 4 : 8) & predicate) != 0;
}

template <typename Float, typename Bits, typename Other, typename OtherBits>
uint64_t applyFloat(VectorControl control, uint64_t x, uint64_t y, uint64_t z) {
  const auto a = __builtin_bit_cast(Float, static_cast<Bits>(x));
  const auto b = __builtin_bit_cast(Float, static_cast<Bits>(y));
  const auto c = __builtin_bit_cast(Float, static_cast<Bits>(z));
  constexpr bool IsDouble = sizeof(Float) == 8;
  Float result = 0;
  uint32_t integer = 0;
#define EITHER(name, operands, output)                                         \
  if constexpr (IsDouble)                                                      \
    asm(name ".d " operands : output : "f"(a), "f"(b), "f"(c));                \
  else                                                                         \
    asm(name ".s " operands : output : "f"(a), "f"(b), "f"(c))
  switch (control.op) {
  case VecAdd:
    result = a + b;
    break;
  case VecSub:
    result = a - b;
    break;
  case VecMul:
    result = a * b;
    break;
  case VecDiv:
    result = a / b;
    break;
  case VecFma:
    EITHER("fmadd", "%0, %1, %2, %3", "=f"(result));
    break;
  case VecSqrt:
    EITHER("fsqrt", "%0, %1", "=f"(result));
    break;
  case VecMin:
  case VecMinimum:
    EITHER("fmin", "%0, %1, %2", "=f"(result));
    break;
  case VecMax:
  case VecMaximum:
    EITHER("fmax", "%0, %1, %2", "=f"(result));
    break;
  case VecRoundToInt:
    EITHER("fcvt.w", "%0, %1, rne", "=r"(integer));
    return integer;
  case VecTruncateToInt:
    EITHER("fcvt.w", "%0, %1, rtz", "=r"(integer));
    return integer;
  case VecFromInt:
    result = static_cast<int32_t>(x);
    break;
  case VecConvert:
    result = __builtin_bit_cast(Other, static_cast<OtherBits>(x));
    break;
  default:
    return compare(a, b, control.predicate);
  }
#undef EITHER
  if ((control.op == VecMinimum || control.op == VecMaximum) &&
      __builtin_isunordered(a, b))
    result = __builtin_nan("");
  return __builtin_bit_cast(Bits, result);
}

template <typename Integer>
uint32_t applyInteger(VectorControl control, uint32_t x, uint32_t y,
                      uint32_t z) {
  const Integer a = x, b = y;
  switch (control.op) {
  case VecAdd:
    return x + y;
  case VecSub:
    return x - y;
  case VecMul:
    return x * y;
  case VecFma:
    return x * y + z;
  case VecMin:
    return a < b ? a : b;
  case VecMax:
    return a < b ? b : a;
  case VecShiftLeft:
    return x << y % 32;
  case VecShiftRight:
    return a >> y % 32;
  default:
    return compare(a, b, control.predicate);
  }
}

/// Of any op but a gather.
inline uint64_t apply(VectorControl control, uint64_t a, uint64_t b,
                      uint64_t c) {
  switch (control.op) {
  case VecMove:
    return a;
  case VecSelect:
    return static_cast<uint32_t>(c) != 0 ? a : b;
  case VecAnd:
    return a & b;
  case VecOr:
    return a | b;
  case VecXor:
    return a ^ b;
  default:
    break;
  }
  switch (control.dataType) {
  case TypeF32:
    return applyFloat<float, uint32_t, double, uint64_t>(control, a, b, c);
  case TypeF64:
    return applyFloat<double, uint64_t, float, uint32_t>(control, a, b, c);
  case TypeI32:
    return applyInteger<int32_t>(control, a, b, c);
  default:
    return applyInteger<uint32_t>(control, a, b, c);
  }
}

struct Point {
  uint32_t getAddress(const Operand &operand) const {
    return operand.base + column * operand.strides[0] +
           row * operand.strides[1] + plane * operand.strides[2];
  }
  uint64_t getValue(const Operand &operand) const {
    if (operand.mode.kind == KindScalar)
      return uint64_t{operand.strides[0]} << 32 | operand.base;
    return operand.mode.kind == KindIndex
               ? getAddress(operand)
               : load(getAddress(operand), operand.mode.element);
  }

  uint32_t column, row, plane;
};

/// Calls `visit` on the first point of each row.
template <typename Visit>
void forEachRow(const VectorJob &job, Visit visit) {
  for (uint32_t plane = 0; plane < job.counts[2]; ++plane)
    for (uint32_t row = 0; row < job.counts[1]; ++row)
      visit(Point{0, row, plane});
}

} // namespace suite
