#include "compiler/Import/Onnx/TensorReader.h"

#include "compiler/Import/Onnx/Proto.h"

#include "llvm/Support/Endian.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using onnx::TensorProto;

namespace hilt::onnx_import {

using ByteVector = std::vector<uint8_t>;

/// The elements as raw_data would hold them, `width` bytes each.
static Expected<ByteVector> readInline(const TensorProto &proto, int64_t count,
                                       unsigned width, StringRef place) {
  if (const std::string &raw = proto.raw_data(); !raw.empty()) {
    if (std::ssize(raw) != count * width)
      return failAt(place, "its raw_data has {0} bytes, but {1} are needed",
                    raw.size(), count * width);
    return ByteVector(raw.begin(), raw.end());
  }

  auto pack = [&](const auto &field) -> Expected<ByteVector> {
    if (field.size() != count)
      return failAt(place, "has {0} values, but {1} are needed", field.size(),
                    count);
    ByteVector bytes(count * width);
    // A narrow type is in the low bytes of a wider field.
    for (auto [index, value] : llvm::enumerate(field))
      std::memcpy(&bytes[index * width], &value, width);
    return bytes;
  };
  switch (proto.data_type()) {
  case TensorProto::FLOAT:
    return pack(proto.float_data());
  case TensorProto::DOUBLE:
    return pack(proto.double_data());
  case TensorProto::INT64:
    return pack(proto.int64_data());
  case TensorProto::UINT32:
  case TensorProto::UINT64:
    return pack(proto.uint64_data());
  default:
    return pack(proto.int32_data());
  }
}

static ByteVector widen(const ByteVector &halves,
                        const llvm::fltSemantics &semantics) {
  ByteVector floats(2 * halves.size());
  for (size_t at = 0; at < halves.size(); at += 2) {
    const llvm::APInt bits(16, llvm::support::endian::read16le(&halves[at]));
    const float value = llvm::APFloat(semantics, bits).convertToFloat();
    std::memcpy(&floats[2 * at], &value, sizeof value);
  }
  return floats;
}

Error TensorReader::reserve(const TensorType &type, StringRef place) {
  if (!isWithinLimits(type.shape))
    return failAt(place, "{0}", describeExcess(type.shape));
  reservedBytes += type.getByteSize();
  if (reservedBytes > MaxModelBytes)
    return failAt(place, "the file's tensors are above the limit of {0} bytes",
                  MaxModelBytes);
  return Error::success();
}

Expected<Tensor> TensorReader::read(const TensorProto &proto, StringRef place) {
  const std::optional<DataType> data = getDataType(proto.data_type());
  if (!data)
    return failAt(place, "element type {0} is not supported",
                  getDataTypeName(proto.data_type()));
  TensorType type{data->element, {proto.dims().begin(), proto.dims().end()}};
  if (Error error = reserve(type, place))
    return error;

  const int64_t count = type.getNumElements();
  const unsigned width = data->widenedFrom ? 2 : getByteSize(type.element);
  Expected<ByteVector> bytes = proto.data_location() == TensorProto::EXTERNAL
                                   ? external.read(proto, count * width, place)
                                   : readInline(proto, count, width, place);
  if (!bytes)
    return bytes.takeError();

  leastPrecision = std::min(leastPrecision, data->getPrecision());
  if (data->widenedFrom)
    *bytes = widen(*bytes, *data->widenedFrom);
  if (type.element == ElementType::Bool)
    for (uint8_t &byte : *bytes)
      byte = byte != 0;
  return Tensor{std::move(type), std::move(*bytes)};
}

Expected<Tensor> TensorReader::read(const onnx::SparseTensorProto &proto,
                                    StringRef place) {
  Expected<Tensor> values = read(proto.values(), place);
  if (!values)
    return values.takeError();
  Expected<Tensor> indices = read(proto.indices(), place);
  if (!indices)
    return indices.takeError();
  TensorType type{values->type.element,
                  {proto.dims().begin(), proto.dims().end()}};
  if (Error error = reserve(type, place))
    return error;

  // Each value has either a flat position or a row of coordinates.
  const int64_t count = values->type.getNumElements();
  const bool flat = indices->type.shape.size() == 1;
  const Shape sizes = flat ? Shape{type.getNumElements()} : type.shape;
  const TensorType expected{
      ElementType::I64, flat ? Shape{count} : Shape{count, std::ssize(sizes)}};
  if (indices->type != expected)
    return failAt(place, "its indices are {0}, but must be {1}",
                  toString(indices->type), toString(expected));

  const unsigned width = getByteSize(type.element);
  ByteVector bytes(type.getByteSize());
  const uint8_t *next = indices->bytes.data();
  for (int64_t value = 0; value < count; ++value) {
    int64_t position = 0;
    for (int64_t size : sizes) {
      const auto index = llvm::support::endian::readNext<int64_t>(
          next, llvm::endianness::little);
      if (index < 0 || index >= size)
        return failAt(place, "index {0} is outside [0, {1})", index, size);
      position = position * size + index;
    }
    std::memcpy(&bytes[position * width], &values->bytes[value * width], width);
  }
  return Tensor{std::move(type), std::move(bytes)};
}

} // namespace hilt::onnx_import

namespace hilt {

Expected<OnnxTensor> OnnxTensor::load(StringRef path) {
  TensorProto proto;
  if (Error error = onnx_import::readMessage(path, "tensor", proto))
    return error;
  if (!proto.has_data_type())
    return onnx_import::failAt(path,
                               "is not an ONNX tensor: it has no element type");
  Expected<Tensor> tensor = onnx_import::TensorReader(path).read(proto, path);
  if (!tensor)
    return tensor.takeError();
  return OnnxTensor{proto.name(), std::move(*tensor)};
}

} // namespace hilt
