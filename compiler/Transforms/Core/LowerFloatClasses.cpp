#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_LOWERFLOATCLASSESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

///   before: math.isnormal %x
///   after:  the least normal number <= |%x| <= the largest finite one
void lowerFloatClass(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  const Value magnitude = math::AbsFOp::create(builder, op->getOperand(0));
  const llvm::fltSemantics &semantics =
      cast<FloatType>(getElementTypeOrSelf(magnitude)).getFloatSemantics();
  auto compare = [&](arith::CmpFPredicate predicate,
                     const APFloat &bound) -> Value {
    return arith::CmpFOp::create(
        builder, predicate, magnitude,
        createScalarOrSplatConstant(builder, op->getLoc(), magnitude.getType(),
                                    bound));
  };
  Value result;
  if (isa<math::IsInfOp>(op)) {
    result = compare(arith::CmpFPredicate::OGT, APFloat::getLargest(semantics));
  } else {
    Value large = compare(arith::CmpFPredicate::OGE,
                          APFloat::getSmallestNormalized(semantics));
    Value finite =
        compare(arith::CmpFPredicate::OLE, APFloat::getLargest(semantics));
    result = arith::AndIOp::create(builder, large, finite);
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

struct LowerFloatClassesPass final
    : impl::LowerFloatClassesPassBase<LowerFloatClassesPass> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      if (isa<math::IsInfOp, math::IsNormalOp>(op))
        lowerFloatClass(op);
    });
  }
};

} // namespace
} // namespace hilt
