#include "compiler/Conversion/SparseToDevice/Levels.h"

#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using hilt::device::StridedView;

namespace hilt::sparse {

Levels::Levels(LaunchBuilder &builder, const Traversal &traversal,
               const Plan &plan)
    : builder(builder), traversal(traversal), plan(plan),
      last(traversal.getLastLevel()) {
  for (auto [number, level] : llvm::enumerate(traversal.levels)) {
    const Index parents = number == 0 ? Index(builder, 1) : totals.back();
    totals.push_back(level.isCounted ? Index(builder, level.count)
                                     : getGlobalStart(number, parents));
    starts.push_back(number == 0 || level.isDense()
                         ? Ring()
                         : allocate(level.starts,
                                    plan.getCapacity(number - 1) + 1,
                                    2 + plan.getLag()));
  }
  for (const Coordinate &coordinate : traversal.coordinates)
    if (coordinate.array.buffer &&
        !coordinates.contains(coordinate.array.buffer))
      coordinates[coordinate.array.buffer] = {
          &coordinate,
          allocate(coordinate.array, plan.getCapacity(coordinate.level),
                   1 + plan.getLag())};
}

//===----------------------------------------------------------------------===//
// Arrays
//===----------------------------------------------------------------------===//

Levels::Ring Levels::allocate(const IndexArray &array, int64_t positions,
                              int64_t copies) const {
  const int64_t words = positions * array.width;
  return {offload::allocateScratchpad(builder, {words * copies},
                                      getElementTypeOrSelf(array.buffer)),
          words, copies};
}

Index Levels::load(Value buffer, Index offset) const {
  if (cast<MemRefType>(buffer.getType()).getRank() != 1)
    buffer =
        StridedView{buffer, {builder, 0}, {offset + 1}, {{builder, 1}}}.build(
            builder);
  Value word = memref::LoadOp::create(builder, buffer, offset.getValue());
  if (!word.getType().isIndex())
    word = arith::IndexCastUIOp::create(builder, builder.getIndexType(), word);
  return {builder, word};
}

void Levels::copy(const IndexArray &array, const Ring &ring, Index number,
                  Index first, Index words) const {
  const Index one(builder, 1);
  Value source =
      StridedView{array.buffer, first * array.width, {words}, {one}}.build(
          builder);
  Value target =
      StridedView{ring.buffer, ring.getOffset(number), {words}, {one}}.build(
          builder);
  device::CopyOp::create(builder, source, target, offload::LoadChannel);
}

Index Levels::getGlobalStart(unsigned level, Index parent) const {
  const Level &its = traversal.levels[level];
  if (its.isDense() || parent.getConstant() == 0)
    return parent * its.size;
  return load(its.starts.buffer, parent * its.starts.width);
}

Index Levels::getLocalStart(Index number, const Cursor &begin, unsigned level,
                            Index parent) const {
  const Level &its = traversal.levels[level];
  if (its.isDense())
    return parent * its.size;
  // All but the last product is the same throughout a chunk.
  const Index origin =
      starts[level].getOffset(number) - begin[level - 1] * its.starts.width;
  return load(starts[level].buffer, origin + parent * its.starts.width);
}

void Levels::loadStarts(Index number, const Cursor &begin) const {
  for (auto [level, ring] : llvm::enumerate(starts)) {
    if (!ring.buffer)
      continue;
    const IndexArray &array = traversal.levels[level].starts;
    const Index ranges =
        min(totals[level - 1] - begin[level - 1], plan.getCapacity(level - 1));
    copy(array, ring, number, begin[level - 1], ranges * array.width + 1);
  }
}

void Levels::loadCoordinates(const Chunk &chunk) const {
  for (const auto &[coordinate, ring] : llvm::make_second_range(coordinates))
    copy(coordinate->array, ring, chunk.number, chunk.begin[coordinate->level],
         count(chunk, coordinate->level, Extent::Begun) *
             coordinate->array.width);
}

Value Levels::viewCoordinate(const Chunk &chunk, unsigned coordinate) const {
  const auto &[level, array, column] = traversal.coordinates[coordinate];
  const Ring ring = coordinates.lookup(array.buffer).second;
  StridedView view{ring.buffer,
                   ring.getOffset(chunk.number) + column,
                   {count(chunk, level, Extent::Begun)},
                   {{builder, array.width}}};
  for (const int64_t size : traversal.loops) {
    view.sizes.emplace_back(builder, size);
    view.strides.emplace_back(builder, 0);
  }
  return view.build(builder);
}

//===----------------------------------------------------------------------===//
// Searching
//===----------------------------------------------------------------------===//

Index Levels::getWork(const Cursor &cursor) const {
  Index work(builder, 0);
  for (auto [position, weight] : llvm::zip_equal(cursor, plan.weights))
    work = work + position * weight;
  return work;
}

/// The last number from `low` to `high` that is not `tooFar`, which `low` is
/// not.
static Index bisect(LaunchBuilder &builder, Index low, Index high,
                    function_ref<Value(Index)> tooFar) {
  auto isOpen = [](ArrayRef<Index> ends) {
    return ends[0].isLessThan(ends[1]);
  };
  return buildWhile(builder, {low, high}, isOpen, [&](ArrayRef<Index> ends) {
    const Index middle = (ends[0] + ends[1] + 1) / 2;
    Value isBeyond = tooFar(middle);
    return SmallVector<Index>{choose(isBeyond, ends[0], middle),
                              choose(isBeyond, middle - 1, ends[1])};
  })[0];
}

/// Level by level, finishes as many positions as the work allows. The result is
/// below `most`, unless that is the end, and no start beyond it is read.
Cursor Levels::search(const Cursor &from, const Cursor &most, Index work,
                      GetStart getStart) const {
  Cursor found;
  Index low = from.front();
  Index limit = totals.front();
  for (const unsigned level : llvm::seq(last)) {
    const Index position =
        bisect(builder, low, min(limit, most[level]), [&](Index probe) {
          Index needed = probe * plan.weights[level];
          for (const unsigned below : llvm::seq(level + 1, last + 1)) {
            probe = getStart(below, probe);
            if (below != last)
              probe = min(probe, most[below]);
            needed = needed + probe * plan.weights[below];
          }
          return work.isLessThan(needed);
        });
    found.push_back(position);
    work = work - position * plan.weights[level];
    low = max(getStart(level + 1, position), from[level + 1]);
    limit = getStart(level + 1, min(position + 1, limit));
  }
  found.push_back(min(work, limit));
  return found;
}

Cursor Levels::find(Index work) const {
  Cursor zeros(totals.size(), {builder, 0});
  if (work.getConstant() == 0)
    return zeros;
  return search(zeros, totals, work, [&](unsigned level, Index parent) {
    return getGlobalStart(level, parent);
  });
}

Cursor Levels::findEnd(Index number, const Cursor &begin, Index work) const {
  Cursor most;
  for (auto [level, position] : llvm::enumerate(begin))
    most.push_back(position + plan.getCapacity(level));
  return search(begin, most, work, [&](unsigned level, Index parent) {
    return getLocalStart(number, begin, level, parent);
  });
}

Cursor Levels::getCursorBefore(const Cursor &above, unsigned level,
                               Index position) const {
  Cursor cursor(above.begin(), above.begin() + level);
  cursor.push_back(position);
  for (const unsigned below : llvm::seq(level + 1, last + 1))
    cursor.push_back(getGlobalStart(below, cursor.back()));
  return cursor;
}

//===----------------------------------------------------------------------===//
// Walking
//===----------------------------------------------------------------------===//

Index Levels::getDenseCoordinate(unsigned level, Index position) const {
  return level == 0 ? position : position % traversal.levels[level].size;
}

Point Levels::locate(const Cursor &cursor, unsigned level) const {
  Point point{cursor, {}};
  for (const auto &[its, array, column] : traversal.coordinates)
    point.coordinates.push_back(
        its > level    ? Index(builder, 0)
        : array.buffer ? load(array.buffer, cursor[its] * array.width + column)
                       : getDenseCoordinate(its, cursor[its]));
  return point;
}

unsigned Levels::getFirstLevel(const Operand &operand) const {
  unsigned first = operand.level.value_or(last);
  for (const Axis &axis : operand.coordinates)
    first = std::min(first, traversal.coordinates[axis.number].level);
  return first;
}

Index Levels::getEnd(const Chunk &chunk, unsigned level, Extent extent) const {
  return level == last || extent == Extent::Finished
             ? chunk.end[level]
             : min(chunk.end[level] + 1, totals[level]);
}

Index Levels::count(const Chunk &chunk, unsigned level, Extent extent) const {
  // The limit changes nothing, but tells later passes how long a view can be.
  return min(getEnd(chunk, level, extent) - chunk.begin[level],
             plan.getCapacity(level));
}

void Levels::walk(const Chunk &chunk, unsigned from, unsigned to, Extent extent,
                  function_ref<void(const Point &)> visit) const {
  const OpBuilder::InsertionGuard guard(builder);
  const Index zero(builder, 0);
  Point point{Cursor(totals.size(), zero),
              SmallVector<Index>(traversal.coordinates.size(), zero)};
  for (const unsigned level : llvm::seq(from, to + 1)) {
    Index first = chunk.begin[level];
    Index end = getEnd(chunk, level, level == to ? extent : Extent::Begun);
    if (level != from) {
      const Index parent = point.positions[level - 1];
      first =
          max(first, getLocalStart(chunk.number, chunk.begin, level, parent));
      end =
          min(end, getLocalStart(chunk.number, chunk.begin, level, parent + 1));
    }
    auto loop = scf::ForOp::create(builder, first.getValue(), end.getValue(),
                                   Index(builder, 1).getValue());
    builder.setInsertionPointToStart(loop.getBody());
    const Index position = point.positions[level] =
        Index(builder, loop.getInductionVar());
    for (auto [value, coordinate] :
         llvm::zip_equal(point.coordinates, traversal.coordinates)) {
      const auto [buffer, width] = coordinate.array;
      if (coordinate.level != level)
        continue;
      const Ring ring = coordinates.lookup(buffer).second;
      value = buffer ? load(ring.buffer,
                            ring.getOffset(chunk.number) + coordinate.column -
                                chunk.begin[level] * width + position * width)
                     : getDenseCoordinate(level, position);
    }
  }
  visit(point);
}

std::pair<Index, Index> Levels::getEntries(const Chunk &chunk, unsigned level,
                                           Index position) const {
  std::array<Index, 2> ends{position, min(position + 1, totals[level])};
  for (const unsigned below : llvm::seq(level + 1, last + 1))
    for (Index &end : ends)
      end = min(max(getLocalStart(chunk.number, chunk.begin, below, end),
                    chunk.begin[below]),
                getEnd(chunk, below, Extent::Begun));
  return {ends[0] - chunk.begin[last],
          min(ends[1] - ends[0], plan.getCapacity(last))};
}

Index Levels::getFirstEntry(const Chunk &chunk, unsigned level,
                            Index position) const {
  for (const unsigned below : llvm::seq(level + 1, last + 1))
    position = getLocalStart(chunk.number, chunk.begin, below, position);
  return position - chunk.begin[last];
}

} // namespace hilt::sparse
