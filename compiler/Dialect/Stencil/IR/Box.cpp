#include "compiler/Dialect/Stencil/IR/Box.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

namespace hilt::stencil {

Point Box::getShape() const {
  Point shape;
  for (unsigned axis : llvm::seq(getRank()))
    shape.push_back(getSize(axis));
  return shape;
}

int64_t Box::getNumPoints() const {
  return isEmpty() ? 0 : llvm::product_of(getShape());
}

bool Box::isEmpty() const {
  return llvm::any_of(getShape(), [](int64_t size) { return size <= 0; });
}

bool Box::contains(const Box &other) const {
  return other.isEmpty() || intersect(other) == other;
}

Box Box::shift(llvm::ArrayRef<int64_t> offset) const {
  Box box = *this;
  for (auto [axis, distance] : llvm::enumerate(offset)) {
    box.lower[axis] += distance;
    box.upper[axis] += distance;
  }
  return box;
}

Box Box::intersect(const Box &other) const {
  Box box = *this;
  for (unsigned axis : llvm::seq(getRank()))
    box = box.from(axis, other.lower[axis]).below(axis, other.upper[axis]);
  return box;
}

Box Box::hull(const Box &other) const {
  if (other.isEmpty())
    return *this;
  if (isEmpty())
    return other;
  Box box;
  for (unsigned axis : llvm::seq(getRank())) {
    box.lower.push_back(std::min(lower[axis], other.lower[axis]));
    box.upper.push_back(std::max(upper[axis], other.upper[axis]));
  }
  return box;
}

Box Box::project(llvm::ArrayRef<int64_t> axes) const {
  Box box;
  for (int64_t axis : axes) {
    box.lower.push_back(lower[axis]);
    box.upper.push_back(upper[axis]);
  }
  return box;
}

Box Box::below(unsigned axis, int64_t index) const {
  Box box = *this;
  box.upper[axis] = std::min(upper[axis], index);
  return box;
}

Box Box::from(unsigned axis, int64_t index) const {
  Box box = *this;
  box.lower[axis] = std::max(lower[axis], index);
  return box;
}

std::string Box::str() const {
  std::string text;
  for (unsigned axis : llvm::seq(getRank()))
    text += llvm::formatv("{0}[{1},{2}]", axis ? "x" : "", lower[axis],
                          upper[axis]);
  return text;
}

} // namespace hilt::stencil
