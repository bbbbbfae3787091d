#include "compiler/Conversion/StencilToDevice/Partitions.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace hilt::halo {
namespace {

using Rectangle = std::array<int64_t, 2>;

/// What decides the number of cells on one axis of the domain.
struct Axis {
  int64_t getBorder() const { return ringBelow + ringAbove; }

  int64_t size;
  /// How far the widest tap reaches.
  int64_t radius = 1;
  /// The cells that the user's limit on a block calls for, or 0.
  int64_t neededParts = 0;
  /// The border tiles that the axis has if it is cut.
  int64_t ringBelow = 0;
  int64_t ringAbove = 0;
};

Axis describeAxis(const GroupUsage &usage, const Resources &resources,
                  bool ring, unsigned number) {
  const stencil::Box &domain = usage.domain;
  Axis axis{.size = domain.getSize(number)};
  if (int64_t limit = resources.getBlockLimit(number))
    axis.neededParts = llvm::divideCeilSigned(axis.size, limit);
  for (const ApplyUsage &apply : usage.applies)
    for (const ApplyUsage::Read &read : apply.reads)
      axis.radius = std::max(axis.radius, std::abs(read.offset[number]));
  for (const FieldUsage &field : usage.fields) {
    if (!ring || field.axes.size() < usage.getRank())
      continue;
    axis.ringBelow |= field.window.lower[number] < domain.lower[number];
    axis.ringAbove |= field.window.upper[number] > domain.upper[number];
  }
  return axis;
}

class Lister {
public:
  Lister(const GroupUsage &usage, const Resources &resources, bool ring)
      : usage(usage), resources(resources) {
    for (unsigned axis = 0; axis < usage.getRank(); ++axis)
      axes.push_back(describeAxis(usage, resources, ring, axis));
  }

  SmallVector<PartitionAttr> run() {
    for (int64_t first = 0; first < usage.getRank(); ++first) {
      for (int64_t second = 0; second < usage.getRank(); ++second) {
        if (first == second) {
          for (Rectangle tiles : listWindings(axes[first]))
            add({first, second}, tiles);
          continue;
        }
        for (int64_t columns : listCells(axes[first], resources.columns))
          for (int64_t rows : listCells(axes[second], resources.rows))
            add({first, second}, {columns, rows});
      }
    }
    return partitions.takeVector();
  }

private:
  /// The cells that the user asks for. Or else as many as there can be, and as
  /// many as keep each tap within reach of a neighbour.
  static SmallVector<int64_t, 2> listCells(const Axis &axis, int64_t tiles) {
    auto getCells = [&](int64_t parts) {
      int64_t cells = std::min(tiles, parts + axis.getBorder());
      return cells > axis.getBorder() ? cells : 1;
    };
    if (axis.neededParts != 0)
      return {getCells(axis.neededParts)};
    return {getCells(std::max<int64_t>(1, axis.size / axis.radius)),
            getCells(axis.size)};
  }

  /// For each such count, the largest rectangle that has no more tiles and the
  /// smallest that has no fewer. Ties go to more rows, each of which has its
  /// own link to global memory.
  SmallVector<Rectangle> listWindings(const Axis &axis) const {
    auto getTiles = [](Rectangle tiles) { return tiles[0] * tiles[1]; };
    SmallVector<Rectangle> rectangles;
    for (int64_t cells : listCells(axis, resources.columns * resources.rows)) {
      Rectangle within{1, 1};
      Rectangle around{resources.columns, resources.rows};
      for (int64_t rows = 1; rows <= std::min(resources.rows, cells); ++rows) {
        Rectangle fewer{std::min(resources.columns, cells / rows), rows};
        Rectangle more{llvm::divideCeilSigned(cells, rows), rows};
        if (getTiles(fewer) >= getTiles(within))
          within = fewer;
        if (more[0] <= resources.columns && getTiles(more) <= getTiles(around))
          around = more;
      }
      rectangles.push_back(axis.neededParts != 0 ? around : within);
    }
    return rectangles;
  }

  void add(std::array<int64_t, 2> cut, Rectangle tiles) {
    SmallVector<int64_t> ring;
    for (auto [number, axis] : llvm::enumerate(axes)) {
      auto getCells = [&](unsigned side) {
        return std::cmp_equal(cut[side], number) ? tiles[side] : 1;
      };
      int64_t cells = getCells(0) * getCells(1);
      int64_t parts = cells == 1 ? 1 : cells - axis.getBorder();
      if (parts < std::max<int64_t>(1, axis.neededParts) || parts > axis.size)
        return;
      ring.append(
          {cells == 1 ? 0 : axis.ringBelow, cells == 1 ? 0 : axis.ringAbove});
    }
    if (!llvm::is_contained(ring, 1))
      ring.clear();
    MLIRContext *context = usage.applies.front().op->getContext();
    partitions.insert(PartitionAttr::get(
        context, stencil::BoundsAttr::get(context, usage.domain), cut, tiles,
        ring));
  }

  const GroupUsage &usage;
  const Resources &resources;
  SmallVector<Axis, stencil::MaxRank> axes;
  SetVector<PartitionAttr, SmallVector<PartitionAttr>> partitions;
};

} // namespace

SmallVector<PartitionAttr>
listPartitions(const GroupUsage &usage, const Resources &resources, bool ring) {
  return Lister(usage, resources, ring).run();
}

} // namespace hilt::halo
