#include "compiler/Analysis/PointSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hilt {

constexpr size_t MaxBoxes = 256;

Box getIndexBox(llvm::ArrayRef<int64_t> shape) {
  return {Point(shape.size(), 0), Point(shape)};
}

/// Appends the parts of `box` that lie outside `hole`.
static void cut(Box box, const Box &hole, std::vector<Box> &parts) {
  bool overlaps = true;
  for (unsigned axis = 0; axis < box.getRank(); ++axis)
    overlaps &= std::max(box.lower[axis], hole.lower[axis]) <
                std::min(box.upper[axis], hole.upper[axis]);
  if (!overlaps) {
    parts.push_back(std::move(box));
    return;
  }
  for (unsigned axis = 0; axis < box.getRank(); ++axis) {
    for (Box part :
         {box.below(axis, hole.lower[axis]), box.from(axis, hole.upper[axis])})
      if (!part.isEmpty())
        parts.push_back(std::move(part));
    box = box.from(axis, hole.lower[axis]).below(axis, hole.upper[axis]);
  }
}

void PointSet::remove(const Box &box) {
  std::vector<Box> parts;
  for (Box &own : boxes)
    cut(std::move(own), box, parts);
  parts.resize(std::min(parts.size(), MaxBoxes));
  boxes = std::move(parts);
}

void PointSet::add(const Box &box) {
  if (box.isEmpty())
    return;
  PointSet fresh;
  fresh.boxes = {box};
  for (const Box &own : boxes)
    fresh.remove(own);
  for (Box &part : fresh.boxes)
    if (boxes.size() < MaxBoxes)
      boxes.push_back(std::move(part));
}

void PointSet::add(const PointSet &other) {
  for (const Box &box : other.boxes)
    add(box);
}

PointSet PointSet::intersect(const Box &box) const {
  PointSet result;
  for (const Box &own : boxes)
    if (Box common = own.intersect(box); !common.isEmpty())
      result.boxes.push_back(std::move(common));
  return result;
}

PointSet PointSet::map(llvm::function_ref<Box(const Box &)> getImage) const {
  PointSet result;
  for (const Box &box : boxes)
    result.add(getImage(box));
  return result;
}

uint64_t PointSet::getSize() const {
  uint64_t size = 0;
  for (const Box &box : boxes) {
    uint64_t points = 1;
    for (int64_t extent : box.getShape())
      points = llvm::SaturatingMultiply<uint64_t>(points, extent);
    size = llvm::SaturatingAdd(size, points);
  }
  return size;
}

} // namespace hilt
