// Gathers the entries that a text file lists.
#pragma once

#include "compiler/Support/Tensor.h"
#include "harness/tensors/TextLines.h"

namespace hilt {

/// Entries come in any order, and those with the same indices are summed.
class EntryList {
public:
  EntryList(const TextLines &lines, ElementType element, size_t rank);

  /// Adds an entry of the current line. Its indices count from 0.
  llvm::Error add(llvm::ArrayRef<int32_t> indices, long double value);
  /// The smallest shape that holds all entries.
  llvm::ArrayRef<int64_t> getExtents() const { return listed.type.shape; }
  /// A sparse tensor.
  llvm::Expected<Tensor> finish(llvm::ArrayRef<int64_t> shape) const;

private:
  /// `what` is "the value" or the like.
  llvm::Error check(long double value, llvm::StringRef what,
                    uint32_t line) const;

  const TextLines &lines;
  ElementType element;
  /// Its values are the numbers of the lines.
  Tensor listed;
  std::vector<long double> values;
};

} // namespace hilt
