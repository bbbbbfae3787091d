#include "compiler/Support/TensorType.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace hilt {
namespace {

struct ElementInfo {
  llvm::StringLiteral name;
  unsigned bytes;
};

/// In the order of ElementType.
constexpr std::array<ElementInfo, 11> Elements{{{"i1", 1},
                                                {"i8", 1},
                                                {"i16", 2},
                                                {"i32", 4},
                                                {"i64", 8},
                                                {"f32", 4},
                                                {"f64", 8},
                                                {"ui8", 1},
                                                {"ui16", 2},
                                                {"ui32", 4},
                                                {"ui64", 8}}};

} // namespace

unsigned getByteSize(ElementType type) {
  return Elements[static_cast<size_t>(type)].bytes;
}

bool isFloat(ElementType type) {
  return type == ElementType::F32 || type == ElementType::F64;
}

bool isUnsigned(ElementType type) { return type >= ElementType::U8; }

ElementType toUnsigned(ElementType type) {
  switch (type) {
  case ElementType::I8:
    return ElementType::U8;
  case ElementType::I16:
    return ElementType::U16;
  case ElementType::I32:
    return ElementType::U32;
  case ElementType::I64:
    return ElementType::U64;
  default:
    return type;
  }
}

llvm::StringRef toString(ElementType type) {
  return Elements[static_cast<size_t>(type)].name;
}

bool TensorType::isStatic() const {
  return !llvm::is_contained(shape, Dynamic);
}

int64_t TensorType::getNumElements() const { return llvm::product_of(shape); }

int64_t TensorType::getByteSize() const {
  return getNumElements() * hilt::getByteSize(element);
}

std::string toString(const TensorType &type) {
  std::string text;
  for (int64_t size : type.shape)
    text += (size == TensorType::Dynamic ? "?" : std::to_string(size)) + "x";
  return text + toString(type.element).str();
}

} // namespace hilt
