#include "compiler/Dialect/Halo/IR/Halo.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

#include "compiler/Dialect/Halo/IR/HaloDialect.cpp.inc"
#include "compiler/Dialect/Halo/IR/HaloEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloTypes.cpp.inc"

namespace hilt::halo {

using stencil::Box;
using stencil::Point;

void HaloDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/Dialect/Halo/IR/HaloAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "compiler/Dialect/Halo/IR/HaloTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "compiler/Dialect/Halo/IR/HaloOps.cpp.inc"
      >();
}

bool isAddressable(const Box &box) {
  return *llvm::min_element(box.lower) >= -MaxCoordinate &&
         *llvm::max_element(box.upper) <= MaxCoordinate;
}

void Ghosts::include(ArrayRef<int64_t> offset) {
  for (auto [axis, distance] : llvm::enumerate(offset)) {
    below[axis] = std::max(below[axis], -distance);
    above[axis] = std::max(above[axis], distance);
  }
}

//===----------------------------------------------------------------------===//
// PartitionAttr
//===----------------------------------------------------------------------===//

int64_t AxisCuts::getLargestShare(int64_t begin, int64_t end, int64_t below,
                                  int64_t above) const {
  int64_t largest = 0;
  for (int64_t cell = 0; cell < cells; ++cell) {
    int64_t first = cell == 0 ? begin : std::max(begin, getCut(cell) - below);
    int64_t last =
        cell + 1 == cells ? end : std::min(end, getCut(cell + 1) + above);
    largest = std::max(largest, last - first);
  }
  return largest;
}

static AxisCuts getCuts(const Box &domain, ArrayRef<int64_t> axes,
                        ArrayRef<int64_t> tiles, ArrayRef<int64_t> ring,
                        size_t axis) {
  AxisCuts cuts{.lower = domain.lower[axis], .size = domain.getSize(axis)};
  for (auto [cut, count] : llvm::zip_equal(axes, tiles))
    if (std::cmp_equal(cut, axis))
      cuts.cells = std::min(cuts.cells * count, 4 * MaxCoordinate);
  if (!ring.empty()) {
    cuts.ringBelow = ring[2 * axis];
    cuts.ringAbove = ring[2 * axis + 1];
  }
  return cuts;
}

LogicalResult
PartitionAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                      stencil::BoundsAttr domain, ArrayRef<int64_t> axes,
                      ArrayRef<int64_t> tiles, ArrayRef<int64_t> ring) {
  auto isCount = [](int64_t n) { return n >= 1 && n <= MaxCoordinate; };
  if (axes.size() != 2 || tiles.size() != 2 || !llvm::all_of(tiles, isCount))
    return emitError() << "expected an axis and a count for the mesh's columns "
                          "and for its rows";
  Box box = domain.getBox();
  if (!isAddressable(box))
    return emitError() << "the domain has a coordinate beyond "
                       << MaxCoordinate;
  if (!ring.empty() && (ring.size() != size_t{2} * box.getRank() ||
                        !llvm::all_of(ring, llvm::isUInt<1>)))
    return emitError() << "expected a ring of two flags for each axis";
  for (int64_t axis : axes)
    if (axis < 0 || axis >= box.getRank())
      return emitError() << "the domain has no axis " << axis;

  for (unsigned axis = 0; axis < box.getRank(); ++axis) {
    AxisCuts cuts = halo::getCuts(box, axes, tiles, ring, axis);
    int64_t border = cuts.ringBelow + cuts.ringAbove;
    if (cuts.getNumParts() < 1 || cuts.getNumParts() > cuts.size)
      return emitError() << "expected from " << border + 1 << " to "
                         << border + cuts.size << " cells on axis " << axis;
  }
  return success();
}

AxisCuts PartitionAttr::getCuts(unsigned axis) const {
  return halo::getCuts(getDomain().getBox(), getAxes(), getTiles(), getRing(),
                       axis);
}

Point PartitionAttr::getCrossing(ArrayRef<int64_t> offset) const {
  Point crossing(offset.size(), 0);
  for (auto [axis, count] : llvm::zip_equal(getAxes(), getTiles()))
    if (count > 1)
      crossing[axis] = offset[axis];
  return crossing;
}

unsigned PartitionAttr::countCrossedAxes(ArrayRef<int64_t> offset) const {
  return offset.size() - llvm::count(getCrossing(offset), 0);
}

bool PartitionAttr::keepsAdjacent(ArrayRef<int64_t> offset) const {
  Point crossing = getCrossing(offset);
  for (auto [axis, distance] : llvm::enumerate(crossing))
    if (int64_t depth = std::abs(distance);
        depth != 0 && getCuts(axis).getHop(depth) < depth)
      return false;
  return countCrossedAxes(offset) <= 1;
}

Point PartitionAttr::getLargestShare(const Box &box,
                                     const Ghosts &ghosts) const {
  Point largest;
  for (unsigned axis = 0; axis < getRank(); ++axis)
    largest.push_back(
        getCuts(axis).getLargestShare(box.lower[axis], box.upper[axis],
                                      ghosts.below[axis], ghosts.above[axis]));
  return largest;
}

} // namespace hilt::halo
