// The raw elements of a constant, seen through strides.
#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Value.h"

#include <optional>
#include <vector>

namespace hilt {

/// The bytes that an element takes here: one for an i1, eight for an index.
/// 0 for a type that cannot be held.
unsigned getStorageBytes(mlir::Type element);

/// An index that advances by a fixed stride along each of some loops.
struct Strides {
  static Strides getRowMajor(llvm::ArrayRef<int64_t> shape);

  /// By the loops of `map`, which gives the present ones. Nothing unless the
  /// map is linear.
  std::optional<Strides> compose(mlir::AffineMap map) const;

  int64_t offset = 0;
  llvm::SmallVector<int64_t> steps;
};

/// Its bytes belong to the context.
struct ConstantArray {
  /// Takes a constant scalar or tensor, and a view of a constant global. Looks
  /// through fills, broadcasts, transposes and slices, and copies nothing.
  static std::optional<ConstantArray> match(mlir::Value value);

  /// The number of elements, less those that a broadcast repeats.
  int64_t countDistinct() const;

  mlir::Type element;
  llvm::SmallVector<int64_t> shape;
  const char *data = nullptr;
  /// In elements.
  Strides strides;
};

/// A row-major constant in the making.
class ConstantBuffer {
public:
  explicit ConstantBuffer(mlir::RankedTensorType type);

  /// Copies all of `source` to the elements that `place` gives for its indices.
  void write(const ConstantArray &source, const Strides &place);
  void write(const ConstantArray &source) {
    write(source, Strides::getRowMajor(type.getShape()));
  }

  char *getData() { return bytes.data(); }
  mlir::DenseElementsAttr getAttribute() const;

private:
  mlir::RankedTensorType type;
  std::vector<char> bytes;
};

/// Visits the points of a box in row-major order, and keeps one index up to
/// date.
class Odometer {
public:
  Odometer(llvm::ArrayRef<int64_t> shape, const Strides &strides)
      : shape(shape), steps(strides.steps), point(shape.size()),
        index(strides.offset) {}

  /// The index at the present point, which it then leaves.
  int64_t next() {
    const int64_t present = index;
    for (size_t axis = shape.size(); axis-- > 0;) {
      index += steps[axis];
      if (++point[axis] < shape[axis])
        break;
      index -= steps[axis] * shape[axis];
      point[axis] = 0;
    }
    return present;
  }

private:
  llvm::SmallVector<int64_t> shape;
  llvm::SmallVector<int64_t> steps;
  llvm::SmallVector<int64_t> point;
  int64_t index;
};

} // namespace hilt
