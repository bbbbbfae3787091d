// Values for the arguments that no file gives.
#pragma once

#include "compiler/Support/Tensor.h"

#include <optional>

namespace hilt {

/// Depends on its arguments alone, and so is the same on every machine. Floats
/// are uniform in [-1, 1). Integers may be divisors or counts, so the wide ones
/// stay small and avoid zero: a scalar is in 1..4, an i8 takes any value, and
/// a wider element is in -128..128, or if unsigned in 1..256.
/// With `indexLimit`, integers are from 0 up to below that.
Tensor generateInput(const TensorType &type, uint64_t seed, unsigned argument,
                     std::optional<int64_t> indexLimit = std::nullopt);

/// A sparse tensor with such values at random places. It has about an eighth of
/// its elements, but at most 4 for each index of each dimension, and 2^20.
/// With a block format, these count whole blocks, except for the last limit.
Tensor generateEntries(const TensorType &type, uint64_t seed,
                       unsigned argument);

} // namespace hilt
