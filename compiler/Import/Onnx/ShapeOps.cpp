// Operators that make constants, or change only the shape of their input.

#include "compiler/Import/Onnx/Quantized.h"

namespace hilt::onnx_import {

Error importConstant(ArrayBuilder &b, NodeContext &node) {
  if (node.getNumAttributes() != 1)
    return node.fail("has {0} values, but needs one", node.getNumAttributes());
  if (const auto *real = node.find<float>("value_float"))
    return node.yield(Array::get(Scalar::getReal(ElementType::F32, *real)));
  if (const auto *reals = node.find<std::vector<float>>("value_floats"))
    return node.yield(Array::get(ElementType::F32, std::ssize(*reals),
                                 copyBytes<float>(*reals)));
  if (const auto *integer = node.find<int64_t>("value_int"))
    return node.yield(Array::get(Scalar::get(ElementType::I64, *integer)));
  if (const auto *integers = node.find<Shape>("value_ints"))
    return node.yield(Array::getList(*integers));
  for (StringRef name : {"value", "sparse_value"})
    if (const auto *literal = node.find<Literal>(name))
      return node.yield(Array::get(*literal));
  return node.fail("has no value");
}

Error importShape(ArrayBuilder &b, NodeContext &node) {
  const int64_t rank = node[0].getRank();
  auto resolve = [&](int64_t axis) {
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const int64_t start = resolve(node.getInt("start", 0));
  const int64_t end = std::max(start, resolve(node.getInt("end", rank)));
  return node.yield(
      Array::getList(ArrayRef(node[0].shape).slice(start, end - start)));
}

Error importIdentity(ArrayBuilder &b, NodeContext &node) {
  return node.yield(node[0]);
}

Error importDropout(ArrayBuilder &b, NodeContext &node) {
  if (node.getOpset() < 7 && !node.getInt("is_test", 0))
    return node.fail("training mode is not supported: is_test is not set");
  if (Error error = node.checkScalar(2, "training_mode"))
    return error;
  if (const Array *mode = node.findInput(2); mode && !(*mode)[0].is(0))
    return node.fail("training mode is not supported: training_mode is true");

  const Array &x = node[0];
  if (!node.hasOutput(1))
    return node.yield(x);
  const ElementType mask = node.getOpset() < 10 ? x.element : ElementType::Bool;
  return node.yield({x, b.fill(x.shape, Scalar::get(mask, 1))});
}

Error importReshape(ArrayBuilder &b, NodeContext &node) {
  const Array &x = node[0];
  const Shape given = *node.getList("shape", 1);
  auto refuse = [&] {
    return node.fail("cannot reshape {0} to {1}", formatList(x.shape),
                     formatList(given));
  };

  Shape shape = given;
  int64_t *open = nullptr;
  for (auto [axis, size] : llvm::enumerate(shape)) {
    if (size == 0 && !node.getInt("allowzero", 0)) {
      if (axis >= x.shape.size())
        return refuse();
      size = x.shape[axis];
    } else if (size == -1 && !open) {
      size = 1;
      open = &size;
    } else if (size < 0) {
      return refuse();
    }
  }
  if (open) {
    if (countElements(shape) == 0)
      return refuse();
    *open = x.getNumElements() / countElements(shape);
  }
  if (countElements(shape) != x.getNumElements())
    return refuse();
  if (!isWithinLimits(shape))
    return node.fail("{0}", describeExcess(shape));
  return node.yield(reshapeElements(b, x, shape));
}

Error importFlatten(ArrayBuilder &b, NodeContext &node) {
  const ArrayRef<int64_t> shape = node[0].shape;
  const int64_t rank = shape.size();
  Expected<int64_t> axis =
      node.getInt("axis", 1) == rank ? rank : node.getAxis(1);
  if (!axis)
    return axis.takeError();
  return node.yield(reshapeElements(b, node[0],
                                    {countElements(shape.take_front(*axis)),
                                     countElements(shape.drop_front(*axis))}));
}

Error importSqueeze(ArrayBuilder &b, NodeContext &node) {
  const Array &x = node[0];
  Expected<Axes> axes =
      node.resolveAxes(node.getList("axes", 1).value_or(Shape()), x.getRank());
  if (!axes)
    return axes.takeError();

  Shape shape;
  for (auto [axis, size] : llvm::enumerate(x.shape)) {
    const bool named = llvm::is_contained(*axes, int64_t(axis));
    if (named && size != 1)
      return node.fail("axis {0} has size {1}, not 1", axis, size);
    if (axes->empty() ? size != 1 : !named)
      shape.push_back(size);
  }
  return node.yield(reshapeElements(b, x, shape));
}

Error importUnsqueeze(ArrayBuilder &b, NodeContext &node) {
  const Shape given = *node.getList("axes", 1);
  const int64_t rank = node[0].getRank() + given.size();
  if (const Shape ones(rank, 1); !isWithinLimits(ones))
    return node.fail("{0}", describeExcess(ones));
  Expected<Axes> axes = node.resolveAxes(given, rank);
  if (!axes)
    return axes.takeError();

  llvm::sort(*axes);
  Shape shape = node[0].shape;
  for (int64_t axis : *axes)
    shape.insert(shape.begin() + axis, 1);
  return node.yield(reshapeElements(b, node[0], shape));
}

Error importTranspose(ArrayBuilder &b, NodeContext &node) {
  const Axes axes = getAxisRange(0, node[0].getRank());
  const Axes permutation = node.get("perm", Axes(llvm::reverse(axes)));
  if (!std::ranges::is_permutation(permutation, axes))
    return node.fail("perm {0} is no permutation of {1} axes",
                     formatList(permutation), axes.size());
  return node.yield(node[0].transpose(permutation));
}

} // namespace hilt::onnx_import
