// The part of ArrayBuilder that makes tensors and loop nests.

#include "compiler/Import/Onnx/ArrayBuilder.h"
#include "compiler/Transforms/ConstantArray.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace hilt::onnx_import {

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

RankedTensorType ArrayBuilder::getTensorType(ElementType element,
                                             ArrayRef<int64_t> shape) {
  return RankedTensorType::get(shape,
                               getMlirType(element, builder.getContext()));
}

Value ArrayBuilder::createEmpty(ElementType element, ArrayRef<int64_t> shape) {
  return tensor::EmptyOp::create(builder, shape,
                                 getMlirType(element, builder.getContext()));
}

Value ArrayBuilder::getStorage(const Array &x) {
  if (!x.isConstant())
    return x.value;
  if (x.bytes->empty())
    return createEmpty(x.element, x.getStoredShape());

  const RankedTensorType type = getTensorType(x.element, x.getStoredShape());
  const auto elements =
      x.element == ElementType::Bool
          ? DenseElementsAttr::get(type, llvm::to_vector_of<bool>(*x.bytes))
          : DenseElementsAttr::getFromRawBuffer(
                type, {reinterpret_cast<const char *>(x.bytes->data()),
                       x.bytes->size()});
  Value &constant = constants[elements];
  if (!constant) {
    const OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&block);
    constant = arith::ConstantOp::create(builder, elements);
  }
  return constant;
}

std::optional<Array> ArrayBuilder::getTrivial(ElementType element,
                                              ArrayRef<int64_t> shape) {
  if (!excess && !isWithinLimits(shape))
    excess = Shape(shape);
  if (excess)
    return Array::get(element, shape, createEmpty(element, shape));
  if (countElements(shape) == 0)
    return Array::get(element, shape, Value());
  return std::nullopt;
}

bool ArrayBuilder::mayEvaluate(int64_t steps, int64_t elements) {
  // Shapes, pads and axes are always evaluated.
  constexpr int64_t FreeSteps = 1 << 10;
  constexpr int64_t MaxGrowth = 1 << 18;
  constexpr int64_t MaxTotalSteps = 1 << 27;
  if (steps <= FreeSteps)
    return true;
  if (steps > elements + MaxGrowth || stepsTaken + steps > MaxTotalSteps)
    return false;
  stepsTaken += steps;
  return true;
}

//===----------------------------------------------------------------------===//
// Loop nests
//===----------------------------------------------------------------------===//

struct ArrayBuilder::Nest {
  ElementType element;
  ArrayRef<int64_t> shape;
  /// Of all loops, starting with `shape`.
  Shape sizes;
  SmallVector<Access> operands;
  /// Only in a reduction.
  std::optional<Scalar> initial;
  Body body;
};

Subscripts ArrayBuilder::getLoops(int64_t begin, int64_t end) {
  return llvm::map_to_vector(llvm::seq(begin, end), [&](int64_t loop) {
    return builder.getAffineDimExpr(loop);
  });
}

Access ArrayBuilder::broadcast(const Array &x,
                               ArrayRef<AffineExpr> subscripts) {
  Access access{x, Subscripts(subscripts.take_back(x.getRank()))};
  for (auto [size, subscript] : llvm::zip_equal(x.shape, access.subscripts))
    if (size == 1)
      subscript = builder.getAffineConstantExpr(0);
  return access;
}

Array ArrayBuilder::evaluate(const Nest &nest) {
  SmallVector<Odometer> cursors;
  for (const auto &[array, subscripts] : nest.operands)
    cursors.emplace_back(nest.sizes, *Strides::getRowMajor(array.shape)
                                          .compose(AffineMap::get(
                                              nest.sizes.size(), 0, subscripts,
                                              builder.getContext())));
  const int64_t terms =
      countElements(ArrayRef(nest.sizes).drop_front(nest.shape.size()));

  const unsigned width = getByteSize(nest.element);
  auto bytes =
      std::make_shared<std::vector<uint8_t>>(countElements(nest.shape) * width);
  SmallVector<Scalar> arguments;
  for (size_t at = 0; at < bytes->size(); at += width) {
    std::optional<Scalar> result = nest.initial;
    for (int64_t term = 0; term < terms; ++term) {
      arguments.clear();
      for (auto [operand, cursor] : llvm::zip_equal(nest.operands, cursors))
        arguments.push_back(operand.array[cursor.next()]);
      if (nest.initial)
        arguments.push_back(*result);
      result = nest.body(arguments);
    }
    result->store(&(*bytes)[at]);
  }
  return Array::get(nest.element, nest.shape, bytes);
}

