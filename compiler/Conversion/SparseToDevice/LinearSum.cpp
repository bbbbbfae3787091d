#include "compiler/Conversion/SparseToDevice/LinearSum.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace hilt::sparse {

/// Whether arithmetic in `type` may overflow where an address would not.
static bool mayWrapAround(Type type) {
  return type.isInteger() && type.getIntOrFloatBitWidth() < 32;
}

LinearSum LinearSum::of(Value index) {
  if (const std::optional<int64_t> known = getConstantIntValue(index))
    return {.constant = *known};
  Operation *op =
      mayWrapAround(index.getType()) ? nullptr : index.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtUIOp>(
          op))
    return of(op->getOperand(0));
  if (isa_and_present<arith::AddIOp>(op))
    return of(op->getOperand(0)).add(of(op->getOperand(1)));
  if (isa_and_present<arith::MulIOp>(op))
    if (const auto factor = getConstantIntValue(op->getOperand(1)); factor > 0)
      return of(op->getOperand(0)).times(*factor);
  LinearSum sum;
  sum.terms[index] = 1;
  return sum;
}

LinearSum &LinearSum::add(const LinearSum &other, int64_t factor) {
  constant += other.constant * factor;
  for (auto [value, its] : other.terms) {
    terms[value] += its * factor;
    if (terms[value] == 0)
      terms.erase(value);
  }
  return *this;
}

std::optional<int64_t> LinearSum::minus(const LinearSum &other) const {
  const LinearSum difference = LinearSum(*this).add(other, -1);
  return difference.terms.empty() ? std::optional(difference.constant)
                                  : std::nullopt;
}

Value LinearSum::getSoleTerm() const {
  return constant == 0 && terms.size() == 1 && terms.front().second == 1
             ? terms.front().first
             : Value();
}

} // namespace hilt::sparse
