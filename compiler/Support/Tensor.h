// The value of a kernel's argument or result.
#pragma once

#include "compiler/Support/TensorType.h"

#include <compare>
#include <cstdint>
#include <numeric>
#include <vector>

namespace hilt {

/// A dense tensor holds every element. A sparse one holds a list of entries,
/// whatever the format of its type, and is zero elsewhere.
struct Tensor {
  /// One that has no entries yet.
  static Tensor getSparse(ElementType element, llvm::ArrayRef<int64_t> shape) {
    return {{element, llvm::to_vector<4>(shape)}, {}, std::vector<int32_t>()};
  }

  bool isSparse() const { return indices.has_value(); }
  /// The elements, or the entries.
  int64_t getNumValues() const;
  llvm::ArrayRef<uint8_t> getValue(int64_t number) const;

  /// These three are for a sparse tensor. Whoever adds entries sees to their
  /// order, for which the last gives their numbers, equal ones in turn.
  llvm::ArrayRef<int32_t> getIndices(int64_t entry) const;
  void addEntry(llvm::ArrayRef<int32_t> at, llvm::ArrayRef<uint8_t> value);
  std::vector<int64_t> getRowMajorOrder() const;

  /// Whether all elements have the same bits, however they are stored.
  bool operator==(const Tensor &other) const;

  /// Has a static shape.
  TensorType type;
  /// The values, row-major and little-endian.
  std::vector<uint8_t> bytes;
  /// Of a sparse tensor, an index in each dimension for each entry. No two
  /// entries have the same.
  std::optional<std::vector<int32_t>> indices = {};
};

/// In row-major order.
std::strong_ordering compareIndices(llvm::ArrayRef<int32_t> a,
                                    llvm::ArrayRef<int32_t> b);

/// What a run of a kernel leaves behind.
struct KernelOutputs {
  /// The final contents of every argument, written or not.
  std::vector<Tensor> arguments;
  std::vector<Tensor> results;
};

} // namespace hilt