static bool isScalarConstant(const Array &x) {
  return x.isConstant() && x.getRank() == 0;
}

Array ArrayBuilder::emit(const Nest &nest) {
  const int64_t rank = nest.shape.size(), loops = nest.sizes.size();
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  auto addMap = [&](ArrayRef<AffineExpr> at) {
    maps.push_back(AffineMap::get(loops, 0, at, builder.getContext()));
  };
  for (const auto &[array, subscripts] : nest.operands) {
    if (isScalarConstant(array))
      continue;
    inputs.push_back(getStorage(array));
    addMap(subscripts);
  }

  // Linalg takes the size of a loop from an axis that it alone indexes. A pool
  // has none for its window, and gets an operand that is never read.
  const Subscripts reduced = getLoops(rank, loops);
  auto hasSize = [&](AffineExpr loop) {
    return llvm::any_of(maps, [&](AffineMap map) {
      return llvm::is_contained(map.getResults(), loop);
    });
  };
  if (!llvm::all_of(reduced, hasSize)) {
    inputs.push_back(
        createEmpty(nest.element, ArrayRef(nest.sizes).drop_front(rank)));
    addMap(reduced);
  }

  Value output = createEmpty(nest.element, nest.shape);
  addMap(getLoops(0, rank));
  if (nest.initial)
    output = linalg::FillOp::create(builder, nest.initial->materialize(builder),
                                    output)
                 .getResult(0);
  SmallVector<utils::IteratorType> iterators(rank,
                                             utils::IteratorType::parallel);
  iterators.resize(loops, utils::IteratorType::reduction);

  auto buildBody = [&](OpBuilder &nested, Location loc, ValueRange elements) {
    ImplicitLocOpBuilder b(loc, nested);
    SmallVector<Scalar> arguments;
    auto next = elements.begin();
    for (const auto &[array, subscripts] : nest.operands)
      arguments.push_back(isScalarConstant(array)
                              ? array[0]
                              : Scalar(array.element, *next++, b));
    if (nest.initial)
      arguments.emplace_back(nest.element, elements.back(), b);
    linalg::YieldOp::create(b, nest.body(arguments).materialize(b));
  };
  auto op = linalg::GenericOp::create(builder, output.getType(), inputs, output,
                                      maps, iterators, buildBody);
  return Array::get(nest.element, nest.shape, op.getResult(0));
}

Array ArrayBuilder::run(Nest nest) {
  if (std::optional<Array> result = getTrivial(nest.element, nest.shape))
    return *result;
  const int64_t steps = countElements(nest.sizes);
  if (steps == 0)
    return fill(nest.shape, *nest.initial);

  // View each operand as it is stored, without its broadcast axes, so that its
  // map is a projected permutation.
  bool constant = true;
  int64_t elements = 0;
  for (auto &[array, subscripts] : nest.operands) {
    Shape shape;
    Subscripts kept;
    for (int64_t axis : array.layout) {
      if (array.shape[axis] == 1 && isa<AffineConstantExpr>(subscripts[axis]))
        continue;
      shape.push_back(array.shape[axis]);
      kept.push_back(subscripts[axis]);
    }
    array = reinterpret(array, shape);
    subscripts = kept;
    constant &= array.isConstant();
    elements += array.getNumElements();
  }
  return constant && mayEvaluate(steps, elements) ? evaluate(nest) : emit(nest);
}

Array ArrayBuilder::compute(ArrayRef<int64_t> shape, ArrayRef<Access> operands,
                            Body body) {
  // A trial on constants gives the type of the result.
  const ElementType element =
      body(llvm::map_to_vector(operands, [](const Access &operand) {
        return Scalar::get(operand.array.element, 1);
      })).getType();
  return run({element, shape, Shape(shape), SmallVector<Access>(operands),
              std::nullopt, body});
}

