#include "harness/tensors/Samples.h"

#include "compiler/Support/Status.h"
#include "harness/tensors/Elements.h"

#include "llvm/ADT/STLExtras.h"

namespace hilt {

/// `shape` with the first of the axes of size 1 that `type` has, as many as it
/// lacks, if `type` then allows it.
static std::optional<llvm::SmallVector<int64_t, 4>>
fitShape(llvm::ArrayRef<int64_t> shape, const TensorType &type) {
  int64_t missing = std::ssize(type.shape) - std::ssize(shape);
  llvm::SmallVector<int64_t, 4> fitted(shape);
  for (auto [axis, size] : llvm::enumerate(type.shape))
    if (size == 1 && missing > 0 && axis <= fitted.size()) {
      fitted.insert(fitted.begin() + axis, 1);
      --missing;
    }
  if (!allowsShape(type, fitted))
    return std::nullopt;
  return fitted;
}

llvm::Expected<Samples> splitSamples(Tensor array, const TensorType &type) {
  llvm::ArrayRef<int64_t> shape = array.type.shape;
  Samples samples;
  if (auto fitted = fitShape(shape, type)) {
    array.type.shape = *fitted;
    samples.tensors.push_back(std::move(array));
    return samples;
  }
  auto fitted =
      shape.empty() ? std::nullopt : fitShape(shape.drop_front(), type);
  if (!fitted && !type.shape.empty() && type.shape[0] == TensorType::Dynamic) {
    TensorType single = type;
    single.shape[0] = 1;
    if (fitShape(shape, single))
      return splitSamples(std::move(array), single);
  }
  if (!fitted)
    return fail(Status::Invalid,
                "expected {0}, or a stack of such samples, found {1}",
                toString(type), toString(array.type));
  if (shape.front() == 0 || shape.front() > MaxSamples)
    return fail(Status::Invalid, "a stack holds 1 to {0} samples, not {1}",
                MaxSamples, shape.front());

  samples.isStack = true;
  const TensorType one{array.type.element, *fitted};
  for (int64_t i = 0; i < shape.front(); ++i)
    samples.tensors.push_back(
        {one, llvm::ArrayRef(array.bytes)
                  .slice(i * one.getByteSize(), one.getByteSize())});
  return samples;
}

std::optional<Tensor> stackSamples(llvm::ArrayRef<const Tensor *> tensors) {
  if (tensors.empty())
    return std::nullopt;
  Tensor stack{.type = tensors.front()->type};
  for (const Tensor *tensor : tensors) {
    if (tensor->type != stack.type)
      return std::nullopt;
    llvm::append_range(stack.bytes, tensor->bytes);
  }
  auto &shape = stack.type.shape;
  if (shape.empty() || shape.front() != 1)
    shape.insert(shape.begin(), 1);
  shape.front() = std::ssize(tensors);
  return stack;
}

} // namespace hilt
