#include "compiler/Analysis/Footprint.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"

using namespace mlir;

namespace hilt {

Box getIterations(AffineMap map, const Box &elements, Box space) {
  for (unsigned axis = 0; axis < map.getNumResults(); ++axis) {
    const unsigned loop = map.getDimPosition(axis);
    space = space.from(loop, elements.lower[axis])
                .below(loop, elements.upper[axis]);
  }
  return space;
}

Box getFootprint(AffineMap map, const Box &iterations) {
  const unsigned numLoops = map.getNumDims();
  Box footprint = getIndexBox(Point(map.getNumResults(), 0));
  std::vector<SmallVector<int64_t, 8>> rows;
  if (failed(getFlattenedAffineExprs(map, &rows)) ||
      llvm::any_of(rows, [&](ArrayRef<int64_t> row) {
        return row.size() != numLoops + 1;
      }))
    return footprint;

  // A loop that steps along two axes, or that would leave gaps, stays at its
  // first value.
  for (auto [axis, row] : llvm::enumerate(rows)) {
    SmallVector<std::pair<int64_t, unsigned>> strides;
    int64_t first = row.back();
    for (unsigned loop = 0; loop < numLoops; ++loop) {
      first += row[loop] * iterations.lower[loop];
      if (row[loop] != 0 && llvm::count_if(rows, [&](ArrayRef<int64_t> other) {
                              return other[loop] != 0;
                            }) == 1)
        strides.emplace_back(std::abs(row[loop]), loop);
    }
    llvm::sort(strides);

    int64_t size = 1;
    for (auto [stride, loop] : strides) {
      if (stride > size)
        break;
      const int64_t reach = stride * (iterations.getSize(loop) - 1);
      size += reach;
      first -= row[loop] < 0 ? reach : 0;
    }
    footprint.lower[axis] = first;
    footprint.upper[axis] = first + size;
  }
  return footprint;
}

} // namespace hilt
