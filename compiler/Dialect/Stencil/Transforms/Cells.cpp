#include "compiler/Dialect/Stencil/Transforms/Cells.h"

#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include <limits>
#include <map>

using namespace mlir;

namespace hilt::stencil {

//===----------------------------------------------------------------------===//
// Where a coordinate may lie
//===----------------------------------------------------------------------===//

/// The longest axis on which a coordinate is worked out for every point.
constexpr int64_t MaxTabulatedPoints = 131072;

namespace {
/// The offsets from p that an access may have on one axis, as a function of p's
/// own coordinate x on that axis. It is a single offset if the access's
/// coordinate is x plus a constant, or follows from x and constants in another
/// way, as at a clamped or periodic boundary. Otherwise the promise decides.
class Reach {
public:
  /// The offsets from `lower` up to, but without, `upper`.
  struct Window {
    int64_t lower;
    int64_t upper;
  };
  /// Each window holds from its key on, up to the next key.
  using Windows = std::map<int64_t, Window>;

  /// The access reads a field, in a rolled apply in buffer form.
  Reach(DynAccessOp access, unsigned axis);

  /// The offsets at `x` that stay inside the field.
  Window getPossible(int64_t x) const;
  /// All offsets that stay inside the field from each of `begin` to `end` - 1.
  Window getSafe(int64_t begin, int64_t end) const;
  /// A coordinate after `x` up to which getPossible() does not change.
  int64_t getEndOfRun(int64_t x) const;

private:
  int64_t fieldLower;
  int64_t fieldUpper;
  Windows windows;
};
} // namespace

/// No offset that is this large joins two points of a program.
static bool isOffset(const APInt &value) {
  return value.abs().ule(2 * MaxCoordinate);
}

/// The constant c, if `coordinate` is p[axis] + c. Folding has put constants on
/// the right of their sums.
static std::optional<int64_t> matchShift(Value coordinate, unsigned axis) {
  int64_t shift = 0;
  APInt term;
  Operation *op = coordinate.getDefiningOp();
  while (isa_and_present<arith::AddIOp, arith::SubIOp>(op) &&
         matchPattern(op->getOperand(1), m_ConstantInt(&term)) &&
         isOffset(term)) {
    shift += (isa<arith::AddIOp>(op) ? term : -term).getSExtValue();
    op = op->getOperand(0).getDefiningOp();
  }
  auto index = dyn_cast_if_present<IndexOp>(op);
  if (!index || index.getDim() != axis)
    return std::nullopt;
  return shift + index.getOffset()[axis];
}

namespace {
/// Folds the values of a block that follow from one coordinate of the point.
class Evaluator {
public:
  Evaluator(unsigned axis, int64_t x) : axis(axis), x(x) {}

  /// Null if `value` depends on anything else.
  Attribute evaluate(Value value, unsigned depth = 0) {
    constexpr unsigned MaxDepth = 32;
    auto result = dyn_cast<OpResult>(value);
    if (!result || depth == MaxDepth)
      return nullptr;
    if (!values.contains(value)) {
      Attribute constant = fold(result, depth + 1);
      values[value] = constant;
    }
    return values.at(value);
  }

private:
  Attribute fold(OpResult result, unsigned depth) {
    Operation *op = result.getOwner();
    if (auto index = dyn_cast<IndexOp>(op))
      return index.getDim() == axis
                 ? Builder(op).getIndexAttr(x + index.getOffset()[axis])
                 : nullptr;
    if (auto branch = dyn_cast<scf::IfOp>(op)) {
      auto taken =
          dyn_cast_if_present<BoolAttr>(evaluate(branch.getCondition(), depth));
      if (!taken)
        return nullptr;
      scf::YieldOp yield =
          taken.getValue() ? branch.thenYield() : branch.elseYield();
      return evaluate(yield.getOperand(result.getResultNumber()), depth);
    }

    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return evaluate(operand, depth);
    });
    SmallVector<OpFoldResult> folded;
    if (op->getNumRegions() != 0 || llvm::is_contained(operands, nullptr) ||
        failed(op->fold(operands, folded)) || folded.empty())
      return nullptr;
    OpFoldResult outcome = folded[result.getResultNumber()];
    if (auto other = dyn_cast<Value>(outcome))
      return evaluate(other, depth);
    return cast<Attribute>(outcome);
  }

  unsigned axis;
  int64_t x;
  DenseMap<Value, Attribute> values;
};
} // namespace

/// The offsets along `axis` of `range`, or none if one of them is unknown.
static Reach::Windows tabulate(Value coordinate, unsigned axis,
                               const Box &range) {
  if (range.getSize(axis) > MaxTabulatedPoints)
    return {};
  Reach::Windows windows;
  for (int64_t x : llvm::seq(range.lower[axis], range.upper[axis])) {
    auto position = dyn_cast_if_present<IntegerAttr>(
        Evaluator(axis, x).evaluate(coordinate));
    if (!position || !isOffset(position.getValue()))
      return {};
    int64_t offset = position.getInt() - x;
    if (windows.empty() || windows.rbegin()->second.lower != offset)
      windows[x] = {offset, offset + 1};
  }
  return windows;
}

Reach::Reach(DynAccessOp access, unsigned axis) {
  Box field = *getBounds(access.getGrid());
  fieldLower = field.lower[axis];
  fieldUpper = field.upper[axis];

  Box range = *access->getParentOfType<ApplyOp>().getRange();
  Value coordinate = access.getCoordinates()[axis];
  if (std::optional<int64_t> shift = matchShift(coordinate, axis))
    windows[range.lower[axis]] = {*shift, *shift + 1};
  else
    windows = tabulate(coordinate, axis, range);
  if (windows.empty())
    windows[range.lower[axis]] = {access.getLb()[axis],
                                  access.getUb()[axis] + 1};
}

