#include "compiler/Dialect/Stencil/Transforms/Reach.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include <limits>

using namespace mlir;

namespace hilt::stencil {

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

/// The offset at each point of `range` along `axis`, or none if one is unknown.
static std::vector<int64_t> tabulate(Value coordinate, unsigned axis,
                                     const Box &range) {
  if (range.getSize(axis) > MaxTabulatedPoints)
    return {};
  std::vector<int64_t> table;
  for (int64_t x : llvm::seq(range.lower[axis], range.upper[axis])) {
    auto position = dyn_cast_if_present<IntegerAttr>(
        Evaluator(axis, x).evaluate(coordinate));
    if (!position || !isOffset(position.getValue()))
      return {};
    table.push_back(position.getInt() - x);
  }
  return table;
}

Reach::Reach(DynAccessOp access, unsigned axis)
    : window{access.getLb()[axis], access.getUb()[axis] + 1} {
  Box field = *getBounds(access.getGrid());
  Box range = *access->getParentOfType<ApplyOp>().getRange();
  fieldLower = field.lower[axis];
  fieldUpper = field.upper[axis];
  origin = range.lower[axis];

  Value coordinate = access.getCoordinates()[axis];
  if (std::optional<int64_t> shift = matchShift(coordinate, axis))
    window = {*shift, *shift + 1};
  else
    table = tabulate(coordinate, axis, range);
}

Reach::Window Reach::getPossible(int64_t x) const {
  Window all = window;
  if (!table.empty())
    all = {table[x - origin], table[x - origin] + 1};
  Window safe = getSafe(x, x + 1);
  int64_t lower = std::max(all.lower, safe.lower);
  return {lower, std::max(lower, std::min(all.upper, safe.upper))};
}

Reach::Window Reach::getSafe(int64_t begin, int64_t end) const {
  return {fieldLower - begin, fieldUpper - (end - 1)};
}

int64_t Reach::getEndOfRun(int64_t x) const {
  if (!table.empty())
    return x + 1;
  // As x rises the window lies below the field, enters it, lies inside, leaves
  // it and lies above. It changes at each step only while an edge cuts it.
  Window safe = getSafe(x, x + 1);
  if (window.upper <= safe.lower)
    return fieldLower - (window.upper - 1);
  if (window.lower >= safe.upper)
    return std::numeric_limits<int64_t>::max();
  if (window.lower >= safe.lower && window.upper <= safe.upper)
    return fieldUpper - (window.upper - 1);
  return x + 1;
}

} // namespace hilt::stencil
