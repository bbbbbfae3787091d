#include "compiler/Import/Onnx/DataType.h"

#include <onnx/onnx_pb.h>

using llvm::StringRef;
using onnx::TensorProto;

namespace hilt::onnx_import {

std::optional<DataType> getDataType(int64_t code) {
  static const std::pair<int64_t, DataType> Types[] = {
      {TensorProto::BOOL, {ElementType::Bool}},
      {TensorProto::INT8, {ElementType::I8}},
      {TensorProto::INT16, {ElementType::I16}},
      {TensorProto::INT32, {ElementType::I32}},
      {TensorProto::INT64, {ElementType::I64}},
      {TensorProto::UINT8, {ElementType::U8}},
      {TensorProto::UINT16, {ElementType::U16}},
      {TensorProto::UINT32, {ElementType::U32}},
      {TensorProto::UINT64, {ElementType::U64}},
      {TensorProto::FLOAT, {ElementType::F32}},
      {TensorProto::DOUBLE, {ElementType::F64}},
      {TensorProto::FLOAT16, {ElementType::F32, &llvm::APFloat::IEEEhalf()}},
      {TensorProto::BFLOAT16, {ElementType::F32, &llvm::APFloat::BFloat()}}};
  for (auto [known, type] : Types)
    if (known == code)
      return type;
  return std::nullopt;
}

std::string getDataTypeName(int64_t code) {
  // These came after the version of ONNX that hilt links.
  constexpr int64_t FirstNewer = 17;
  static constexpr StringRef Newer[] = {
      "float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz", "uint4",
      "int4",         "float4e2m1",     "float8e8m0", "uint2",          "int2"};
  if (code >= FirstNewer && code < FirstNewer + std::ssize(Newer))
    return Newer[code - FirstNewer].str();
  if (llvm::isInt<32>(code) && TensorProto::DataType_IsValid(code))
    return StringRef(TensorProto::DataType_Name(code)).lower();
  return std::to_string(code);
}

} // namespace hilt::onnx_import
