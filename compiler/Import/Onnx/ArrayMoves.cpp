// The part of ArrayBuilder that moves elements.

#include "compiler/Import/Onnx/ArrayBuilder.h"
#include "compiler/Transforms/ConstantArray.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace hilt::onnx_import {

static Scalar copyElement(ArrayRef<Scalar> elements) { return elements[0]; }

//===----------------------------------------------------------------------===//
// Layouts and shapes
//===----------------------------------------------------------------------===//

static Value createReshape(ImplicitLocOpBuilder &b, Value source,
                           RankedTensorType type) {
  auto from = cast<RankedTensorType>(source.getType());
  if (from == type)
    return source;
  if (auto groups = getReassociationIndicesForReshape(from, type)) {
    if (from.getRank() > type.getRank())
      return tensor::CollapseShapeOp::create(b, type, source, *groups);
    return tensor::ExpandShapeOp::create(b, type, source, *groups);
  }
  const RankedTensorType flat = type.clone(type.getNumElements());
  return createReshape(b, createReshape(b, source, flat), type);
}

Array ArrayBuilder::reinterpret(const Array &x, ArrayRef<int64_t> shape) {
  if (std::optional<Array> result = getTrivial(x.element, shape))
    return *result;
  if (x.isConstant())
    return Array::get(x.element, shape, x.bytes);
  const RankedTensorType type = getTensorType(x.element, shape);
  Value source = x.value;
  while (source.getType() != type &&
         isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
             source.getDefiningOp()))
    source = source.getDefiningOp()->getOperand(0);
  return Array::get(x.element, shape, createReshape(builder, source, type));
}

/// The layout without the axes of size 1, whose places do not matter.
static Axes getLongAxes(const Array &x) {
  return llvm::filter_to_vector<4>(
      x.layout, [&](int64_t axis) { return x.shape[axis] != 1; });
}

Array ArrayBuilder::dense(const Array &x) {
  if (llvm::is_sorted(x.layout))
    return x;
  if (llvm::is_sorted(getLongAxes(x)))
    return reinterpret(x, x.shape);
  return compute(x.shape, Access{x, getLoops(0, x.getRank())}, copyElement);
}

Array ArrayBuilder::store(const Array &x, ArrayRef<int64_t> layout) {
  return dense(x.transpose(layout)).untranspose(layout);
}

/// A layout in which `shape` has the storage of `x`, which is not empty.
///
/// An axis spans the row-major strides from its own up to that times its size.
/// Axes of `x` that follow each other in storage form a run if their spans
/// meet, and the new axes must cut each run into whole spans.
static std::optional<Axes> findLayout(const Array &x, ArrayRef<int64_t> shape) {
  struct Span {
    int64_t low, high;
  };
  SmallVector<Span> runs;
  const SmallVector<int64_t> oldStrides = computeStrides(x.shape);
  for (int64_t axis : getLongAxes(x)) {
    const Span span{oldStrides[axis], oldStrides[axis] * x.shape[axis]};
    if (!runs.empty() && runs.back().low == span.high)
      runs.back().low = span.low;
    else
      runs.push_back(span);
  }
  if (runs.size() <= 1)
    return getAxisRange(0, shape.size());

  Axes layout;
  for (auto [axis, size] : llvm::enumerate(shape))
    if (size == 1)
      layout.push_back(axis);
  const SmallVector<int64_t> strides = computeStrides(shape);
  for (const Span &run : runs)
    for (auto [axis, size, stride] : llvm::enumerate(shape, strides))
      if (size != 1 && stride >= run.low && stride * size <= run.high)
        layout.push_back(axis);
  if (layout.size() != shape.size())
    return std::nullopt;
  return layout;
}

Array ArrayBuilder::reshape(const Array &x, ArrayRef<int64_t> shape) {
  if (llvm::equal(x.shape, shape))
    return x;
  if (std::optional<Array> result = getTrivial(x.element, shape))
    return *result;
  if (std::optional<Axes> layout = findLayout(x, shape))
    return reinterpret(x, applyPermutation(shape, *layout))
        .untranspose(*layout);
  return reinterpret(dense(x), shape);
}

Array ArrayBuilder::alignTo(const Array &x, int64_t axis, int64_t rank) {
  Shape shape(rank, 1);
  llvm::copy(x.shape, shape.begin() + axis);
  return reshape(x, shape);
}

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

SmallVector<Progression> getWholeRanges(ArrayRef<int64_t> shape) {
  return llvm::map_to_vector(shape,
                             [](int64_t size) { return Progression{0, size}; });
}

