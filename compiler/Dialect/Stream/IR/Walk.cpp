#include "compiler/Dialect/Stream/IR/Walk.h"

#include "llvm/ADT/STLExtras.h"

namespace hilt::stream {

int64_t Interval::countCommon(Interval other) const {
  return std::min(end, other.end) - std::max(first, other.first);
}

Interval Interval::hull(Interval other) const {
  return {std::min(first, other.first), std::max(end, other.end)};
}

Walk Walk::pack(llvm::ArrayRef<int64_t> sizes, llvm::ArrayRef<unsigned> loops) {
  Walk walk{.strides = llvm::SmallVector<int64_t>(sizes.size(), 0)};
  int64_t stride = 1;
  for (const unsigned loop : llvm::reverse(loops)) {
    walk.strides[loop] = stride;
    stride *= sizes[loop];
  }
  return walk;
}

static Interval getHull(int64_t offset, llvm::ArrayRef<int64_t> sizes,
                        llvm::ArrayRef<int64_t> strides) {
  Interval range{offset, offset + 1};
  for (auto [size, stride] : llvm::zip_equal(sizes, strides))
    (stride < 0 ? range.first : range.end) += (size - 1) * stride;
  return range;
}

Interval Walk::getRange(llvm::ArrayRef<int64_t> sizes) const {
  return getHull(offset, sizes, strides);
}

Interval Walk::getFirstRow(llvm::ArrayRef<int64_t> sizes) const {
  return getHull(offset, sizes.drop_front(),
                 llvm::ArrayRef(strides).drop_front());
}

int64_t Walk::countPoints(llvm::ArrayRef<int64_t> sizes) const {
  int64_t points = 1;
  for (auto [size, stride] : llvm::zip_equal(sizes, strides))
    points *= stride != 0 ? size : 1;
  return points;
}

} // namespace hilt::stream
