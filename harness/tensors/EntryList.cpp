#include "harness/tensors/EntryList.h"

#include "harness/tensors/Elements.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <charconv>
#include <cmath>

namespace hilt {

EntryList::EntryList(const TextLines &lines, ElementType element, size_t rank)
    : lines(lines), element(element),
      listed(Tensor::getSparse(ElementType::U32, std::vector<int64_t>(rank))) {}

static bool fits(long double value, ElementType element) {
  if (element == ElementType::F32)
    return std::isinf(value) == std::isinf(static_cast<float>(value));
  if (element == ElementType::F64)
    return std::isinf(value) == std::isinf(static_cast<double>(value));
  const long double range =
      element == ElementType::Bool
          ? 2
          : std::ldexp(1.0L, 8 * static_cast<int>(getByteSize(element)));
  const long double least =
      isUnsigned(element) || element == ElementType::Bool ? 0 : -range / 2;
  return value >= least && value < least + range;
}

llvm::Error EntryList::check(long double value, llvm::StringRef what,
                             uint32_t line) const {
  const bool isWhole = isFloat(element) || std::trunc(value) == value;
  if (isWhole && fits(value, element))
    return llvm::Error::success();
  constexpr int Digits = 15;
  std::array<char, 32> text{};
  std::to_chars(text.begin(), text.end() - 1, value, std::chars_format::general,
                Digits);
  return lines.refuseAt(line, "{0} {1} is {2} {3}", what, text.data(),
                        isWhole ? "too large for"
                                : "no whole number, and so no",
                        toString(element));
}

llvm::Error EntryList::add(llvm::ArrayRef<int32_t> indices, long double value) {
  for (auto [extent, index] : llvm::zip_equal(listed.type.shape, indices))
    extent = std::max<int64_t>(extent, int64_t{index} + 1);
  listed.addEntry(indices,
                  std::bit_cast<std::array<uint8_t, 4>>(lines.getNumber()));
  values.push_back(value);
  return check(value, "the value", lines.getNumber());
}

llvm::Expected<Tensor> EntryList::finish(llvm::ArrayRef<int64_t> shape) const {
  Tensor tensor = Tensor::getSparse(element, shape);
  Tensor cell = createZeros({element, {}});
  const std::vector<int64_t> order = listed.getRowMajorOrder();
  for (size_t i = 0; i < order.size();) {
    const llvm::ArrayRef<int32_t> indices = listed.getIndices(order[i]);
    long double sum = values[order[i]];
    for (++i; i < order.size() && listed.getIndices(order[i]) == indices; ++i)
      sum += values[order[i]];
    if (element == ElementType::Bool)
      sum = sum != 0;
    if (llvm::Error error = check(sum, "with its duplicates, the value",
                                  getBits(listed, order[i - 1])))
      return error;
    setNumber(cell, 0, sum);
    tensor.addEntry(indices, cell.bytes);
  }
  return tensor;
}

} // namespace hilt