Array ArrayBuilder::slice(const Array &x, ArrayRef<Progression> ranges) {
  Shape offsets, sizes, steps;
  Subscripts direct = getLoops(0, x.getRank()), mirrored = direct;
  bool reverses = false;
  for (auto [loop, range] :
       llvm::enumerate(applyPermutation(ranges, x.layout))) {
    // A lone position may come with any step.
    const int64_t step = range.count > 1 ? range.step : 1;
    offsets.push_back(range.first +
                      std::min<int64_t>(step, 0) * (range.count - 1));
    sizes.push_back(range.count);
    steps.push_back(std::abs(step));
    direct[loop] = direct[loop] * step + range.first;
    if (step < 0) {
      mirrored[loop] = -mirrored[loop] + (range.count - 1);
      reverses = true;
    }
  }
  if (std::optional<Array> result = getTrivial(x.element, sizes))
    return result->untranspose(x.layout);

  Array part = x.transpose(x.layout);
  if (sizes == part.shape && !reverses)
    return x;
  if (x.isConstant())
    return compute(sizes, Access{part, direct}, copyElement)
        .untranspose(x.layout);

  if (sizes != part.shape) {
    MLIRContext *context = builder.getContext();
    part = Array::get(
        x.element, sizes,
        tensor::ExtractSliceOp::create(builder, x.value,
                                       getAsIndexOpFoldResult(context, offsets),
                                       getAsIndexOpFoldResult(context, sizes),
                                       getAsIndexOpFoldResult(context, steps)));
  }
  if (reverses)
    part = compute(sizes, Access{part, mirrored}, copyElement);
  return part.untranspose(x.layout);
}

Array ArrayBuilder::slice(const Array &x, int64_t axis, Progression range) {
  SmallVector<Progression> ranges = getWholeRanges(x.shape);
  ranges[axis] = range;
  return slice(x, ranges);
}

Array ArrayBuilder::assemble(ArrayRef<int64_t> shape, const Scalar &background,
                             ArrayRef<Placed> parts) {
  const unsigned width = getByteSize(background.getType());
  auto bytes =
      std::make_shared<std::vector<uint8_t>>(countElements(shape) * width);
  for (size_t at = 0; at < bytes->size(); at += width)
    background.store(&(*bytes)[at]);

  const SmallVector<int64_t> strides = computeStrides(shape);
  for (const auto &[array, offsets] : parts) {
    Odometer target(array.shape, {linearize(offsets, strides), strides});
    for (int64_t position : llvm::seq(array.getNumElements()))
      array[position].store(&(*bytes)[target.next() * width]);
  }
  return Array::get(background.getType(), shape, bytes);
}

Array ArrayBuilder::concat(ArrayRef<Array> parts, int64_t axis) {
  const ElementType element = parts[0].element;
  const int64_t rank = parts[0].getRank();
  const Axes layout = chooseLayout(parts, rank);

  Shape offsets(rank, 0);
  SmallVector<Placed> placed;
  for (const Array &part : parts) {
    if (part.getNumElements() > 0)
      placed.push_back(
          {dense(part.transpose(layout)), applyPermutation(offsets, layout)});
    offsets[axis] += part.shape[axis];
  }
  Shape shape = parts[0].shape;
  shape[axis] = offsets[axis];
  if (std::optional<Array> result = getTrivial(element, shape))
    return *result;
  if (placed.size() == 1)
    return placed[0].array.untranspose(layout);

  applyPermutationToVector(shape, layout);
  const int64_t count = countElements(shape);
  if (llvm::all_of(placed,
                   [](auto &part) { return part.array.isConstant(); }) &&
      mayEvaluate(count, count))
    return assemble(shape, Scalar::get(element, 0), placed).untranspose(layout);

  MLIRContext *context = builder.getContext();
  Value result = createEmpty(element, shape);
  for (const auto &[array, at] : placed)
    result = tensor::InsertSliceOp::create(
        builder, getStorage(array), result, getAsIndexOpFoldResult(context, at),
        getAsIndexOpFoldResult(context, array.shape),
        getAsIndexOpFoldResult(context, Shape(rank, 1)));
  return Array::get(element, shape, result).untranspose(layout);
}

Array ArrayBuilder::repeat(const Array &x, int64_t axis, int64_t copies,
                           int64_t each) {
  // Broadcasts [outer, size, inner] to [outer, copies, size, each, inner].
  Shape shape = x.getStoredShape();
  const int64_t place = llvm::find(x.layout, axis) - x.layout.begin();
  const int64_t outer = countElements(ArrayRef(shape).take_front(place));
  const int64_t inner = countElements(ArrayRef(shape).drop_front(place + 1));
  const int64_t size = shape[place];
  const Subscripts loops = getLoops(0, 5);
  const Array repeated = compute({outer, copies, size, each, inner},
                                 Access{reinterpret(x, {outer, size, inner}),
                                        {loops[0], loops[2], loops[4]}},
                                 copyElement);
  shape[place] *= copies * each;
  return reinterpret(repeated, shape).untranspose(x.layout);
}

