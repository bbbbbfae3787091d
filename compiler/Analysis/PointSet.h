// A set of grid points of any rank, for counting.
#pragma once

#include "compiler/Dialect/Stencil/IR/Box.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace hilt {

using stencil::Box;
using stencil::Point;

/// The indices of an array.
Box getIndexBox(llvm::ArrayRef<int64_t> shape);

/// A union of disjoint boxes. A set that grows too ragged drops points, so its
/// size is a lower bound.
class PointSet {
public:
  PointSet() = default;
  explicit PointSet(const Box &box) { add(box); }

  void add(const Box &box);
  void add(const PointSet &other);
  void remove(const Box &box);

  PointSet intersect(const Box &box) const;
  /// The union of the images of the boxes.
  PointSet map(llvm::function_ref<Box(const Box &)> getImage) const;

  bool isEmpty() const { return boxes.empty(); }
  /// Saturates.
  uint64_t getSize() const;
  llvm::ArrayRef<Box> getBoxes() const { return boxes; }

  /// May be false for equal sets that were built differently.
  bool operator==(const PointSet &) const = default;

private:
  std::vector<Box> boxes;
};

} // namespace hilt
