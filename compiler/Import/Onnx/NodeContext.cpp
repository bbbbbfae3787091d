#include "compiler/Import/Onnx/NodeContext.h"

namespace hilt::onnx_import {

std::optional<Shape> NodeContext::getList(StringRef name, size_t input) const {
  if (const auto *attribute = find<Shape>(name))
    return *attribute;
  const Array *array = findInput(input);
  if (!array)
    return std::nullopt;
  return llvm::map_to_vector<4>(
      llvm::seq(array->getNumElements()),
      [&](int64_t position) { return (*array)[position].getInteger(); });
}

Expected<Axes> NodeContext::resolveAxes(ArrayRef<int64_t> axes,
                                        int64_t rank) const {
  Axes resolved;
  for (int64_t axis : axes) {
    if (axis < -rank || axis >= rank)
      return fail("axis {0} is out of range for rank {1}", axis, rank);
    const int64_t positive = axis < 0 ? axis + rank : axis;
    if (llvm::is_contained(resolved, positive))
      return fail("axis {0} is named twice", positive);
    resolved.push_back(positive);
  }
  return resolved;
}

Expected<int64_t> NodeContext::getAxis(int64_t otherwise) const {
  Expected<Axes> axes =
      resolveAxes(getInt("axis", otherwise), inputs[0]->getRank());
  if (!axes)
    return axes.takeError();
  return axes->front();
}

Expected<DataType> NodeContext::resolveType(int64_t code) {
  const std::optional<DataType> type = getDataType(code);
  if (!type)
    return fail("element type {0} is not supported", getDataTypeName(code));
  leastPrecision = std::min(leastPrecision, type->getPrecision());
  return *type;
}

Error NodeContext::checkRank(size_t input, int64_t least) const {
  if (inputs[input]->getRank() < least)
    return fail("input {0} has shape {1}, but needs rank {2} or more", input,
                formatList(inputs[input]->shape), least);
  return Error::success();
}

Error NodeContext::checkScalar(size_t input, StringRef name) const {
  if (const Array *x = findInput(input); x && x->getNumElements() != 1)
    return fail("{0} has shape {1}, but must be a scalar", name,
                formatList(x->shape));
  return Error::success();
}

Error NodeContext::checkBroadcast(ArrayRef<int64_t> x,
                                  ArrayRef<int64_t> y) const {
  if (!broadcastShapes(x, y))
    return fail("shapes {0} and {1} do not broadcast", formatList(x),
                formatList(y));
  return Error::success();
}

} // namespace hilt::onnx_import
