#include "harness/tensors/Elements.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace hilt {

static_assert(std::endian::native == std::endian::little,
              "tensors are copied to and from integers as they are");

llvm::Error checkSizeLimit(const TensorType &type) {
  uint64_t bytes = getByteSize(type.element);
  for (int64_t size : type.shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size ? size : 1);
  if (bytes <= MaxTensorBytes)
    return llvm::Error::success();
  return fail(Status::Invalid, "{0} is over the limit of {1} bytes",
              toString(type), MaxTensorBytes);
}

bool allowsShape(const TensorType &type, llvm::ArrayRef<int64_t> shape) {
  return llvm::equal(type.shape, shape, [](int64_t allowed, int64_t size) {
    return allowed == TensorType::Dynamic || allowed == size;
  });
}

Tensor createZeros(const TensorType &type) {
  return {type, std::vector<uint8_t>(type.getByteSize())};
}

/// A copy of a fixed size is one load, which matters over millions of elements.
template <typename T>
static T getElement(const Tensor &tensor, int64_t index) {
  T element{};
  std::memcpy(&element, &tensor.bytes[index * sizeof(T)], sizeof(T));
  return element;
}

uint64_t getBits(const Tensor &tensor, int64_t index) {
  switch (getByteSize(tensor.type.element)) {
  case 1:
    return getElement<uint8_t>(tensor, index);
  case 2:
    return getElement<uint16_t>(tensor, index);
  case 4:
    return getElement<uint32_t>(tensor, index);
  default:
    return getElement<uint64_t>(tensor, index);
  }
}

void setBits(Tensor &tensor, int64_t index, uint64_t bits) {
  unsigned size = getByteSize(tensor.type.element);
  std::memcpy(&tensor.bytes[index * size], &bits, size);
}

double getFloat(const Tensor &tensor, int64_t index) {
  return tensor.type.element == ElementType::F32
             ? getElement<float>(tensor, index)
             : getElement<double>(tensor, index);
}

void setFloat(Tensor &tensor, int64_t index, double value) {
  setBits(tensor, index,
          tensor.type.element == ElementType::F32
              ? std::bit_cast<uint32_t>(static_cast<float>(value))
              : std::bit_cast<uint64_t>(value));
}

static_assert(std::numeric_limits<long double>::digits >= 64,
              "a long double holds any element");

long double getNumber(const Tensor &tensor, int64_t index) {
  ElementType element = tensor.type.element;
  if (isFloat(element))
    return getFloat(tensor, index);
  uint64_t bits = getBits(tensor, index);
  if (isUnsigned(element))
    return bits;
  return llvm::SignExtend64(bits, 8 * getByteSize(element));
}

void setNumber(Tensor &tensor, int64_t index, long double value) {
  if (isFloat(tensor.type.element))
    setFloat(tensor, index, static_cast<double>(value));
  else if (tensor.type.element == ElementType::Bool)
    setBits(tensor, index, value != 0);
  else if (value >= 0 && value <= UINT64_MAX)
    setBits(tensor, index, static_cast<uint64_t>(value));
  else
    setBits(tensor, index,
            value < 0 && value >= INT64_MIN ? static_cast<int64_t>(value) : 0);
}

std::string formatNumber(long double value) {
  std::array<char, 40> text{};
  const auto narrow = static_cast<double>(value);
  return {text.data(),
          narrow == value ? std::to_chars(text.begin(), text.end(), narrow).ptr
                          : std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string formatElement(const Tensor &tensor, int64_t index) {
  ElementType element = tensor.type.element;
  if (isUnsigned(element))
    return std::to_string(getBits(tensor, index));
  if (!isFloat(element))
    return std::to_string(
        llvm::SignExtend64(getBits(tensor, index), 8 * getByteSize(element)));
  double value = getFloat(tensor, index);
  std::array<char, 32> text{};
  std::to_chars_result end =
      element == ElementType::F32
          ? std::to_chars(text.begin(), text.end(), static_cast<float>(value))
          : std::to_chars(text.begin(), text.end(), value);
  return {text.data(), end.ptr};
}

llvm::SmallVector<int64_t> delinearize(llvm::ArrayRef<int64_t> shape,
                                       int64_t index) {
  llvm::SmallVector<int64_t> position(shape.size());
  for (auto [size, coordinate] : llvm::reverse(llvm::zip(shape, position))) {
    coordinate = index % size;
    index /= size;
  }
  return position;
}

std::string formatIndex(llvm::ArrayRef<int64_t> shape, int64_t index) {
  const llvm::SmallVector<int64_t> position = delinearize(shape, index);
  return llvm::formatv("[{0}]", llvm::iterator_range(position));
}

std::string formatIndex(const Tensor &tensor, int64_t index) {
  if (!tensor.isSparse())
    return formatIndex(tensor.type.shape, index);
  return llvm::formatv("[{0}]", llvm::iterator_range(tensor.getIndices(index)));
}

} // namespace hilt
