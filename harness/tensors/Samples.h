// Fits an array to a model's input as one sample or many, and stacks results.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace hilt {

inline constexpr int64_t MaxSamples = 1 << 16;

struct Samples {
  std::vector<Tensor> tensors;
  /// Whether the array's first axis counted them.
  bool isStack = false;
};

/// Takes `array` as one tensor of a shape that `type` allows, or else as a
/// stack of them along its first axis. It may lack axes of size 1, or an open
/// batch: a 100x28x28 array holds 100 samples of 1x1x28x28. Its element type is
/// kept. The error is Status::Invalid, and names no file.
llvm::Expected<Samples> splitSamples(Tensor array, const TensorType &type);

/// Joins tensors along their first axis if its size is 1, and else along a new
/// one. Gives nothing unless there are some, all of one type.
std::optional<Tensor> stackSamples(llvm::ArrayRef<const Tensor *> tensors);

} // namespace hilt
