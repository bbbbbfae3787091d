// One element, known at import or computed by the body of a linalg op.
#pragma once

#include "compiler/Support/TensorType.h"

#include "mlir/IR/Builders.h"

namespace hilt::onnx_import {

/// Signless, if it is an integer.
mlir::Type getMlirType(ElementType type, mlir::MLIRContext *context);

/// An operation on constants gives a constant, and any other emits ops. So an
/// operator's formula is written once, both to evaluate and to compile it.
/// Operands have one type, which decides whether the operation is signed.
class Scalar {
public:
  /// A constant. An integer wraps into `type`, and a real rounds to it.
  static Scalar get(ElementType type, int64_t integer);
  static Scalar getReal(ElementType type, double real);
  /// For a float type, these are infinite.
  static Scalar getLowest(ElementType type);
  static Scalar getHighest(ElementType type);
  static Scalar load(ElementType type, const uint8_t *bytes);

  /// What is computed from it goes where `builder` then points.
  Scalar(ElementType type, mlir::Value value,
         mlir::ImplicitLocOpBuilder &builder)
      : type(type), value(value), builder(&builder) {}

  ElementType getType() const { return type; }
  bool isConstant() const { return !value; }
  /// Whether it is the constant `number`. -0.0 is not 0.
  bool is(int64_t number) const;

  /// These three need a constant.
  int64_t getInteger() const { return integer; }
  double getReal() const { return real; }
  void store(uint8_t *bytes) const;

  mlir::Value materialize(mlir::ImplicitLocOpBuilder &b) const;
  /// Null for a constant.
  mlir::ImplicitLocOpBuilder *getBuilder() const { return builder; }

  /// Converts as ONNX's Cast does.
  Scalar to(ElementType target) const;

private:
  explicit Scalar(ElementType type) : type(type) {}

  ElementType type;
  mlir::Value value;
  mlir::ImplicitLocOpBuilder *builder = nullptr;
  /// Extended as the type's sign asks.
  int64_t integer = 0;
  double real = 0;
};

Scalar operator+(const Scalar &x, const Scalar &y);
Scalar operator-(const Scalar &x, const Scalar &y);
Scalar operator*(const Scalar &x, const Scalar &y);
/// An integer quotient rounds towards zero.
Scalar operator/(const Scalar &x, const Scalar &y);
/// These two pass a NaN on.
Scalar maximum(const Scalar &x, const Scalar &y);
Scalar minimum(const Scalar &x, const Scalar &y);
Scalar isLess(const Scalar &x, const Scalar &y);
Scalar choose(const Scalar &condition, const Scalar &x, const Scalar &y);

// For floats only.
Scalar operator-(const Scalar &x);
/// The greater, or the one that is no NaN.
Scalar maximumNumber(const Scalar &x, const Scalar &y);
Scalar fusedMultiplyAdd(const Scalar &x, const Scalar &y, const Scalar &z);
Scalar roundEven(const Scalar &x);
Scalar exp(const Scalar &x);
Scalar log(const Scalar &x);
Scalar sqrt(const Scalar &x);
Scalar tanh(const Scalar &x);
/// An f32 with its sign and its fraction cleared: the greatest power of two
/// that is not above its magnitude, if it is normal.
Scalar getBinade(const Scalar &x);

} // namespace hilt::onnx_import
