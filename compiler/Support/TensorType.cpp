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
constexpr std::array<ElementInfo, 7> Elements{{{"i1", 1},
                                               {"i8", 1},
                                               {"i16", 2},
                                               {"i32", 4},
                                               {"i64", 8},
                                               {"f32", 4},
                                               {"f64", 8}}};

} // namespace

unsigned getByteSize(ElementType type) {
  return Elements[static_cast<size_t>(type)].bytes;
}

bool isFloat(ElementType type) {
  return type == ElementType::F32 || type == ElementType::F64;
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
