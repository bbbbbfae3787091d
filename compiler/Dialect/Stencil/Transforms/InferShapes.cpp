#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Needs.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILINFERSHAPESPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

static void setBounds(Value temp, const Box &bounds) {
  temp.setType(
      TempType::get(bounds, cast<TempType>(temp.getType()).getElementType()));
  for (OpOperand &use : temp.getUses())
    if (auto apply = dyn_cast<ApplyOp>(use.getOwner()))
      apply.getBody()
          ->getArgument(use.getOperandNumber())
          .setType(temp.getType());
}

namespace {
struct InferShapes final : impl::StencilInferShapesPassBase<InferShapes> {
  void runOnOperation() override {
    FailureOr<Needs> needs =
        Needs::compute(getOperation(), Needs::DeclaredBounds::Keep);
    if (failed(needs))
      return signalPassFailure();

    getOperation()->walk([&](Operation *op) {
      for (Value result : op->getResults())
        if (std::optional<Box> bounds = needs->lookup(result))
          setBounds(result, *bounds);
      auto apply = dyn_cast<ApplyOp>(op);
      if (!apply || apply.isBufferForm())
        return;
      apply.removeBoundsAttr();
      // Only now can its accesses to fields be checked.
      if (failed(apply.verifyRegions()))
        signalPassFailure();
    });
  }
};
} // namespace

} // namespace hilt::stencil