Array ArrayBuilder::accumulate(ArrayRef<int64_t> shape,
                               ArrayRef<int64_t> reduced,
                               ArrayRef<Access> operands, const Scalar &initial,
                               Body body) {
  Shape sizes(shape);
  llvm::append_range(sizes, reduced);
  return run({initial.getType(), shape, sizes, SmallVector<Access>(operands),
              initial, body});
}

Axes chooseLayout(ArrayRef<Array> arrays, int64_t rank) {
  const Array &leader = *llvm::max_element(arrays, [](auto &x, auto &y) {
    auto weigh = [](const Array &array) {
      return std::tuple(!array.isConstant(), array.getNumElements(),
                        !llvm::is_sorted(array.layout));
    };
    return weigh(x) < weigh(y);
  });
  const int64_t added = rank - leader.getRank();
  Axes layout = getAxisRange(0, added);
  for (int64_t axis : leader.layout)
    layout.push_back(added + axis);
  return layout;
}

Array ArrayBuilder::map(ArrayRef<Array> operands, Body body) {
  Shape shape;
  for (const Array &operand : operands)
    shape = *broadcastShapes(shape, operand.shape);
  const int64_t rank = shape.size();
  const Axes layout = chooseLayout(operands, rank);
  const Subscripts loops =
      applyPermutation(getLoops(0, rank), invertPermutationVector(layout));
  const bool emitted = !llvm::all_of(operands, std::mem_fn(&Array::isConstant));

  SmallVector<Access> accesses;
  for (Array operand : operands) {
    if (emitted && operand.isConstant()) {
      if (std::optional<Scalar> value = operand.getUniformValue()) {
        operand = Array::get(*value);
      } else {
        // Reading a constant in the order of the loops costs nothing.
        operand =
            store(alignTo(operand, rank - operand.getRank(), rank), layout);
      }
    }
    accesses.push_back(operand.shape == shape ? Access{operand, loops}
                                              : broadcast(operand, loops));
  }
  return compute(applyPermutation(shape, layout), accesses, body)
      .untranspose(layout);
}

Array ArrayBuilder::reduce(const Array &x, ArrayRef<int64_t> axes,
                           const Scalar &initial, Body body) {
  // The loops follow the storage, but that the reduced ones come last.
  Axes order, reduced;
  for (int64_t axis : x.layout)
    (llvm::is_contained(axes, axis) ? reduced : order).push_back(axis);
  order.append(reduced);
  const Array source = x.transpose(order);
  const ArrayRef<int64_t> sizes = source.shape;
  const Array result =
      accumulate(sizes.drop_back(axes.size()), sizes.take_back(axes.size()),
                 Access{source, getLoops(0, x.getRank())}, initial, body);

  Shape kept = x.shape;
  for (int64_t axis : axes)
    kept[axis] = 1;
  return reinterpret(result, applyPermutation(kept, x.layout))
      .untranspose(x.layout);
}

Array ArrayBuilder::fill(ArrayRef<int64_t> shape, const Scalar &constant) {
  return compute(shape, {}, [&](ArrayRef<Scalar>) { return constant; });
}

Array ArrayBuilder::getPositions(ArrayRef<int64_t> shape) {
  if (std::optional<Array> result = getTrivial(ElementType::I32, shape))
    return *result;
  const int64_t count = countElements(shape);
  Value output = createEmpty(ElementType::I32, count);
  auto op = linalg::GenericOp::create(
      builder, output.getType(), ValueRange(), output,
      builder.getMultiDimIdentityMap(1), utils::IteratorType::parallel,
      [](OpBuilder &b, Location loc, ValueRange) {
        Value index = linalg::IndexOp::create(b, loc, 0);
        index = arith::IndexCastOp::create(b, loc, b.getI32Type(), index);
        linalg::YieldOp::create(b, loc, index);
      });
  return reinterpret(Array::get(ElementType::I32, count, op.getResult(0)),
                     shape);
}

} // namespace hilt::onnx_import
