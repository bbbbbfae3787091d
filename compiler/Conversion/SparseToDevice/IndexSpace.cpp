#include "compiler/Conversion/SparseToDevice/IndexSpace.h"

#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

using namespace mlir;

namespace hilt::sparse {

/// For a level whose length only the run will tell.
constexpr int64_t GuessedRange = 8;

static llvm::Error declineCoiteration() {
  return llvm::createStringError("it merges, filters or searches coordinates");
}

static Block *getLoopBody(Operation *loop) {
  return &loop->getRegions().back().front();
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

LinearSum IndexSpace::getSum(Value index) const {
  const LinearSum raw = LinearSum::of(index);
  LinearSum sum{.constant = raw.constant};
  for (auto [value, factor] : raw.terms)
    sum.terms[segments.lookup_or(value, value)] += factor;
  return sum;
}

static MemRefType getStaticType(Value view) {
  while (auto cast = view.getDefiningOp<memref::CastOp>())
    view = cast.getSource();
  return dyn_cast<MemRefType>(view.getType());
}

std::optional<Address> IndexSpace::getAddress(Value view,
                                              ValueRange indices) const {
  const MemRefType type = getStaticType(view);
  SmallVector<int64_t> strides;
  Address address{memref::skipViewLikeOps(cast<MemrefValue>(view)), {}};
  if (!type ||
      failed(type.getStridesAndOffset(strides, address.sum.constant)) ||
      address.sum.constant < 0 || isInside(address.buffer) ||
      getElementTypeOrSelf(address.buffer) != type.getElementType() ||
      llvm::any_of(strides, [](int64_t stride) { return stride < 0; }))
    return std::nullopt;
  for (auto [index, stride] : llvm::zip_equal(indices, strides))
    address.sum.add(getSum(index), stride);
  return address;
}

std::optional<Address> IndexSpace::getSource(Value value) const {
  auto load = value ? value.getDefiningOp<memref::LoadOp>() : nullptr;
  return load ? getAddress(load.getMemRef(), load.getIndices()) : std::nullopt;
}

bool IndexSpace::isInside(Value value) const {
  return traversal.root->isAncestor(value.getParentBlock()->getParentOp());
}

int64_t IndexSpace::getMultiple(const LinearSum &sum, unsigned level) const {
  const auto [value, factor] = positions[level].terms.back();
  const int64_t multiple = sum.terms.lookup(value) / factor;
  return sum.minus(positions[level].times(multiple)) ? multiple : 0;
}

//===----------------------------------------------------------------------===//
// Levels
//===----------------------------------------------------------------------===//

llvm::Error IndexSpace::readLoops() {
  std::optional<LoopRange> open;
  for (Operation *loop = traversal.root; loop;) {
    nest.push_back(loop);
    const std::optional<LoopRange> range = LoopRange::of(loop);
    if (!range)
      return declineCoiteration();
    const std::optional<int64_t> size = getConstantIntValue(range->end);
    if (size > 0 && isZeroInteger(range->first) && !range->segmentEnd) {
      denseLoops[range->variable] = *size;
    } else {
      if (llvm::Error error =
              open ? continueLevel(*open, *range) : addLevel(*range))
        return error;
      open = range->segmentEnd ? range : std::nullopt;
    }
    const auto inner = llvm::filter_to_vector(
        llvm::make_pointer_range(*getLoopBody(loop)), isSparseLoop);
    if (inner.size() > 1)
      return declineCoiteration();
    loop = inner.empty() ? nullptr : inner.front();
  }
  if (open)
    return declineCoiteration();
  if (traversal.levels.empty())
    return llvm::createStringError("it follows no compressed level");
  traversal.loops = llvm::to_vector(llvm::make_second_range(denseLoops));
  return llvm::Error::success();
}

llvm::Error IndexSpace::continueLevel(const LoopRange &outer,
                                      const LoopRange &inner) {
  if (inner.first != outer.variable || inner.end != outer.segmentEnd)
    return declineCoiteration();
  segments[inner.variable] = positions.back().getSoleTerm();
  ++traversal.levels.back().numCoordinates;
  return llvm::Error::success();
}

LinearSum IndexSpace::getParent() const {
  return positions.empty() ? LinearSum() : positions.back();
}

void IndexSpace::addDenseLevels(const LinearSum &start) {
  auto terms = llvm::to_vector(start.terms);
  llvm::sort(terms, [](auto a, auto b) { return a.second > b.second; });
  for (Value variable : llvm::make_first_range(terms)) {
    const int64_t size = denseLoops.lookup(variable);
    if (size == 0)
      continue;
    denseLoops.erase(variable);
    const Level above = getLevelAbove();
    coordinates[variable] = traversal.coordinates.size();
    traversal.coordinates.push_back(
        {.level = static_cast<unsigned>(positions.size())});
    traversal.levels.push_back({.size = size,
                                .count = above.count * size,
                                .isCounted = above.isCounted});
    positions.push_back(getParent().times(size).add(LinearSum::of(variable)));
  }
}

Level IndexSpace::getLevelAbove() const {
  return traversal.levels.empty() ? Level{.count = 1, .isCounted = true}
                                  : traversal.levels.back();
}

/// How many positions the ranges in `starts` have, if the host packed it.
static IntegerAttr getPackedCount(Value starts) {
  auto argument = dyn_cast<BlockArgument>(starts);
  auto function =
      dyn_cast<func::FuncOp>(starts.getParentBlock()->getParentOp());
  return argument && function ? function.getArgAttrOfType<IntegerAttr>(
                                    argument.getArgNumber(), PositionsAttrName)
                              : nullptr;
}

llvm::Error IndexSpace::addLevel(const LoopRange &range) {
  const auto first = getSource(LinearSum::of(range.first).getSoleTerm());
  const auto end = getSource(LinearSum::of(range.end).getSoleTerm());
  if (!first || !end || first->buffer != end->buffer ||
      end->sum.minus(first->sum) != 1)
    return declineCoiteration();
  addDenseLevels(first->sum);
  // A loose level has a start and an end for each parent.
  const int64_t width = first->sum.minus(getParent()) == 0 ? 1 : 2;
  if (first->sum.minus(getParent().times(width)) != 0)
    return declineCoiteration();

  const Level above = getLevelAbove();
  Level level{.starts = {first->buffer, width},
              .count = above.count * GuessedRange};
  if (const IntegerAttr count = getPackedCount(first->buffer)) {
    level.count = count.getInt();
    level.isCounted =
        above.isCounted && getStaticType(first->buffer).getNumElements() ==
                               above.count * width + 1;
  } else if (width != 1) {
    return llvm::createStringError(
        "the ranges of a loose level that it has built may have gaps");
  }
  traversal.levels.push_back(level);
  positions.push_back(LinearSum::of(range.variable));
  return llvm::Error::success();
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

std::optional<unsigned> IndexSpace::findLoop(Value value) const {
  const auto *found = denseLoops.find(value);
  return found == denseLoops.end()
             ? std::nullopt
             : std::optional<unsigned>(found - denseLoops.begin());
}

std::optional<unsigned> IndexSpace::findCoordinate(Value value) {
  if (const auto found = coordinates.find(value); found != coordinates.end())
    return found->second;
  const std::optional<Address> source = getSource(value);
  for (unsigned level = 0; source && level < positions.size(); ++level) {
    const int64_t width = getMultiple(source->sum, level);
    if (traversal.levels[level].isDense() || source->sum.constant >= width)
      continue;
    const auto *same =
        llvm::find_if(traversal.coordinates, [&](const Coordinate &other) {
          return other.array.buffer == source->buffer &&
                 other.column == source->sum.constant;
        });
    const unsigned number = same - traversal.coordinates.begin();
    if (same == traversal.coordinates.end())
      traversal.coordinates.push_back(
          {level, {source->buffer, width}, source->sum.constant});
    return coordinates[value] = number;
  }
  return std::nullopt;
}

int64_t IndexSpace::getDenseSize(Value value) const {
  const auto found = coordinates.find(value);
  return found == coordinates.end()
             ? denseLoops.lookup(value)
             : traversal.levels[traversal.coordinates[found->second].level]
                   .size;
}

int64_t IndexSpace::getExtent(Value coordinate, Value view,
                              ValueRange indices) const {
  if (const int64_t size = getDenseSize(coordinate))
    return size;
  for (auto [index, size] :
       llvm::zip_equal(indices, getStaticType(view).getShape())) {
    const LinearSum sum = getSum(index);
    const int64_t factor = sum.terms.lookup(coordinate);
    int64_t room = size > 0 && factor > 0 ? size - 1 - sum.constant : -1;
    for (auto [other, its] : sum.terms)
      if (other != coordinate)
        room = getDenseSize(other) == 0
                   ? -1
                   : room - its * (getDenseSize(other) - 1);
    if (room >= 0)
      return room / factor + 1;
  }
  return 0;
}

llvm::Expected<Operand> IndexSpace::getOperand(Value view, ValueRange indices) {
  const std::optional<Address> address = getAddress(view, indices);
  if (!address)
    return llvm::createStringError(
        "the layout of an operand is known only at run time");
  Operand operand{.buffer = address->buffer, .offset = address->sum.constant};
  LinearSum sparse;
  bool needsPosition = false;
  auto reach = [&](unsigned level) {
    operand.level = std::max(operand.level.value_or(0), level);
  };
  for (auto [value, stride] : address->sum.terms) {
    if (const std::optional<unsigned> loop = findLoop(value)) {
      operand.loops.push_back({*loop, traversal.loops[*loop], stride});
      continue;
    }
    sparse.terms[value] = stride;
    const auto *position = llvm::find_if(positions, [&](const LinearSum &sum) {
      return sum.getSoleTerm() == value;
    });
    if (const std::optional<unsigned> number = findCoordinate(value)) {
      operand.coordinates.push_back(
          {*number, getExtent(value, view, indices), stride});
      reach(traversal.coordinates[*number].level);
    } else if (position != positions.end()) {
      needsPosition = true;
      reach(position - positions.begin());
    } else {
      return llvm::createStringError(
          "an index is not linear in the coordinates");
    }
  }
  if (operand.level)
    operand.positionStride = getMultiple(sparse, *operand.level);
  if (needsPosition && operand.positionStride == 0)
    return llvm::createStringError("an index is not linear in the coordinates");
  if (needsPosition)
    operand.coordinates.clear();
  llvm::sort(operand.loops, [](Axis a, Axis b) { return a.number < b.number; });
  return operand;
}

} // namespace hilt::sparse
