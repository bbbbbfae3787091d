#include "compiler/Import/Onnx/Scalar.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;

namespace hilt::onnx_import {

static unsigned getBitWidth(ElementType type) {
  return type == ElementType::Bool ? 1 : 8 * getByteSize(type);
}

static bool isSignedInteger(ElementType type) {
  return !isFloat(type) && !isUnsigned(type) && type != ElementType::Bool;
}

Type getMlirType(ElementType type, MLIRContext *context) {
  if (type == ElementType::F32)
    return Float32Type::get(context);
  if (type == ElementType::F64)
    return Float64Type::get(context);
  return IntegerType::get(context, getBitWidth(type));
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Scalar Scalar::get(ElementType type, int64_t integer) {
  Scalar result(type);
  const unsigned width = getBitWidth(type);
  if (type == ElementType::F32)
    result.real = static_cast<float>(integer);
  else if (type == ElementType::F64)
    result.real = static_cast<double>(integer);
  else if (isSignedInteger(type))
    result.integer = llvm::SignExtend64(integer, width);
  else
    result.integer = integer & llvm::maxUIntN(width);
  return result;
}

Scalar Scalar::getReal(ElementType type, double real) {
  Scalar result(type);
  result.real = type == ElementType::F32 ? static_cast<float>(real) : real;
  return result;
}

Scalar Scalar::getLowest(ElementType type) {
  if (isFloat(type))
    return getReal(type, -HUGE_VAL);
  return get(type,
             isSignedInteger(type) ? llvm::minIntN(getBitWidth(type)) : 0);
}

Scalar Scalar::getHighest(ElementType type) {
  if (isFloat(type))
    return getReal(type, HUGE_VAL);
  return get(type, ~getLowest(type).integer);
}

Scalar Scalar::load(ElementType type, const uint8_t *bytes) {
  if (type == ElementType::F32)
    return getReal(type, llvm::support::endian::read<float>(
                             bytes, llvm::endianness::little));
  int64_t bits = 0;
  std::memcpy(&bits, bytes, getByteSize(type));
  return isFloat(type) ? getReal(type, std::bit_cast<double>(bits))
                       : get(type, bits);
}

void Scalar::store(uint8_t *bytes) const {
  int64_t bits = integer;
  if (type == ElementType::F32)
    bits = std::bit_cast<int32_t>(static_cast<float>(real));
  else if (type == ElementType::F64)
    bits = std::bit_cast<int64_t>(real);
  std::memcpy(bytes, &bits, getByteSize(type));
}

bool Scalar::is(int64_t number) const {
  if (!isConstant())
    return false;
  return isFloat(type) ? real == number && std::signbit(real) == (number < 0)
                       : integer == number;
}

Value Scalar::materialize(ImplicitLocOpBuilder &b) const {
  if (value)
    return value;
  Type element = getMlirType(type, b.getContext());
  if (isFloat(type))
    return arith::ConstantOp::create(b, b.getFloatAttr(element, real));
  return arith::ConstantOp::create(b, b.getIntegerAttr(element, integer));
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

static Scalar convertConstant(const Scalar &x, ElementType target) {
  if (!isFloat(x.getType())) {
    const int64_t integer = x.getInteger();
    if (target == ElementType::Bool)
      return Scalar::get(target, integer != 0);
    if (x.getType() != ElementType::U64 || !isFloat(target))
      return Scalar::get(target, integer);
    const uint64_t natural = integer;
    return Scalar::getReal(target, target == ElementType::F32
                                       ? static_cast<float>(natural)
                                       : static_cast<double>(natural));
  }

  if (isFloat(target))
    return Scalar::getReal(target, x.getReal());
  if (target == ElementType::Bool)
    return Scalar::get(target, x.getReal() != 0);
  // ONNX leaves a value out of range undefined, but C++ must not see one.
  const double real = std::isnan(x.getReal()) ? 0 : x.getReal();
  if (real < 0)
    return Scalar::get(target, static_cast<int64_t>(std::max(real, -0x1p63)));
  return Scalar::get(target, real < 0x1p64 ? static_cast<uint64_t>(real) : -1);
}

template <typename Signed, typename Unsigned>
static Value createCast(ImplicitLocOpBuilder &b, bool isSigned, Type type,
                        Value value) {
  if (isSigned)
    return Signed::create(b, type, value);
  return Unsigned::create(b, type, value);
}

Scalar Scalar::to(ElementType target) const {
  if (target == type)
    return *this;
  if (isConstant())
    return convertConstant(*this, target);

  ImplicitLocOpBuilder &b = *builder;
  Type result = getMlirType(target, b.getContext());
  const unsigned from = getBitWidth(type), width = getBitWidth(target);
  auto wrap = [&](Value converted) { return Scalar(target, converted, b); };

  if (target == ElementType::Bool) {
    Value zero = get(type, 0).materialize(b);
    if (isFloat(type))
      return wrap(
          arith::CmpFOp::create(b, arith::CmpFPredicate::UNE, value, zero));
    return wrap(
        arith::CmpIOp::create(b, arith::CmpIPredicate::ne, value, zero));
  }
  if (isFloat(type) && isFloat(target)) {
    if (width > from)
      return wrap(arith::ExtFOp::create(b, result, value));
    return wrap(arith::TruncFOp::create(b, result, value));
  }
  if (isFloat(target))
    return wrap(createCast<arith::SIToFPOp, arith::UIToFPOp>(
        b, isSignedInteger(type), result, value));
  if (isFloat(type)) {
    // Going through i32 wraps a value out of range, as runtimes do.
    if (width < 32)
      return to(ElementType::I32).to(target);
    return wrap(createCast<arith::FPToSIOp, arith::FPToUIOp>(
        b, isSignedInteger(target), result, value));
  }
  if (width > from)
    return wrap(createCast<arith::ExtSIOp, arith::ExtUIOp>(
        b, isSignedInteger(type), result, value));
  return wrap(width == from ? value
                            : arith::TruncIOp::create(b, result, value));
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// Null if all are constants.
template <typename... Scalars>
static ImplicitLocOpBuilder *findBuilder(const Scalars &...operands) {
  ImplicitLocOpBuilder *found = nullptr;
  ((found = found ? found : operands.getBuilder()), ...);
  return found;
}

template <typename Op, typename... Scalars>
static Scalar emit(ElementType type, const Scalars &...operands) {
  ImplicitLocOpBuilder &b = *findBuilder(operands...);
  // Braces fix the order in which constants are emitted.
  const std::array values{operands.materialize(b)...};
  return {type, Op::create(b, ValueRange(values)), b};
}

/// Rounding a double to f32 gives the f32 result of + - * / and sqrt.
template <typename Op, typename Fold, typename... Scalars>
static Scalar applyToReals(Fold fold, const Scalar &x, const Scalars &...rest) {
  if (findBuilder(x, rest...))
    return emit<Op>(x.getType(), x, rest...);
  return Scalar::getReal(x.getType(), fold(x.getReal(), rest.getReal()...));
}

/// `fold` takes two reals, or two integers of a type in which nothing overflows
/// but by wrapping.
template <typename FloatOp, typename SignedOp, typename UnsignedOp = SignedOp,
          typename Fold>
static Scalar applyToNumbers(Fold fold, const Scalar &x, const Scalar &y) {
  const ElementType type = x.getType();
  if (isFloat(type))
    return applyToReals<FloatOp>(fold, x, y);
  if (isSignedInteger(type))
    return findBuilder(x, y)
               ? emit<SignedOp>(type, x, y)
               : Scalar::get(type, fold(__int128_t(x.getInteger()),
                                        __int128_t(y.getInteger())));
  return findBuilder(x, y) ? emit<UnsignedOp>(type, x, y)
                           : Scalar::get(type, fold(uint64_t(x.getInteger()),
                                                    uint64_t(y.getInteger())));
}

Scalar operator+(const Scalar &x, const Scalar &y) {
  if (y.is(0) && !isFloat(y.getType()))
    return x;
  return applyToNumbers<arith::AddFOp, arith::AddIOp>(std::plus(), x, y);
}

Scalar operator-(const Scalar &x, const Scalar &y) {
  if (y.is(0))
    return x;
  return applyToNumbers<arith::SubFOp, arith::SubIOp>(std::minus(), x, y);
}

Scalar operator*(const Scalar &x, const Scalar &y) {
  if (y.is(1))
    return x;
  return applyToNumbers<arith::MulFOp, arith::MulIOp>(std::multiplies(), x, y);
}

Scalar operator/(const Scalar &x, const Scalar &y) {
  // Dividing an integer by 0 is undefined, and must not trap here.
  if (y.is(1) || (y.is(0) && !isFloat(y.getType())))
    return x;
  return applyToNumbers<arith::DivFOp, arith::DivSIOp, arith::DivUIOp>(
      std::divides(), x, y);
}

static bool isNan(const Scalar &x) {
  return x.isConstant() && std::isnan(x.getReal());
}

Scalar maximum(const Scalar &x, const Scalar &y) {
  if (isNan(y))
    return y;
  return applyToNumbers<arith::MaximumFOp, arith::MaxSIOp, arith::MaxUIOp>(
      [](auto a, auto b) { return std::max(a, b); }, x, y);
}

Scalar minimum(const Scalar &x, const Scalar &y) {
  if (isNan(y))
    return y;
  return applyToNumbers<arith::MinimumFOp, arith::MinSIOp, arith::MinUIOp>(
      [](auto a, auto b) { return std::min(a, b); }, x, y);
}

Scalar isLess(const Scalar &x, const Scalar &y) {
  const ElementType type = x.getType();
  ImplicitLocOpBuilder *b = findBuilder(x, y);
  if (!b) {
    if (isFloat(type))
      return Scalar::get(ElementType::Bool, x.getReal() < y.getReal());
    return Scalar::get(ElementType::Bool, isSignedInteger(type)
                                              ? x.getInteger() < y.getInteger()
                                              : uint64_t(x.getInteger()) <
                                                    uint64_t(y.getInteger()));
  }
  Value lhs = x.materialize(*b), rhs = y.materialize(*b);
  if (isFloat(type))
    return {ElementType::Bool,
            arith::CmpFOp::create(*b, arith::CmpFPredicate::OLT, lhs, rhs), *b};
  const auto less = isSignedInteger(type) ? arith::CmpIPredicate::slt
                                          : arith::CmpIPredicate::ult;
  return {ElementType::Bool, arith::CmpIOp::create(*b, less, lhs, rhs), *b};
}

Scalar choose(const Scalar &condition, const Scalar &x, const Scalar &y) {
  if (condition.isConstant())
    return condition.is(0) ? y : x;
  return emit<arith::SelectOp>(x.getType(), condition, x, y);
}

Scalar operator-(const Scalar &x) {
  return applyToReals<arith::NegFOp>(std::negate(), x);
}

Scalar maximumNumber(const Scalar &x, const Scalar &y) {
  return applyToReals<arith::MaxNumFOp>(
      [](double a, double b) { return std::fmax(a, b); }, x, y);
}

Scalar fusedMultiplyAdd(const Scalar &x, const Scalar &y, const Scalar &z) {
  auto fold = [&](double a, double b, double c) {
    return x.getType() == ElementType::F32 ? std::fmaf(a, b, c)
                                           : std::fma(a, b, c);
  };
  return applyToReals<math::FmaOp>(fold, x, y, z);
}

Scalar roundEven(const Scalar &x) {
  return applyToReals<math::RoundEvenOp, double(double)>(std::nearbyint, x);
}

Scalar exp(const Scalar &x) {
  return applyToReals<math::ExpOp, double(double)>(std::exp, x);
}

Scalar log(const Scalar &x) {
  return applyToReals<math::LogOp, double(double)>(std::log, x);
}

Scalar sqrt(const Scalar &x) {
  return applyToReals<math::SqrtOp, double(double)>(std::sqrt, x);
}

Scalar tanh(const Scalar &x) {
  return applyToReals<math::TanhOp, double(double)>(std::tanh, x);
}

Scalar getBinade(const Scalar &x) {
  constexpr int32_t ExponentBits = 0x7f800000;
  ImplicitLocOpBuilder *b = x.getBuilder();
  if (!b) {
    const auto bits = std::bit_cast<int32_t>(static_cast<float>(x.getReal()));
    return Scalar::getReal(x.getType(),
                           std::bit_cast<float>(bits & ExponentBits));
  }
  Value bits = arith::BitcastOp::create(*b, b->getI32Type(), x.materialize(*b));
  bits = arith::AndIOp::create(
      *b, bits, Scalar::get(ElementType::I32, ExponentBits).materialize(*b));
  return {x.getType(), arith::BitcastOp::create(*b, b->getF32Type(), bits), *b};
}

} // namespace hilt::onnx_import
