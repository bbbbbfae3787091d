// stencil-linearize: rewrites a linear apply as a sum of weighted taps.

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Dialect/Utils/DeadOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_STENCILLINEARIZEPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

/// The weight of a value is the derivative of the result by that value. One
/// walk from the result back to the accesses finds them all, however the body
/// shares its subexpressions.
///   before: %sum = arith.addf %west, %east
///           %difference = arith.subf %sum, %centre
///           %result = arith.mulf %difference, %h
///   after:  %minus_h = arith.negf %h
///           %0 = math.fma %h, %west, %zero
///           %1 = math.fma %h, %east, %0
///           %result = math.fma %minus_h, %centre, %1
class Linearizer {
public:
  explicit Linearizer(stencil::ApplyOp apply)
      : apply(apply), uniform(apply),
        builder(apply.getLoc(), apply.getReturn()) {}

  /// Builds the sum at the end of the body. Returns null if the result is not
  /// linear, or if it needs a weight that floats cannot hold.
  Value run();

private:
  LogicalResult passWeightToOperands(Operation &op, Value weight);
  LogicalResult addProduct(Value a, Value b, Value weight);
  void add(Value value, Value weight);

  Value multiply(Value a, Value b) {
    return check(builder.createOrFold<arith::MulFOp>(a, b));
  }
  Value negate(Value value) {
    return builder.createOrFold<arith::NegFOp>(value);
  }
  void accumulate(Value &total, Value value) {
    total = total ? check(builder.createOrFold<arith::AddFOp>(total, value))
                  : value;
  }
  Value check(Value weight);
  Value getConstant(double value);

  stencil::ApplyOp apply;
  UniformValues uniform;
  ImplicitLocOpBuilder builder;
  DenseMap<Value, Value> weights;
  Value bias;
  bool isRepresentable = true;
};

/// An infinite weight would turn sums that were infinite into NaN, and a
/// subnormal one has lost digits that the factors had.
Value Linearizer::check(Value weight) {
  APFloat constant(0.0);
  if (matchPattern(weight, m_ConstantFloat(&constant)) &&
      !constant.isNormal() && !constant.isZero())
    isRepresentable = false;
  return weight;
}

Value Linearizer::getConstant(double value) {
  Type type = apply.getReturn().getOperand(0).getType();
  return arith::ConstantOp::create(builder, builder.getFloatAttr(type, value));
}

void Linearizer::add(Value value, Value weight) {
  if (uniform.contains(value))
    accumulate(bias, multiply(value, weight));
  else
    accumulate(weights[value], weight);
}

LogicalResult Linearizer::addProduct(Value a, Value b, Value weight) {
  if (!uniform.contains(a))
    std::swap(a, b);
  if (!uniform.contains(a))
    return failure();
  add(b, multiply(a, weight));
  return success();
}

LogicalResult Linearizer::passWeightToOperands(Operation &op, Value weight) {
  return llvm::TypeSwitch<Operation *, LogicalResult>(&op)
      .Case([&](arith::AddFOp sum) {
        add(sum.getLhs(), weight);
        add(sum.getRhs(), weight);
        return success();
      })
      .Case([&](arith::SubFOp difference) {
        add(difference.getLhs(), weight);
        add(difference.getRhs(), negate(weight));
        return success();
      })
      .Case([&](arith::NegFOp negation) {
        add(negation.getOperand(), negate(weight));
        return success();
      })
      .Case([&](arith::MulFOp product) {
        return addProduct(product.getLhs(), product.getRhs(), weight);
      })
      .Case([&](math::FmaOp fma) {
        add(fma.getC(), weight);
        return addProduct(fma.getA(), fma.getB(), weight);
      })
      .Case([&](arith::DivFOp quotient) {
        Value divisor = quotient.getRhs();
        if (!uniform.contains(divisor))
          return failure();
        add(quotient.getLhs(),
            check(builder.createOrFold<arith::DivFOp>(weight, divisor)));
        return success();
      })
      .Default(failure());
}

Value Linearizer::run() {
  auto body = llvm::map_to_vector(apply.getBody()->without_terminator(),
                                  [](Operation &op) { return &op; });
  add(apply.getReturn().getOperand(0), getConstant(1));

  SmallVector<Tap> taps = getTaps(apply);
  struct Term {
    Value weight, element;
  };
  SmallVector<Term> terms(taps.size());
  for (Operation *op : llvm::reverse(body)) {
    for (Value result : op->getResults()) {
      Value weight = weights.lookup(result);
      if (!weight)
        continue;
      if (auto access = dyn_cast<stencil::AccessOp>(op)) {
        Term &term = terms[llvm::find(taps, Tap::of(access)) - taps.begin()];
        accumulate(term.weight, weight);
        term.element = result;
      } else if (failed(passWeightToOperands(*op, weight))) {
        return nullptr;
      }
    }
  }
  if (!isRepresentable)
    return nullptr;

  // Adding -0 changes nothing, not even the sign of a zero.
  Value sum = bias ? bias : getConstant(-0.0);
  for (const Term &term : terms)
    if (term.weight)
      sum = math::FmaOp::create(builder, term.weight, term.element, sum);
  return sum;
}

/// A copy or a fill is better off as a move, which keeps every bit.
bool isFloatArithmetic(stencil::ApplyOp apply) {
  if (apply.getReturn().getNumOperands() != 1)
    return false;
  Value result = apply.getReturn().getOperand(0);
  return isa<FloatType>(result.getType()) &&
         !result.getDefiningOp<stencil::AccessOp>() &&
         !UniformValues(apply).contains(result);
}

struct StencilLinearize final
    : impl::StencilLinearizePassBase<StencilLinearize> {
  void runOnOperation() override {
    getOperation()->walk([](stencil::ApplyOp apply) {
      if (findObstacle(apply) || !isFloatArithmetic(apply))
        return;
      if (Value sum = Linearizer(apply).run())
        apply.getReturn().setOperand(0, sum);
      // Either the old body or the attempt at a new one is dead now.
      eraseDeadOps(*apply.getBody());
    });
  }
};

} // namespace
} // namespace hilt::halo
