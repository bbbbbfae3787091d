// ONNX's element types, and what holds them in hilt.
#pragma once

#include "compiler/Support/TensorType.h"

#include "llvm/ADT/APFloat.h"

#include <optional>
#include <string>

namespace hilt::onnx_import {

/// The bits of significand of an f32.
constexpr unsigned FullPrecision = 24;

/// What stands for one of TensorProto's data types.
struct DataType {
  ElementType element;
  /// The format of float16 or bfloat16, which are held in an F32. Else null.
  const llvm::fltSemantics *widenedFrom = nullptr;

  unsigned getPrecision() const {
    return widenedFrom ? llvm::APFloat::semanticsPrecision(*widenedFrom)
                       : FullPrecision;
  }
};
std::optional<DataType> getDataType(int64_t code);
/// ONNX's name in lower case, also for a type that is not supported.
std::string getDataTypeName(int64_t code);

} // namespace hilt::onnx_import
