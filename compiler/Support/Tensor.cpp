#include "compiler/Support/Tensor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <algorithm>

namespace hilt {

int64_t Tensor::getNumValues() const {
  return isSparse() ? std::ssize(bytes) / getByteSize(type.element)
                    : type.getNumElements();
}

llvm::ArrayRef<uint8_t> Tensor::getValue(int64_t number) const {
  const size_t size = getByteSize(type.element);
  return llvm::ArrayRef(bytes).slice(number * size, size);
}

llvm::ArrayRef<int32_t> Tensor::getIndices(int64_t entry) const {
  const size_t rank = type.shape.size();
  return indices ? llvm::ArrayRef(*indices).slice(entry * rank, rank)
                 : llvm::ArrayRef<int32_t>();
}

void Tensor::addEntry(llvm::ArrayRef<int32_t> at,
                      llvm::ArrayRef<uint8_t> value) {
  llvm::append_range(indices ? *indices : indices.emplace(), at);
  llvm::append_range(bytes, value);
}

std::vector<int64_t> Tensor::getRowMajorOrder() const {
  std::vector<int64_t> order(getNumValues());
  std::iota(order.begin(), order.end(), 0);
  auto precedes = [&](int64_t a, int64_t b) {
    const auto comparison = compareIndices(getIndices(a), getIndices(b));
    return comparison != 0 ? comparison < 0 : a < b;
  };
  if (!llvm::is_sorted(order, precedes))
    llvm::sort(order, precedes);
  return order;
}

bool Tensor::operator==(const Tensor &other) const {
  if (type.element != other.type.element || type.shape != other.type.shape ||
      isSparse() != other.isSparse())
    return false;
  if (indices == other.indices)
    return bytes == other.bytes;
  auto getNonZeros = [](const Tensor &tensor) {
    return llvm::make_filter_range(
        llvm::seq(tensor.getNumValues()), [&tensor](int64_t entry) {
          return llvm::any_of(tensor.getValue(entry), std::identity());
        });
  };
  return llvm::equal(getNonZeros(*this), getNonZeros(other),
                     [&](int64_t a, int64_t b) {
                       return getIndices(a) == other.getIndices(b) &&
                              getValue(a) == other.getValue(b);
                     });
}

std::strong_ordering compareIndices(llvm::ArrayRef<int32_t> a,
                                    llvm::ArrayRef<int32_t> b) {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(),
                                                b.end());
}

} // namespace hilt
