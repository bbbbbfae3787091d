// The type of a kernel's argument or result, without MLIR.
#pragma once

#include "compiler/Support/SparseFormat.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace hilt {

/// I8 to I64 are signless, as in MLIR, and are shown as signed. U8 to U64 are
/// signless in a kernel too, and unsigned to the host. A Bool takes one byte.
enum class ElementType { Bool, I8, I16, I32, I64, F32, F64, U8, U16, U32, U64 };

/// The unit attribute that makes an entry's argument or result one of U8 to
/// U64.
inline constexpr llvm::StringLiteral UnsignedAttrName = "hilt.unsigned";

unsigned getByteSize(ElementType type);
bool isFloat(ElementType type);
bool isUnsigned(ElementType type);
/// U8 for I8, and so on. Any other type stays as it is.
ElementType toUnsigned(ElementType type);
/// The spelling in MLIR: "f32", "ui8".
llvm::StringRef toString(ElementType type);

/// A tensor, which is dense and row-major unless it has a format. A scalar has
/// rank 0.
struct TensorType {
  /// The size of a dimension that a signature leaves open.
  static constexpr int64_t Dynamic = -1;
  /// Of each dimension of a sparse tensor.
  static constexpr int64_t MaxSparseSize = INT32_MAX;

  ElementType element = ElementType::F32;
  llvm::SmallVector<int64_t, 4> shape;
  std::optional<SparseFormat> format = {};
  /// Of a sparse input. A signature has none.
  std::optional<Occupancy> occupancy = {};

  bool isStatic() const;
  /// These two need a static shape, and count as if it were dense.
  int64_t getNumElements() const;
  int64_t getByteSize() const;

  bool operator==(const TensorType &) const = default;
};

/// The spelling in MLIR: "4x?xf32".
std::string toString(const TensorType &type);

} // namespace hilt