Reach::Window Reach::getPossible(int64_t x) const {
  Window window = std::prev(windows.upper_bound(x))->second;
  Window safe = getSafe(x, x + 1);
  int64_t lower = std::max(window.lower, safe.lower);
  return {lower, std::max(lower, std::min(window.upper, safe.upper))};
}

Reach::Window Reach::getSafe(int64_t begin, int64_t end) const {
  return {fieldLower - begin, fieldUpper - (end - 1)};
}

int64_t Reach::getEndOfRun(int64_t x) const {
  auto next = windows.upper_bound(x);
  Window window = std::prev(next)->second;
  int64_t end =
      next == windows.end() ? std::numeric_limits<int64_t>::max() : next->first;
  // As x rises a window lies below the field, enters it, lies inside, leaves it
  // and lies above. Its possible part changes only while an edge cuts it.
  Window safe = getSafe(x, x + 1);
  if (window.upper <= safe.lower)
    return std::min(end, fieldLower - (window.upper - 1));
  if (window.lower >= safe.upper)
    return end;
  if (window.lower >= safe.lower && window.upper <= safe.upper)
    return std::min(end, fieldUpper - (window.upper - 1));
  return x + 1;
}

//===----------------------------------------------------------------------===//
// Cutting the range
//===----------------------------------------------------------------------===//

SmallVector<DynAccessOp> getDynAccesses(ApplyOp apply) {
  SmallVector<DynAccessOp> accesses;
  apply.walk([&](DynAccessOp access) { accesses.push_back(access); });
  return accesses;
}

Box Cell::getRange() const {
  Box range;
  for (const Segment &segment : segments) {
    range.lower.push_back(segment.begin);
    range.upper.push_back(segment.end);
  }
  return range;
}

uint64_t Cell::countCandidates(unsigned i) const {
  uint64_t count = 1;
  for (const Segment &segment : segments)
    count =
        llvm::SaturatingMultiply<uint64_t>(count, segment.candidates[i].size());
  return count;
}

Box Cell::getFootprint(unsigned i) const {
  Box footprint = getRange();
  for (auto [axis, segment] : llvm::enumerate(segments)) {
    footprint.lower[axis] += *segment.candidates[i].begin();
    footprint.upper[axis] += *segment.candidates[i].rbegin();
  }
  return footprint;
}

/// Makes `segment` take in `next`, unless an offset would then leave its field.
static bool tryJoin(Segment &segment, const Segment &next,
                    ArrayRef<Reach> reaches) {
  Segment joined{segment.begin, next.end, segment.candidates};
  for (auto [offsets, more, reach] :
       llvm::zip_equal(joined.candidates, next.candidates, reaches)) {
    offsets.insert(more.begin(), more.end());
    Reach::Window safe = reach.getSafe(joined.begin, joined.end);
    if (!offsets.empty() &&
        (*offsets.begin() < safe.lower || *offsets.rbegin() >= safe.upper))
      return false;
  }
  segment = std::move(joined);
  return true;
}

/// Cuts an axis into as few segments as possible. None if a limit is exceeded.
static std::vector<Segment> cutAxis(ApplyOp apply, unsigned axis,
                                    const CellLimits &limits) {
  auto reaches = llvm::map_to_vector(
      getDynAccesses(apply), [&](DynAccessOp op) { return Reach(op, axis); });
  Box range = *apply.getRange();
  std::vector<Segment> segments;
  for (int64_t x = range.lower[axis]; x < range.upper[axis];
       x = segments.back().end) {
    Segment run{x, range.upper[axis], {}};
    for (const Reach &reach : reaches) {
      auto [lower, upper] = reach.getPossible(x);
      if (upper - lower > limits.maxCandidates)
        return {};
      auto offsets = llvm::seq(lower, upper);
      run.candidates.emplace_back(offsets.begin(), offsets.end());
      run.end = std::min(run.end, reach.getEndOfRun(x));
    }
    if (segments.empty() || !tryJoin(segments.back(), run, reaches))
      segments.push_back(std::move(run));
    if (segments.size() > limits.maxCells ||
        llvm::any_of(segments.back().candidates, [&](const Offsets &offsets) {
          return offsets.size() > limits.maxCandidates;
        }))
      return {};
  }
  return segments;
}

std::vector<Cell> cutRange(ApplyOp apply, const CellLimits &limits) {
  std::vector<Cell> cells(1);
  for (unsigned axis : llvm::seq(apply.getRank())) {
    std::vector<Segment> segments = cutAxis(apply, axis, limits);
    if (segments.empty() || cells.size() * segments.size() > limits.maxCells)
      return {};
    for (const Cell &cell : std::exchange(cells, {}))
      for (const Segment &segment : segments)
        cells.emplace_back(cell).segments.push_back(segment);
  }

  uint64_t draftOps = cells.size() * countOps(apply);
  for (const Cell &cell : cells) {
    for (unsigned i : llvm::seq(cell.segments.front().candidates.size())) {
      uint64_t count = cell.countCandidates(i);
      // Each candidate is an access and a select.
      draftOps += 2 * count;
      if (count > limits.maxCandidates || draftOps > MaxDraftOps)
        return {};
    }
  }
  return cells;
}

} // namespace hilt::stencil