Array ArrayBuilder::pad(const Array &x, ArrayRef<int64_t> before,
                        ArrayRef<int64_t> after, const Array &value) {
  const Array source = x.transpose(x.layout);
  const Shape low = applyPermutation(before, x.layout),
              high = applyPermutation(after, x.layout);
  Shape shape = source.shape;
  for (auto [size, first, last] : llvm::zip_equal(shape, low, high))
    size += first + last;
  if (shape == source.shape)
    return x;
  if (std::optional<Array> result = getTrivial(x.element, shape))
    return result->untranspose(x.layout);

  const Array filler = reinterpret(value, {});
  if (x.getNumElements() == 0)
    return compute(shape, Access{filler, {}}, copyElement)
        .untranspose(x.layout);
  if (x.isConstant() && filler.isConstant() &&
      mayEvaluate(countElements(shape), x.getNumElements()))
    return assemble(shape, filler[0], Placed{source, low})
        .untranspose(x.layout);

  Value scalar =
      filler.isConstant()
          ? filler[0].materialize(builder)
          : tensor::ExtractOp::create(builder, filler.value, ValueRange());
  MLIRContext *context = builder.getContext();
  auto op = tensor::PadOp::create(
      builder, getTensorType(x.element, shape), getStorage(source),
      getAsIndexOpFoldResult(context, low),
      getAsIndexOpFoldResult(context, high), scalar);
  return Array::get(x.element, shape, op).untranspose(x.layout);
}

//===----------------------------------------------------------------------===//
// Gathering
//===----------------------------------------------------------------------===//

/// An index as an i32 that counts from the start.
static Scalar checkIndex(const Scalar &index, int64_t size) {
  const ElementType type = index.getType();
  const Scalar limit = Scalar::get(type, size);
  const Scalar position =
      choose(isLess(index, Scalar::get(type, 0)), index + limit, index);
  if (ImplicitLocOpBuilder *b = index.getBuilder()) {
    const ElementType natural = toUnsigned(type);
    cf::AssertOp::create(
        *b, isLess(position.to(natural), limit.to(natural)).materialize(*b),
        llvm::formatv("an index is outside [-{0}, {0})", size).str());
  }
  return position.to(ElementType::I32);
}

Array ArrayBuilder::gather(const Array &x, int64_t axis, const Array &indices) {
  const ArrayRef<int64_t> sizes = x.shape;
  Shape shape(sizes.take_front(axis));
  llvm::append_range(shape, indices.shape);
  llvm::append_range(shape, sizes.drop_front(axis + 1));
  if (std::optional<Array> result = getTrivial(x.element, shape))
    return *result;

  // The checks are an op of their own, so that each index is checked once.
  const Array table = dense(x);
  const Array positions = dense(map(indices, [&](ArrayRef<Scalar> index) {
    return checkIndex(index[0], sizes[axis]);
  }));

  if (table.isConstant() && positions.isConstant() &&
      mayEvaluate(countElements(shape), x.getNumElements())) {
    const int64_t rowBytes =
        countElements(sizes.drop_front(axis + 1)) * getByteSize(x.element);
    auto bytes = std::make_shared<std::vector<uint8_t>>();
    for (int64_t outer : llvm::seq(countElements(sizes.take_front(axis))))
      for (int64_t index : llvm::seq(positions.getNumElements())) {
        const int64_t row = outer * sizes[axis] + positions[index].getInteger();
        llvm::append_range(
            *bytes, ArrayRef(*table.bytes).slice(row * rowBytes, rowBytes));
      }
    return Array::get(x.element, shape, bytes);
  }

  const int64_t rank = shape.size(), end = axis + indices.getRank();
  Value source = getStorage(table), output = createEmpty(x.element, shape);
  const AffineMap all = builder.getMultiDimIdentityMap(rank);
  auto buildBody = [&](OpBuilder &b, Location loc, ValueRange elements) {
    SmallVector<Value> at;
    for (int64_t loop :
         llvm::concat<int64_t>(getAxisRange(0, axis), getAxisRange(end, rank)))
      at.push_back(linalg::IndexOp::create(b, loc, loop));
    at.insert(at.begin() + axis, arith::IndexCastOp::create(
                                     b, loc, b.getIndexType(), elements[0]));
    Value element = tensor::ExtractOp::create(b, loc, source, at);
    linalg::YieldOp::create(b, loc, element);
  };
  auto op = linalg::GenericOp::create(
      builder, output.getType(), getStorage(positions), output,
      ArrayRef<AffineMap>{all.getSliceMap(axis, end - axis), all},
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      buildBody);
  return Array::get(x.element, shape, op.getResult(0));
}

} // namespace hilt::onnx_import
