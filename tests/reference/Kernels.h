// Runs the reference on a kernel's text.
#pragma once

#include "compiler/Driver/Kernel.h"
#include "harness/reference/Reference.h"
#include "harness/tensors/RandomInputs.h"
#include "tests/support/Helpers.h"

#include <cstring>

namespace hilt::test {

template <typename T>
Tensor makeTensor(ElementType element, const std::vector<T> &values) {
  Tensor tensor{{element, {std::ssize(values)}},
                std::vector<uint8_t>(values.size() * sizeof(T))};
  std::memcpy(tensor.bytes.data(), values.data(), tensor.bytes.size());
  return tensor;
}
inline Tensor makeInts(const std::vector<int32_t> &values) {
  return makeTensor(ElementType::I32, values);
}
inline Tensor makeFloats(const std::vector<float> &values) {
  return makeTensor(ElementType::F32, values);
}

template <typename T>
std::vector<T> getValues(const Tensor &tensor) {
  std::vector<T> values(tensor.bytes.size() / sizeof(T));
  std::memcpy(values.data(), tensor.bytes.data(), tensor.bytes.size());
  return values;
}
inline std::vector<int32_t> getInts(const Tensor &tensor) {
  return getValues<int32_t>(tensor);
}

/// Arguments after those in `inputs` are generated.
inline llvm::Expected<Reference> run(llvm::StringRef text,
                                     std::vector<Tensor> inputs = {},
                                     const ReferenceOptions &options = {}) {
  llvm::Expected<Kernel> kernel = Kernel::parse(text, "k.mlir");
  if (!kernel)
    return kernel.takeError();
  for (const TensorType &type :
       kernel->getArgumentTypes().drop_front(inputs.size()))
    inputs.push_back(generateInput(type, /*seed=*/1, inputs.size()));
  return computeReference(*kernel, inputs, options);
}

} // namespace hilt::test
