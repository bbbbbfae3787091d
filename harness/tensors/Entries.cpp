#include "harness/tensors/Entries.h"

#include "harness/tensors/Elements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace hilt {

Tensor toSparse(const Tensor &dense) {
  Tensor sparse = Tensor::getSparse(dense.type.element, dense.type.shape);
  for (const int64_t i : llvm::seq(dense.getNumValues()))
    if (getNumber(dense, i) != 0)
      sparse.addEntry(
          llvm::to_vector_of<int32_t>(delinearize(dense.type.shape, i)),
          dense.getValue(i));
  return sparse;
}

Tensor toDense(const Tensor &sparse) {
  Tensor dense = createZeros({sparse.type.element, sparse.type.shape});
  for (const int64_t entry : llvm::seq(sparse.getNumValues())) {
    int64_t number = 0;
    for (auto [size, index] :
         llvm::zip_equal(sparse.type.shape, sparse.getIndices(entry)))
      number = number * size + index;
    setBits(dense, number, getBits(sparse, entry));
  }
  return dense;
}

static Tensor addZeros(const Tensor &tensor, const Tensor &other) {
  Tensor merged = Tensor::getSparse(tensor.type.element, tensor.type.shape);
  const std::vector<uint8_t> zero(getByteSize(tensor.type.element));
  const int64_t ours = tensor.getNumValues();
  const int64_t theirs = other.getNumValues();
  for (int64_t a = 0, b = 0; a < ours || b < theirs;) {
    const std::strong_ordering order =
        a == ours ? std::strong_ordering::greater
        : b == theirs
            ? std::strong_ordering::less
            : compareIndices(tensor.getIndices(a), other.getIndices(b));
    if (order <= 0)
      merged.addEntry(tensor.getIndices(a), tensor.getValue(a));
    else
      merged.addEntry(other.getIndices(b), zero);
    a += order <= 0;
    b += order >= 0;
  }
  return merged;
}

Tensor align(const Tensor &tensor, llvm::ArrayRef<const Tensor *> others) {
  Tensor aligned{
      {tensor.type.element, tensor.type.shape}, tensor.bytes, tensor.indices};
  for (const Tensor *other : others)
    if (tensor.isSparse() && other->isSparse() &&
        other->type.shape == tensor.type.shape &&
        other->indices != aligned.indices)
      aligned = addZeros(aligned, *other);
  return aligned;
}

} // namespace hilt
