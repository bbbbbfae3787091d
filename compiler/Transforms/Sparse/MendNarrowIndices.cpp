// mend-narrow-indices: makes the positions and coordinates of 8 or 16 bits
// unsigned throughout, and checks that those which are stored fit.

#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Sparse/Conversions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_MENDNARROWINDICESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

void mendCast(arith::IndexCastOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  if (isNarrowIndex(op.getIn().getType())) {
    op.replaceAllUsesWith(
        arith::IndexCastUIOp::create(builder, op.getType(), op.getIn())
            .getResult());
    op.erase();
  } else if (isNarrowIndex(op.getType())) {
    const unsigned bits = op.getType().getIntOrFloatBitWidth();
    Value limit = arith::ConstantIndexOp::create(builder, int64_t{1} << bits);
    Value fits = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                                       op.getIn(), limit);
    cf::AssertOp::create(
        builder, fits,
        ("a position or a coordinate of the sparse result exceeds " +
         Twine(bits) + " bits")
            .str());
  }
}

struct MendNarrowIndicesPass final
    : impl::MendNarrowIndicesPassBase<MendNarrowIndicesPass> {
  void runOnOperation() override { getOperation()->walk(mendCast); }
};

} // namespace
} // namespace hilt
