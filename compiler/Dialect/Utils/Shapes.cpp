#include "compiler/Dialect/Utils/Shapes.h"

#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace hilt {

int64_t getSaturatedProduct(ArrayRef<int64_t> sizes, int64_t factor) {
  uint64_t product = factor;
  for (int64_t size : sizes)
    if (size >= 0)
      product = llvm::SaturatingMultiply<uint64_t>(product, size);
  return std::min<uint64_t>(product, INT64_MAX);
}

bool hasRowMajorPlace(MemRefType type) {
  return type.getLayout().isIdentity() ||
         (type.getElementType().isIntOrIndexOrFloat() &&
          memref::isStaticShapeAndContiguousRowMajor(type) &&
          ShapedType::isStatic(type.getStridesAndOffset().second));
}

bool splitsIntoOpenSizes(ShapedType expanded,
                         ArrayRef<ReassociationIndices> groups) {
  auto isOpen = [&](int64_t axis) { return expanded.isDynamicDim(axis); };
  return llvm::any_of(groups, [&](const ReassociationIndices &group) {
    return llvm::count_if(group, isOpen) > 1;
  });
}

} // namespace hilt
