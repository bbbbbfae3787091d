// Makes tensors and .npy files from literal values.
#pragma once

#include "compiler/Support/Tensor.h"
#include "harness/tensors/Npy.h"

#include <algorithm>

namespace hilt::test {

template <typename T>
Tensor makeTensor(TensorType type, const std::vector<T> &values) {
  Tensor tensor{std::move(type),
                std::vector<uint8_t>(values.size() * sizeof(T))};
  std::copy_n(reinterpret_cast<const uint8_t *>(values.data()),
              tensor.bytes.size(), tensor.bytes.begin());
  return tensor;
}

inline Tensor makeFloats(const std::vector<float> &values) {
  return makeTensor({ElementType::F32, {std::ssize(values)}}, values);
}

inline std::string toNpy(const Tensor &tensor) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printNpy(tensor, os);
  return text;
}

} // namespace hilt::test
