#include "compiler/Conversion/StencilToDevice/Tiling.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace hilt::halo {

using stencil::Box;
using stencil::Point;

//===----------------------------------------------------------------------===//
// Sizes and costs
//===----------------------------------------------------------------------===//

Point Tiling::getShape(const Box &reach, const Box &box) const {
  Point shape;
  for (auto [axis, count] : llvm::enumerate(counts))
    shape.push_back(
        std::min(box.getSize(axis),
                 llvm::divideCeilSigned(reaches.domain.getSize(axis), count) +
                     reach.getSize(axis) - 1));
  return shape;
}

Point Tiling::getBlockShape() const {
  return getShape(Reaches::getOwnPoint(usage.getRank()), reaches.domain);
}

int64_t Tiling::getBytes() const {
  int64_t bytes = 0;
  for (auto [field, reach] : llvm::zip_equal(usage.fields, reaches.fields)) {
    int64_t copies = 1;
    if (resources->doubleBuffer)
      copies += (field.load ? 1 : 0) + (field.stores.empty() ? 0 : 1);
    bytes += copies * field.getBytes(getShape(reach, field.window));
  }
  return bytes;
}

double Tiling::estimateApply(unsigned number) const {
  const ApplyUsage &apply = usage.applies[number];
  Point shape = getShape(reaches.applies[number], apply.range);
  return static_cast<double>(apply.passes) *
         std::max(resources->estimatePass(shape),
                  Resources::CyclesPerDescriptor);
}

double Tiling::estimateCycles() const {
  // The fence after a block, and working out where the next one lies.
  constexpr double CyclesPerBlock = 400;
  double computing = CyclesPerBlock;
  for (unsigned number = 0; number < usage.applies.size(); ++number)
    computing += estimateApply(number);

  // A run takes whole flits, on a link that the tiles of a row share.
  double runs = 0, loadedFlits = 0, storedFlits = 0, bytes = 0;
  auto move = [&](const FieldUsage &field, const Point &shape, double &flits) {
    Point own = project(shape, field.axes);
    double rows = Resources::countRows(own);
    int64_t length = own.back() * field.getElementBytes();
    runs += rows;
    bytes += rows * static_cast<double>(length);
    flits += rows * static_cast<double>(
                        llvm::divideCeilSigned(length, resources->linkBytes));
  };
  for (auto [field, reach] : llvm::zip_equal(usage.fields, reaches.fields)) {
    if (field.load)
      move(field, getShape(reach, *field.load), loadedFlits);
    for (const FieldUsage::Store &store : field.stores)
      move(field, getShape(Reaches::getOwnPoint(counts.size()), store.range),
           storedFlits);
  }
  int64_t tiles =
      std::min(getNumBlocks(), resources->columns * resources->rows);
  auto sharing = llvm::divideCeilSigned(tiles, resources->rows);
  double moving = std::max(
      {Resources::CyclesPerRun * runs,
       static_cast<double>(sharing) * std::max(loadedFlits, storedFlits),
       bytes * static_cast<double>(tiles) /
           static_cast<double>(resources->globalBytes)});

  auto turns =
      static_cast<double>(llvm::divideCeilSigned(getNumBlocks(), tiles));
  if (!resources->doubleBuffer)
    return turns * (computing + moving);
  // Nothing hides the first load and the last store.
  return turns * std::max(computing, moving) + std::min(computing, moving);
}

//===----------------------------------------------------------------------===//
// The choice
//===----------------------------------------------------------------------===//

/// The user's, or else 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, ... and the axis's
/// size.
SmallVector<int64_t> Tiling::listCounts(unsigned axis) const {
  int64_t size = reaches.domain.getSize(axis);
  if (int64_t limit = resources->getBlockLimit(axis))
    return {llvm::divideCeilSigned(size, limit)};
  SmallVector<int64_t> list;
  for (int64_t power = 1; power < size; power *= 2)
    for (int64_t count : {power, power + power / 4, power + power / 2})
      if (count < size && (list.empty() || count > list.back()))
        list.push_back(count);
  list.push_back(size);
  return list;
}

Tiling::Tiling(GroupUsage traced, const TilingResources &resources)
    : usage(std::move(traced)), resources(&resources), reaches(usage) {
  SmallVector<SmallVector<int64_t>, stencil::MaxRank> lists;
  Point sizes;
  for (unsigned axis = 0; axis < usage.getRank(); ++axis) {
    lists.push_back(listCounts(axis));
    counts.push_back(lists.back().back());
    sizes.push_back(std::ssize(lists.back()));
  }
  if (!fits())
    return;

  Point best = counts;
  double fewestCycles = estimateCycles();
  Point strides = computeSuffixProduct(sizes);
  for (int64_t number = 0; number < llvm::product_of(sizes); ++number) {
    for (auto [axis, list] : llvm::enumerate(lists))
      counts[axis] = list[number / strides[axis] % sizes[axis]];
    if (!fits())
      continue;
    if (double cycles = estimateCycles(); cycles < fewestCycles) {
      best = counts;
      fewestCycles = cycles;
    }
  }
  counts = best;
}

Tiling Tiling::choose(ArrayRef<stencil::ApplyOp> applies,
                      const TilingResources &resources, bool strictFp) {
  ApplyGroup group{.applies = llvm::to_vector(applies)};
  auto tile = [&](const Point &neighbourhood) {
    return Tiling(GroupUsage(group, {strictFp, neighbourhood}), resources);
  };
  // Taps that are near each other share a buffer. If that leaves room only for
  // tiny blocks, each row of taps may be better off with its own.
  constexpr int64_t Near = 16;
  constexpr int64_t TinyBlock = 64;
  Point neighbourhood(group.applies.front().getRank(), Near);
  Tiling shared = tile(neighbourhood);
  if (shared.fits() && llvm::product_of(shared.getBlockShape()) > TinyBlock)
    return shared;
  std::fill(neighbourhood.begin(), neighbourhood.end() - 1, 1);
  return std::min(
      shared, tile(neighbourhood), [](const Tiling &a, const Tiling &b) {
        return a.fits() && b.fits() ? a.estimateCycles() < b.estimateCycles()
                                    : a.getBytes() < b.getBytes();
      });
}

} // namespace hilt::halo
