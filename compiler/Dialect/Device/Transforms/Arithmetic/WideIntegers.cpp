// Arithmetic on i64, which the lanes lack, done exactly in f64.

#include "compiler/Dialect/Device/Transforms/Arithmetic/Expansions.h"
#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::device {
namespace {

/// Front ends often cast coordinates to i64 before they compute with them.
///   before: arith.sitofp (arith.addi (arith.index_cast %i), %c1) : i64 to f64
///   after:  arith.addf (arith.sitofp (arith.index_cast %i)), 1.0 : f64
class WideIntegerEmulator {
public:
  explicit WideIntegerEmulator(Operation *first)
      : builder(first->getLoc(), first) {}

  void visit(Operation *op) {
    builder.setLoc(op->getLoc());
    builder.setInsertionPoint(op);
    if (op->getNumResults() != 1 || op->getNumOperands() == 0)
      return;
    SmallVector<Twin, 2> x;
    for (Value operand :
         op->getOperands().drop_front(isa<arith::SelectOp>(op))) {
      std::optional<Twin> twin = getTwin(operand);
      if (!twin)
        return;
      x.push_back(*twin);
    }
    if (std::optional<Term> result = leave(op, x))
      op->getResult(0).replaceAllUsesWith(result->getValue());
    else if (auto twin = compute(op, x); twin && twin->bound <= MaxBound)
      twins.try_emplace(op->getResult(0), *twin);
  }

private:
  /// The value of an i64 as an f64, whose zero may have either sign.
  struct Twin {
    Term term;
    /// On its magnitude.
    double bound;
  };
  /// Below it sums, products and the whole parts of quotients are exact.
  static constexpr double MaxBound = 0x1p51;

  std::optional<Twin> getTwin(Value value) {
    if (!value.getType().isInteger(64))
      return std::nullopt;
    if (auto found = twins.find(value); found != twins.end())
      return found->second;
    if (APInt constant; matchPattern(value, m_ConstantInt(&constant))) {
      double bound = std::abs(constant.signedRoundToDouble());
      if (bound <= MaxBound)
        return Twin{toF64({builder, value}), bound};
    }
    Operation *cast = value.getDefiningOp();
    if (!isa_and_present<arith::IndexCastOp, arith::ExtSIOp, arith::ExtUIOp>(
            cast) ||
        !getLaneType(cast->getOperand(0).getType()))
      return std::nullopt;
    Term narrow(builder, cast->getOperand(0));
    Term wide = isa<arith::ExtUIOp>(cast)
                    ? castTo<arith::UIToFPOp>(builder.getF64Type(), narrow)
                    : toF64(toI32(narrow));
    return twins.try_emplace(value, Twin{wide, 2 * SignBit}).first->second;
  }

  /// For an op that gives an i64.
  std::optional<Twin> compute(Operation *op, ArrayRef<Twin> x) {
    if (x.size() != 2)
      return std::nullopt;
    const Term a = x[0].term;
    const Term b = x[1].term;
    const double sum = x[0].bound + x[1].bound;
    const double larger = std::max(x[0].bound, x[1].bound);
    auto divide = [&] { return apply<math::TruncOp>(a / b); };
    return TypeSwitch<Operation *, std::optional<Twin>>(op)
        .Case([&](arith::AddIOp) { return Twin{a + b, sum}; })
        .Case([&](arith::SubIOp) { return Twin{a - b, sum}; })
        .Case(
            [&](arith::MulIOp) { return Twin{a * b, x[0].bound * x[1].bound}; })
        .Case([&](arith::DivSIOp) { return Twin{divide(), x[0].bound}; })
        .Case(
            [&](arith::RemSIOp) { return Twin{a - divide() * b, x[1].bound}; })
        .Case([&](arith::MinSIOp) {
          return Twin{apply<arith::MinNumFOp>(a, b), larger};
        })
        .Case([&](arith::MaxSIOp) {
          return Twin{apply<arith::MaxNumFOp>(a, b), larger};
        })
        .Case([&](arith::SelectOp choice) {
          return Twin{select({builder, choice.getCondition()}, a, b), larger};
        })
        .Default(std::nullopt);
  }

  /// For an op that takes i64 and gives something else.
  std::optional<Term> leave(Operation *op, ArrayRef<Twin> x) {
    Type type = op->getResult(0).getType();
    if (!getLaneType(type))
      return std::nullopt;
    const Term a = x[0].term;
    // The sum makes any zero positive.
    if (isa<arith::SIToFPOp>(op))
      return castTo<arith::TruncFOp>(type, a + 0);
    if (isa<arith::TruncIOp, arith::IndexCastOp>(op)) {
      Term wraps = apply<math::FloorOp>(fma(a, 0.5 / SignBit, 0.5));
      return fromI32(type, toI32(fma(wraps, -2 * SignBit, a)));
    }
    auto compare = dyn_cast<arith::CmpIOp>(op);
    if (!compare)
      return std::nullopt;
    // In the order of the integer predicates, of which the unsigned come last.
    using enum arith::CmpFPredicate;
    constexpr std::array Predicates{OEQ, ONE, OLT, OLE, OGT, OGE};
    auto index = static_cast<size_t>(compare.getPredicate());
    if (index >= Predicates.size())
      return std::nullopt;
    return Term::build<arith::CmpFOp>({a, x[1].term}, Predicates[index]);
  }

  ImplicitLocOpBuilder builder;
  DenseMap<Value, Twin> twins;
};

} // namespace

void emulateWideIntegers(Block &body) {
  WideIntegerEmulator emulator(&body.front());
  for (Operation &op : body)
    emulator.visit(&op);
}

} // namespace hilt::device
