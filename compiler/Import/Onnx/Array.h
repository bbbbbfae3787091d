// The value of an ONNX tensor during import.
#pragma once

#include "compiler/Import/Onnx/Graph.h"
#include "compiler/Import/Onnx/Scalar.h"

namespace hilt::onnx_import {

using llvm::ArrayRef;
using llvm::SmallVector;

/// A list of axes, or a permutation of them.
using Axes = SmallVector<int64_t, 4>;

/// The axes from `begin` up to `end`.
inline Axes getAxisRange(int64_t begin, int64_t end) {
  return llvm::to_vector<4>(llvm::seq(begin, end));
}

/// Saturates, so that a shape beyond the limits does no harm.
int64_t countElements(ArrayRef<int64_t> shape);

/// The shape of NumPy's broadcast, if there is one.
std::optional<Shape> broadcastShapes(ArrayRef<int64_t> x, ArrayRef<int64_t> y);

template <typename T>
Bytes copyBytes(ArrayRef<T> elements) {
  const auto *begin = reinterpret_cast<const uint8_t *>(elements.data());
  return std::make_shared<std::vector<uint8_t>>(begin, begin + elements.size() *
                                                                   sizeof(T));
}

struct Quantized;

/// Immutable, and cheap to copy. Its axes are those of the ONNX tensor, and
/// are stored in any order, so that a transposition moves nothing.
struct Array {
  /// A constant in row-major order.
  static Array get(ElementType element, ArrayRef<int64_t> shape, Bytes bytes);
  /// A tensor in row-major order.
  static Array get(ElementType element, ArrayRef<int64_t> shape,
                   mlir::Value value);
  static Array get(const Literal &literal) {
    return get(literal.type.element, literal.type.shape, literal.bytes);
  }
  /// A constant of one element, of rank 0.
  static Array get(const Scalar &constant);
  /// A constant of rank 1.
  static Array getList(ArrayRef<int64_t> integers);

  int64_t getRank() const { return shape.size(); }
  int64_t getNumElements() const { return countElements(shape); }
  Shape getStoredShape() const;
  TensorType getType() const { return {element, shape}; }

  bool isConstant() const { return bytes != nullptr; }
  /// An element of a constant, by its place in storage.
  Scalar operator[](int64_t position) const;
  /// The value that every element has, if it is a constant with one.
  std::optional<Scalar> getUniformValue() const;
  /// Whether it is a constant whose elements all satisfy `predicate`.
  bool isAll(llvm::function_ref<bool(const Scalar &)> predicate) const;

  bool broadcastsTo(ArrayRef<int64_t> target) const;

  /// Axis i of the result is axis permutation[i] of this.
  Array transpose(ArrayRef<int64_t> permutation) const;
  /// Undoes transpose(permutation).
  Array untranspose(ArrayRef<int64_t> permutation) const;

  ElementType element = ElementType::F32;
  Shape shape;
  /// The axes in the order of storage, outermost first.
  Axes layout;
  /// One of these two holds the elements. An empty array is a constant.
  mlir::Value value;
  Bytes bytes;
  /// The integers that it was dequantised from, if that is known.
  std::shared_ptr<const Quantized> origin;
};

/// Stands for (values - zeroPoint) * scale. All three have one rank, and the
/// last two broadcast to the first.
struct Quantized {
  Array values, scale, zeroPoint;
};

} // namespace hilt::onnx_import
