// What holds for every sparse tensor that is read from text.
#pragma once

#include "harness/tensors/Elements.h"
#include "tests/parsers/Fuzzer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt::test {

struct EntryFormat {
  llvm::Expected<Tensor> (*parse)(llvm::MemoryBufferRef, const TensorType &);
  void (*print)(const Tensor &, llvm::raw_ostream &);
};

inline void checkEntries(const Tensor &tensor, const TensorType &type) {
  require(tensor.isSparse() && tensor.type.isStatic() &&
              tensor.type.element == type.element &&
              allowsShape(type, tensor.type.shape),
          "a sparse tensor of type " + toString(type));
  for (const int64_t entry : llvm::seq(tensor.getNumValues())) {
    const llvm::ArrayRef<int32_t> indices = tensor.getIndices(entry);
    for (auto [index, size] : llvm::zip_equal(indices, tensor.type.shape))
      require(index >= 0 && index < size, "indices within the shape");
    require(entry == 0 ||
                compareIndices(tensor.getIndices(entry - 1), indices) < 0,
            "distinct entries in row-major order");
  }
}

/// Returns the tensor, unless `text` is refused.
inline std::optional<Tensor>
readEntries(EntryFormat format, llvm::StringRef text, const TensorType &type) {
  llvm::Expected<Tensor> tensor = format.parse({text, "input"}, type);
  if (isRefusal(tensor.takeError(), "input:"))
    return std::nullopt;
  checkEntries(*tensor, type);
  return std::move(*tensor);
}

inline void checkRoundTrip(EntryFormat format, const Tensor &tensor,
                           const TensorType &type) {
  std::string text;
  llvm::raw_string_ostream os(text);
  format.print(tensor, os);
  const Tensor again = requireValue(format.parse({text, "printed"}, type));
  require(again == tensor && again.indices == tensor.indices,
          "the same tensor from:\n" + text);
}

} // namespace hilt::test
