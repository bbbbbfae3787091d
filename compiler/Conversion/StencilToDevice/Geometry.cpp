#include "compiler/Conversion/StencilToDevice/Geometry.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::halo {

//===----------------------------------------------------------------------===//
// Boxes and views
//===----------------------------------------------------------------------===//

TileBox TileBox::grow(const stencil::Box &reach) const {
  TileBox result;
  for (unsigned axis = 0; axis < reach.getRank(); ++axis) {
    result.lower.push_back(lower[axis] + reach.lower[axis]);
    result.upper.push_back(upper[axis] + (reach.upper[axis] - 1));
  }
  return result;
}

TileBox TileBox::grow(const Ghosts &ghosts) const {
  TileBox result;
  for (unsigned axis = 0; axis < lower.size(); ++axis) {
    result.lower.push_back(lower[axis] - ghosts.below[axis]);
    result.upper.push_back(upper[axis] + ghosts.above[axis]);
  }
  return result;
}

TileBox TileBox::project(ArrayRef<int64_t> axes) const {
  TileBox result;
  for (int64_t axis : axes) {
    result.lower.push_back(lower[axis]);
    result.upper.push_back(upper[axis]);
  }
  return result;
}

TileBox TileBox::intersect(const stencil::Box &other) const {
  TileBox result;
  for (unsigned axis = 0; axis < other.getRank(); ++axis) {
    result.lower.push_back(max(lower[axis], other.lower[axis]));
    result.upper.push_back(
        max(min(upper[axis], other.upper[axis]), result.lower.back()));
  }
  return result;
}

Index TileBox::clamp(unsigned axis, Index coordinate) const {
  return min(max(coordinate, lower[axis]), upper[axis]);
}

void TileBox::clip(unsigned axis, Index first, Index end) {
  lower[axis] = clamp(axis, first);
  upper[axis] = clamp(axis, end);
}

Indices TileBox::getSizes() const {
  Indices sizes;
  for (auto [first, end] : llvm::zip_equal(lower, upper))
    sizes.push_back(end - first);
  return sizes;
}

Placement Placement::ofField(ImplicitLocOpBuilder &builder, Value field) {
  auto type = cast<stencil::FieldType>(field.getType());
  Placement whole{.memory = UnrealizedConversionCastOp::create(
                                builder, type.getMemRefType(), field)
                                .getResult(0)};
  for (int64_t first : type.getBoundsAttr().getLower())
    whole.origin.emplace_back(builder, first);
  return whole;
}

Value Placement::view(ImplicitLocOpBuilder &builder, const TileBox &box,
                      ArrayRef<int64_t> offset) const {
  Indices offsets;
  for (auto [first, zero] : llvm::zip_equal(box.lower, origin))
    offsets.push_back(first - zero);
  for (auto [axis, distance] : llvm::enumerate(offset))
    offsets[axis] = offsets[axis] + distance;
  SmallVector<OpFoldResult> strides(origin.size(), builder.getIndexAttr(1));
  return memref::SubViewOp::create(builder, memory, getMixed(offsets),
                                   getMixed(box.getSizes()), strides);
}

//===----------------------------------------------------------------------===//
// Tile
//===----------------------------------------------------------------------===//

static Tile::Position getPosition(ImplicitLocOpBuilder &builder) {
  auto launch =
      builder.getBlock()->getParent()->getParentOfType<device::LaunchOp>();
  return {{builder, launch.getX()}, {builder, launch.getY()}};
}

Tile::Tile(ImplicitLocOpBuilder &builder, PartitionAttr partition)
    : builder(builder), partition(partition), position(getPosition(builder)) {}

bool Tile::isWinding() const {
  return partition.getAxes()[0] == partition.getAxes()[1];
}

Index Tile::wind(Index column, Index row) const {
  Index backwards = Index(builder, partition.getTiles()[1] - 1) - row;
  return (column % 2).ifEqual(0, row, backwards);
}

Index Tile::getCellNumber(unsigned axis) const {
  if (!isWinding())
    return axis == partition.getAxes()[0] ? position.x : position.y;
  Index before = position.x * partition.getTiles()[1];
  return before + wind(position.x, position.y);
}

TileBox Tile::getCell() const {
  TileBox cell{Indices(partition.getRank(), Index(builder, -OpenEnd)),
               Indices(partition.getRank(), Index(builder, OpenEnd))};
  for (unsigned axis = 0; axis < partition.getRank(); ++axis) {
    if (!partition.cuts(axis))
      continue;
    AxisCuts cuts = partition.getCuts(axis);
    Index number = getCellNumber(axis);
    cell.lower[axis] = number.ifEqual(0, cell.lower[axis], cuts.getCut(number));
    cell.upper[axis] = number.ifEqual(cuts.cells - 1, cell.upper[axis],
                                      cuts.getCut(number + 1));
  }
  return cell;
}

Value Tile::isBorder() const {
  Value isBorder = arith::ConstantIntOp::create(builder, 0, /*width=*/1);
  auto include = [&](unsigned axis, int64_t cell) {
    isBorder = builder.createOrFold<arith::OrIOp>(
        getCellNumber(axis).equals(cell), isBorder);
  };
  for (unsigned axis = 0; axis < partition.getRank(); ++axis) {
    AxisCuts cuts = partition.getCuts(axis);
    if (cuts.ringBelow != 0)
      include(axis, 0);
    if (cuts.ringAbove != 0)
      include(axis, cuts.cells - 1);
  }
  return isBorder;
}

Tile::Position Tile::getNeighbour(unsigned axis, Side side) const {
  Index number = getCellNumber(axis);
  Index next = side == Side::Low
                   ? max(number - 1, 0)
                   : min(number + 1, partition.getCuts(axis).cells - 1);
  if (isWinding()) {
    int64_t rows = partition.getTiles()[1];
    Index column = next / rows;
    return {column, wind(column, next % rows)};
  }
  if (axis == partition.getAxes()[0])
    return {next, position.y};
  return {position.x, next};
}

} // namespace hilt::halo
