// The value of a kernel's argument or result.
#pragma once

#include "compiler/Support/TensorType.h"

#include <cstdint>
#include <vector>

namespace hilt {

struct Tensor {
  /// Has a static shape.
  TensorType type;
  /// Row-major and little-endian.
  std::vector<uint8_t> bytes;

  bool operator==(const Tensor &) const = default;
};

/// What a run of a kernel leaves behind.
struct KernelOutputs {
  /// The final contents of every argument, written or not.
  std::vector<Tensor> arguments;
  std::vector<Tensor> results;
};

} // namespace hilt
