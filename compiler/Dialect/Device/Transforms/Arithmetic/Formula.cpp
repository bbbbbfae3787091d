#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"

#include <cmath>

using namespace mlir;

namespace hilt::device {

Term Term::like(double other) const {
  TypedAttr constant;
  if (isa<FloatType>(getType()))
    constant = builder->getFloatAttr(getType(), other);
  else
    constant = builder->getIntegerAttr(
        getType(), APInt(64, static_cast<int64_t>(other), /*isSigned=*/true)
                       .trunc(getType().getIntOrFloatBitWidth()));
  return {*builder, arith::ConstantOp::create(*builder, constant)};
}

static bool isFloat(Term lhs, Term rhs) {
  return isa<FloatType>((lhs.getValue() ? lhs : rhs).getType());
}

template <typename FloatOp, typename IntegerOp>
static Term combine(Term lhs, Term rhs) {
  return isFloat(lhs, rhs) ? apply<FloatOp>(lhs, rhs)
                           : apply<IntegerOp>(lhs, rhs);
}

static Term compare(Term lhs, Term rhs, arith::CmpFPredicate onFloats,
                    arith::CmpIPredicate onIntegers) {
  return isFloat(lhs, rhs) ? Term::build<arith::CmpFOp>({lhs, rhs}, onFloats)
                           : Term::build<arith::CmpIOp>({lhs, rhs}, onIntegers);
}

Term operator+(Term lhs, Term rhs) {
  return combine<arith::AddFOp, arith::AddIOp>(lhs, rhs);
}
Term operator-(Term lhs, Term rhs) {
  return combine<arith::SubFOp, arith::SubIOp>(lhs, rhs);
}
Term operator*(Term lhs, Term rhs) {
  return combine<arith::MulFOp, arith::MulIOp>(lhs, rhs);
}
Term operator<(Term lhs, Term rhs) {
  return compare(lhs, rhs, arith::CmpFPredicate::OLT,
                 arith::CmpIPredicate::slt);
}
Term operator>(Term lhs, Term rhs) {
  return compare(lhs, rhs, arith::CmpFPredicate::OGT,
                 arith::CmpIPredicate::sgt);
}
Term isEqual(Term lhs, Term rhs) {
  return compare(lhs, rhs, arith::CmpFPredicate::OEQ, arith::CmpIPredicate::eq);
}
Term select(Term condition, Term ifTrue, Term ifFalse) {
  return Term::build<arith::SelectOp>({ifTrue, ifFalse}, condition.getValue());
}

Term operator&(Term lhs, Term rhs) { return apply<arith::AndIOp>(lhs, rhs); }
Term operator|(Term lhs, Term rhs) { return apply<arith::OrIOp>(lhs, rhs); }
Term operator^(Term lhs, Term rhs) { return apply<arith::XOrIOp>(lhs, rhs); }
Term operator<<(Term lhs, Term rhs) { return apply<arith::ShLIOp>(lhs, rhs); }
Term operator>>(Term lhs, Term rhs) { return apply<arith::ShRSIOp>(lhs, rhs); }

Term operator/(Term lhs, Term rhs) { return apply<arith::DivFOp>(lhs, rhs); }
Term operator-(Term x) { return apply<arith::NegFOp>(x); }
Term abs(Term x) { return apply<math::AbsFOp>(x); }
Term sqrt(Term x) { return apply<math::SqrtOp>(x); }
Term fma(Term a, Term b, Term c) { return apply<math::FmaOp>(a, b, c); }
Term copySign(Term magnitude, Term sign) {
  return apply<math::CopySignOp>(magnitude, sign);
}

Term toF32(Term x) {
  Type type = x.getBuilder().getF32Type();
  return isa<FloatType>(x.getType()) ? castTo<arith::TruncFOp>(type, x)
                                     : castTo<arith::SIToFPOp>(type, x);
}
Term toF64(Term x) {
  Type type = x.getBuilder().getF64Type();
  return isa<FloatType>(x.getType()) ? castTo<arith::ExtFOp>(type, x)
                                     : castTo<arith::SIToFPOp>(type, x);
}
Term toI32(Term x) {
  Type type = x.getBuilder().getI32Type();
  if (isa<FloatType>(x.getType()))
    return castTo<arith::FPToSIOp>(type, x);
  return x.getType().isIndex() ? castTo<arith::IndexCastOp>(type, x)
                               : castTo<arith::ExtSIOp>(type, x);
}
Term fromI32(Type type, Term x) {
  return type.isIndex() ? castTo<arith::IndexCastOp>(type, x)
                        : castTo<arith::TruncIOp>(type, x);
}
Term reinterpret(Term x) {
  Builder builder = x.getBuilder();
  return castTo<arith::BitcastOp>(
      x.getType().isF32() ? Type(builder.getI32Type()) : builder.getF32Type(),
      x);
}

double getRounder(Type type) {
  return std::ldexp(0.75, cast<FloatType>(type).getFPMantissaWidth());
}

Term raise(Term base, uint64_t exponent) {
  for (; exponent % 2 == 0; exponent /= 2)
    base = base * base;
  Term product = base;
  while ((exponent /= 2) != 0) {
    base = base * base;
    if (exponent % 2 != 0)
      product = product * base;
  }
  return product;
}

namespace {

class FormulaPattern final : public RewritePattern {
public:
  FormulaPattern(MLIRContext *context, StringRef name, ArrayRef<Type> types,
                 std::function<Term(ArrayRef<Term>)> formula)
      : RewritePattern(name, /*benefit=*/1, context), types(types),
        formula(std::move(formula)) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!llvm::is_contained(types, op->getOperand(0).getType()))
      return rewriter.notifyMatchFailure(op, "the formula is for another type");
    ImplicitLocOpBuilder builder(op->getLoc(), rewriter);
    auto operands = llvm::map_to_vector<2>(
        op->getOperands(), [&](Value value) { return Term(builder, value); });
    rewriter.replaceOp(op, formula(operands).getValue());
    return success();
  }

private:
  SmallVector<Type, 2> types;
  std::function<Term(ArrayRef<Term>)> formula;
};

} // namespace

void FormulaSet::add(StringRef name,
                     std::function<Term(ArrayRef<Term>)> formula) {
  patterns.add<FormulaPattern>(patterns.getContext(), name, types,
                               std::move(formula));
}

} // namespace hilt::device
