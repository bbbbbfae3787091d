#include "harness/tensors/Npy.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/NpyHeader.h"
#include "harness/tensors/TensorFile.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <cstring>

namespace hilt {
namespace {

using npy::Dtype;
using npy::Header;
using npy::Kind;

Dtype getDtype(ElementType element) {
  return {element == ElementType::Bool ? Kind::Bool
          : isFloat(element)           ? Kind::Float
          : isUnsigned(element)        ? Kind::Unsigned
                                       : Kind::Signed,
          getByteSize(element)};
}

/// Of a real or an imaginary part.
unsigned getPartBytes(Dtype dtype) {
  return dtype.kind == Kind::Complex ? dtype.bytes / 2 : dtype.bytes;
}

/// The same type, or else the nearest float.
ElementType toElementType(Dtype dtype) {
  using enum ElementType;
  for (ElementType element : {Bool, I8, I16, I32, I64, U8, U16, U32, U64})
    if (getDtype(element) == dtype)
      return element;
  return getPartBytes(dtype) <= getByteSize(F32) ? F32 : F64;
}

/// Where a column-major array keeps the element with this row-major index.
int64_t toColumnMajor(llvm::ArrayRef<int64_t> shape, int64_t index) {
  int64_t result = 0;
  for (int64_t size : llvm::reverse(shape)) {
    result = result * size + index % size;
    index /= size;
  }
  return result;
}

/// The elements of `data` in row-major order, and little-endian.
std::vector<uint8_t> arrange(const Header &header, llvm::StringRef data) {
  std::vector<uint8_t> bytes(data.bytes_begin(), data.bytes_end());
  const int64_t width = header.dtype.bytes;
  if (header.isFortranOrder)
    for (int64_t i = 0; i < std::ssize(bytes) / width; ++i)
      std::memcpy(&bytes[i * width],
                  data.data() + toColumnMajor(header.shape, i) * width, width);
  const unsigned part = getPartBytes(header.dtype);
  if (header.isBigEndian)
    for (auto at = bytes.begin(); at != bytes.end(); at += part)
      std::reverse(at, at + part);
  if (header.dtype.kind == Kind::Bool)
    for (uint8_t &byte : bytes)
      byte = byte != 0;
  return bytes;
}

template <typename T>
T load(const uint8_t *bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// The widest is this machine's long double, as it is to NumPy.
long double loadFloat(const uint8_t *bytes, unsigned width) {
  static_assert(sizeof(long double) == 16, "as in the dtypes f16 and c32");
  switch (width) {
  case sizeof(uint16_t):
    return llvm::APFloat(llvm::APFloat::IEEEhalf(),
                         llvm::APInt(16, load<uint16_t>(bytes)))
        .convertToFloat();
  case sizeof(float):
    return load<float>(bytes);
  case sizeof(double):
    return load<double>(bytes);
  default:
    return load<long double>(bytes);
  }
}

/// For the dtypes that no ElementType matches.
llvm::Expected<Tensor> readAsFloats(Dtype dtype, llvm::ArrayRef<uint8_t> bytes,
                                    const TensorType &type) {
  const unsigned part = getPartBytes(dtype);
  Tensor tensor = createZeros(type);
  for (int64_t i = 0, count = type.getNumElements(); i < count; ++i) {
    const uint8_t *element = &bytes[i * dtype.bytes];
    const long double real = loadFloat(element, part);
    const long double imaginary =
        dtype.kind == Kind::Complex ? loadFloat(element + part, part) : 0;
    if (imaginary != 0)
      return fail(Status::Invalid,
                  "element {0} is {1} with the imaginary part {2}, but tensors "
                  "are real",
                  formatIndex(type.shape, i), formatNumber(real),
                  formatNumber(imaginary));
    setNumber(tensor, i, real);
    if (getNumber(tensor, i) != real && !std::isnan(real))
      return fail(Status::Invalid,
                  "element {0} is the long double {1}, which f64 cannot hold "
                  "exactly; round it with astype(np.float64)",
                  formatIndex(type.shape, i), formatNumber(real));
  }
  return tensor;
}

llvm::Expected<Tensor> parseContents(llvm::StringRef data, CheckType check) {
  llvm::Expected<Header> header = npy::consumeHeader(data);
  if (!header)
    return header.takeError();
  const Dtype dtype = header->dtype;
  const TensorType type{toElementType(dtype), header->shape};
  if (llvm::Error error = checkSizeLimit(type))
    return error;
  const uint64_t needed = type.getNumElements() * dtype.bytes;
  if (data.size() != needed)
    return fail(Status::Invalid,
                "{0}: its {1} elements take {2} bytes, and the file has {3}",
                data.size() < needed ? "truncated" : "too long",
                type.getNumElements(), needed, data.size());
  if (llvm::Error error = check ? check(type) : llvm::Error::success())
    return error;
  std::vector<uint8_t> bytes = arrange(*header, data);
  if (dtype == getDtype(type.element))
    return Tensor{type, std::move(bytes)};
  return readAsFloats(dtype, bytes, type);
}

} // namespace

llvm::Expected<Tensor> parseNpy(llvm::MemoryBufferRef file, CheckType check) {
  llvm::Expected<Tensor> tensor = parseContents(file.getBuffer(), check);
  if (!tensor)
    return addPath(file.getBufferIdentifier(), tensor.takeError());
  return tensor;
}

llvm::Expected<Tensor> readNpy(llvm::StringRef path, CheckType check) {
  auto file = readFile(path, MaxTensorBytes + 2 * npy::MaxHeaderBytes);
  if (!file)
    return file.takeError();
  return parseNpy(**file, check);
}

void printNpy(const Tensor &tensor, llvm::raw_ostream &os) {
  npy::printHeader(getDtype(tensor.type.element), tensor.type.shape, os);
  os << llvm::toStringRef(tensor.bytes);
}

} // namespace hilt
