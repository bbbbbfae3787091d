// The operations on arrays that importers are written in.
#pragma once

#include "compiler/Import/Onnx/Array.h"

namespace hilt::onnx_import {

using Subscripts = SmallVector<mlir::AffineExpr>;

/// An operand of a loop nest, with a linear subscript for each of its axes.
struct Access {
  Array array;
  Subscripts subscripts;
};

/// Gives an element from one element of each operand.
using Body = llvm::function_ref<Scalar(ArrayRef<Scalar>)>;

/// `count` positions along an axis. The step may be negative.
struct Progression {
  int64_t first, count, step = 1;
};

SmallVector<Progression> getWholeRanges(ArrayRef<int64_t> shape);

/// An operation on constants is evaluated, unless that takes too long or gives
/// much more data than it is given. Any other is emitted. The caller has
/// checked that shapes and types agree.
class ArrayBuilder {
public:
  /// Appends to `block`, with constants at its start.
  ArrayBuilder(mlir::Block &block, mlir::Location loc)
      : builder(loc, &block, block.end()), block(block) {}

  void setLocation(mlir::Location loc) { builder.setLoc(loc); }

  /// The first shape that was beyond the limits. Once there is one, results
  /// have the right shapes but no meaning.
  const std::optional<Shape> &getExcess() const { return excess; }

  /// A tensor in row-major order.
  mlir::Value getTensor(const Array &x) { return getStorage(dense(x)); }

  //===--------------------------------------------------------------------===//
  // Loop nests
  //===--------------------------------------------------------------------===//

  /// The counters of the loops from `begin` up to `end`.
  Subscripts getLoops(int64_t begin, int64_t end);
  /// Reads `x` by the last of `subscripts`, but stays on an axis of size 1.
  Access broadcast(const Array &x, ArrayRef<mlir::AffineExpr> subscripts);

  /// A loop for each axis of `shape`. The result is row-major.
  Array compute(ArrayRef<int64_t> shape, ArrayRef<Access> operands, Body body);
  /// The same, followed by loops of sizes `reduced`. The last argument of
  /// `body` is the value so far, which starts as the constant `initial`.
  Array accumulate(ArrayRef<int64_t> shape, ArrayRef<int64_t> reduced,
                   ArrayRef<Access> operands, const Scalar &initial, Body body);

  /// Broadcasts the operands, and keeps the layout of the largest.
  Array map(ArrayRef<Array> operands, Body body);
  /// Like accumulate(). `axes` are left with size 1.
  Array reduce(const Array &x, ArrayRef<int64_t> axes, const Scalar &initial,
               Body body);
  Array fill(ArrayRef<int64_t> shape, const Scalar &constant);
  /// The row-major position of each element, as an i32.
  Array getPositions(ArrayRef<int64_t> shape);

  //===--------------------------------------------------------------------===//
  // Moving elements
  //===--------------------------------------------------------------------===//

  /// The same elements, stored in row-major order or in that of `layout`.
  Array dense(const Array &x);
  Array store(const Array &x, ArrayRef<int64_t> layout);

  /// Moves nothing, unless it merges axes that are apart in storage.
  Array reshape(const Array &x, ArrayRef<int64_t> shape);
  /// Adds axes of size 1 around those of `x`, which then start at `axis`.
  Array alignTo(const Array &x, int64_t axis, int64_t rank);

  /// These keep the layout.
  Array slice(const Array &x, ArrayRef<Progression> ranges);
  Array slice(const Array &x, int64_t axis, Progression range);
  Array concat(ArrayRef<Array> parts, int64_t axis);
  /// Along `axis`, `copies` times the whole, and `each` times every element.
  Array repeat(const Array &x, int64_t axis, int64_t copies, int64_t each);
  /// `value` has one element, and no margin is negative.
  Array pad(const Array &x, ArrayRef<int64_t> before, ArrayRef<int64_t> after,
            const Array &value);

  /// ONNX's Gather. The program traps on an index out of range. If the
  /// indices are constants, the caller has checked them.
  Array gather(const Array &x, int64_t axis, const Array &indices);

private:
  struct Nest;
  struct Placed {
    Array array;
    Shape offsets;
  };

  /// A result that needs no work, because it is empty or beyond the limits.
  std::optional<Array> getTrivial(ElementType element, ArrayRef<int64_t> shape);
  /// Whether to take `steps` steps on constants of `elements` elements.
  bool mayEvaluate(int64_t steps, int64_t elements);

  mlir::RankedTensorType getTensorType(ElementType element,
                                       ArrayRef<int64_t> shape);
  mlir::Value createEmpty(ElementType element, ArrayRef<int64_t> shape);
  /// The tensor of the stored shape.
  mlir::Value getStorage(const Array &x);

  Array run(Nest nest);
  Array evaluate(const Nest &nest);
  Array emit(const Nest &nest);

  /// Gives the elements in storage the row-major shape `shape`.
  Array reinterpret(const Array &x, ArrayRef<int64_t> shape);
  /// Places row-major constants on a constant background.
  static Array assemble(ArrayRef<int64_t> shape, const Scalar &background,
                        ArrayRef<Placed> parts);

  mlir::ImplicitLocOpBuilder builder;
  mlir::Block &block;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;
  int64_t stepsTaken = 0;
  std::optional<Shape> excess;
};

/// The layout of the largest of `arrays` that is no constant, for a result of
/// rank `rank`. Among equals, one that is not row-major has been asked for.
Axes chooseLayout(ArrayRef<Array> arrays, int64_t rank);

} // namespace hilt::onnx_import
