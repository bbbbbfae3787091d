#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/UniformOps.h"
#include "compiler/Dialect/Utils/Generics.h"

#include "mlir/Dialect/Linalg/Utils/Utils.h"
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

/// x / divisor in f32, by a product in f64. A quotient of two f32 is at least
/// 2^-49 of itself away from halfway between two others, and the product errs
/// by 2^-52, so both round alike. Only a subnormal one can be a tie.
Term divideInF64(Term x, Term divisor) {
  Term reciprocal = 1 / toF64(divisor);
  return toF32(toF64(x) * reciprocal);
}

/// Whether `value` goes, through clamps at most, to the nearest whole number,
/// and nowhere else.
bool isOnlyRounded(Value value) {
  for (; value.hasOneUse(); value = value.user_begin()->getResult(0))
    if (!isa<arith::MinNumFOp, arith::MaxNumFOp, arith::MinimumFOp,
             arith::MaximumFOp, math::ClampFOp>(*value.user_begin()))
      return isa<math::RoundEvenOp, math::RoundOp>(*value.user_begin());
  return false;
}

/// The loops of `op` along which each value of its body may change.
DenseMap<Value, llvm::SmallBitVector> findLoops(linalg::GenericOp op) {
  DenseMap<Value, llvm::SmallBitVector> loops;
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    llvm::SmallBitVector &own = loops[op.getMatchingBlockArgument(&operand)];
    own.resize(op.getNumLoops(), !type || !type.isStrided());
    if (own.all())
      continue;
    for (auto [index, stride] :
         llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                         type.getStridesAndOffset().first))
      for (unsigned loop : llvm::seq(op.getNumLoops()))
        if (stride != 0 && index.isFunctionOfDim(loop))
          own.set(loop);
  }
  for (Operation &inner : *op.getBody()) {
    llvm::SmallBitVector own(op.getNumLoops(), inner.getNumRegions() != 0);
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      own.set(index.getDim());
    for (Value operand : inner.getOperands())
      own |= loops.lookup(operand);
    for (Value result : inner.getResults())
      loops[result] = own;
  }
  return loops;
}

class BodySimplifier {
public:
  BodySimplifier(linalg::GenericOp op, bool isStrict)
      : op(op), builder(op.getLoc(), op), isStrict(isStrict) {}

  void run() {
    hoistUniformOps(op);
    sensitive = findSensitiveValues(*op.getBody());
    loops = findLoops(op);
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

  /// Whether enough points share `divisor` to make its reciprocal worth while.
  bool isShared(Value divisor, Value quotient) {
    constexpr int64_t Enough = 8;
    if (!loops.contains(divisor))
      return isUniform(divisor);
    int64_t points = 1;
    for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
      if (loops[quotient][loop] && !loops[divisor][loop] &&
          linalg::isParallelIterator(op.getIteratorTypesArray()[loop]))
        points = std::min(Enough,
                          ShapedType::isDynamic(size) ? Enough : points * size);
    return points == Enough;
  }

  ///   before: %y = arith.divf %x, 5.0
  ///   after:  %y = arith.mulf %x, 0.2
  std::optional<Term> spareDivision(Operation *inner) {
    auto division = dyn_cast<arith::DivFOp>(inner);
    if (!division)
      return std::nullopt;
    Term x(builder, division.getLhs());
    Term divisor(builder, division.getRhs());
    const bool mayErr = !isStrict && !sensitive.contains(division);
    if (isUniform(division.getRhs()) &&
        (mayErr || isPowerOfTwo(division.getRhs())))
      return divideByProduct(x, divisor);
    if (division.getType().isF32() && (mayErr || isOnlyRounded(division)) &&
        isShared(division.getRhs(), division))
      return divideInF64(x, divisor);
    return std::nullopt;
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
  DenseMap<Value, llvm::SmallBitVector> loops;
};

struct SimplifyFloatsPass final
    : impl::SimplifyFloatsPassBase<SimplifyFloatsPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](linalg::LinalgOp op) {
      if (!op->getParentOfType<LaunchOp>())
        return;
      // Of the named ops, only a reduction has both a product and a sum.
      if (!isa<linalg::GenericOp>(op) && op.getNumReductionLoops() == 0)
        return;
      IRRewriter rewriter(op);
      BodySimplifier(toGeneric(rewriter, op), strictFp).run();
    });
  }
};

} // namespace
} // namespace hilt::device
