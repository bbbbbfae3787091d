#include "compiler/Dialect/Device/Transforms/BodySchedule.h"
#include "compiler/Dialect/Device/Transforms/Formula.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_SIMPLIFYFLOATSPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

bool isPowerOfTwo(Value value) {
  APFloat constant(0.0);
  return matchPattern(value, m_ConstantFloat(&constant)) &&
         constant.getExactInverse(nullptr);
}

/// Whether the last bit of an operand can change the result by any amount.
bool isDiscontinuous(Operation *op) {
  return isa<arith::CmpFOp, arith::FPToSIOp, arith::FPToUIOp, arith::BitcastOp,
             arith::RemFOp, math::CeilOp, math::FloorOp, math::RoundOp,
             math::RoundEvenOp, math::TruncOp>(op) ||
         op->getNumRegions() != 0;
}

/// The values of `body` that lead to a discontinuous op.
DenseSet<Value> findSensitiveValues(Block &body) {
  DenseSet<Value> sensitive;
  for (Operation &op : llvm::reverse(body))
    if (isDiscontinuous(&op) ||
        llvm::any_of(op.getResults(),
                     [&](Value result) { return sensitive.contains(result); }))
      op.walk([&](Operation *inner) {
        sensitive.insert_range(inner->getOperands());
      });
  return sensitive;
}

/// x / divisor as a product. Where the reciprocal might not be a normal number,
/// both are first scaled by a power of two that makes it one. That overflows
/// or underflows only where the quotient does.
Term divideByProduct(Term x, Term divisor) {
  APFloat constant(0.0);
  if (matchPattern(divisor.getValue(), m_ConstantFloat(&constant)) &&
      (APFloat::getOne(constant.getSemantics()) / constant).isNormal())
    return x * (1 / divisor);
  constexpr double Large = 0x1p64;
  Term size = abs(divisor);
  Term scale = select(size < 1 / Large, Large,
                      select(size > Large, 1 / Large, x.like(1)));
  Term scaled = x * scale;
  return scaled * (1 / (divisor * scale));
}

class BodySimplifier {
public:
  BodySimplifier(linalg::GenericOp op, bool isStrict)
      : op(op), builder(op.getLoc(), op), isStrict(isStrict) {}

  void run() {
    hoistUniformOps(op);
    sensitive = findSensitiveValues(*op.getBody());
    rewriteAll([&](Operation *inner) { return spareDivision(inner); });
    if (!isStrict)
      rewriteAll([&](Operation *inner) { return contract(inner); });
  }

private:
  void rewriteAll(function_ref<std::optional<Term>(Operation *)> rewrite) {
    for (Operation &inner : *op.getBody()) {
      if (inner.getNumResults() != 1 ||
          !isa<Float32Type, Float64Type>(inner.getResult(0).getType()))
        continue;
      builder.setLoc(inner.getLoc());
      builder.setInsertionPoint(&inner);
      if (std::optional<Term> result = rewrite(&inner))
        inner.getResult(0).replaceAllUsesWith(result->getValue());
    }
    hoistUniformOps(op);
  }

  ///   before: %y = arith.divf %x, 5.0
  ///   after:  %y = arith.mulf %x, 0.2
  std::optional<Term> spareDivision(Operation *inner) {
    auto division = dyn_cast<arith::DivFOp>(inner);
    if (!division || !isUniform(division.getRhs()))
      return std::nullopt;
    if (!isPowerOfTwo(division.getRhs()) &&
        (isStrict || sensitive.contains(division)))
      return std::nullopt;
    return divideByProduct({builder, division.getLhs()},
                           {builder, division.getRhs()});
  }

  /// The factors of `value`, a uniform one last, if it is a product that `sum`
  /// can absorb.
  std::optional<std::pair<Term, Term>> getFactors(Value value, Operation *sum) {
    auto product = value.getDefiningOp<arith::MulFOp>();
    if (!product || isUniform(value) || !value.hasOneUse())
      return std::nullopt;
    Value first = product.getLhs();
    Value second = product.getRhs();
    if (isUniform(first))
      std::swap(first, second);
    // A product with a power of two has no rounding to lose.
    if (sensitive.contains(sum->getResult(0)) && !isPowerOfTwo(second))
      return std::nullopt;
    return {{{builder, first}, {builder, second}}};
  }

  /// The lanes have no fused difference. Negating a uniform value is free, but
  /// negating any other would take the step that was saved.
  ///   before: %y = arith.subf %c, (arith.mulf %x, %weight)
  ///   after:  %y = math.fma %x, (arith.negf %weight), %c
  std::optional<Term> contract(Operation *sum) {
    if (!isa<arith::AddFOp, arith::SubFOp>(sum))
      return std::nullopt;
    const bool adds = isa<arith::AddFOp>(sum);
    Term lhs(builder, sum->getOperand(0));
    Term rhs(builder, sum->getOperand(1));
    if (auto factors = getFactors(rhs.getValue(), sum)) {
      auto [a, b] = *factors;
      if (adds || isUniform(b.getValue()))
        return fma(a, adds ? b : -b, lhs);
    }
    if (auto factors = getFactors(lhs.getValue(), sum))
      if (adds || isUniform(rhs.getValue()))
        return fma(factors->first, factors->second, adds ? rhs : -rhs);
    return std::nullopt;
  }

  linalg::GenericOp op;
  ImplicitLocOpBuilder builder;
  bool isStrict;
  DenseSet<Value> sensitive;
};

struct SimplifyFloatsPass final
    : impl::SimplifyFloatsPassBase<SimplifyFloatsPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](linalg::GenericOp op) {
      if (op->getParentOfType<LaunchOp>())
        BodySimplifier(op, strictFp).run();
    });
  }
};

} // namespace
} // namespace hilt::device
