#include "compiler/Dialect/Device/Transforms/Arithmetic/Expansions.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/UniformOps.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Dialect/Utils/Generics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_EXPANDOPSPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// The ops of a body that the lanes lack, but whose results they can hold.
SmallVector<Operation *> findLackingOps(linalg::LinalgOp op) {
  SmallVector<Operation *> ops;
  for (Operation &inner : op.getBlock()->without_terminator())
    if (isa_and_present<arith::ArithDialect, math::MathDialect>(
            inner.getDialect()) &&
        llvm::all_of(inner.getResultTypes(), getLaneType) &&
        !selectSteps(&inner))
      ops.push_back(&inner);
  return ops;
}

/// Follows how many ops the bodies have, but for constants.
struct OpCounter final : RewriterBase::Listener {
  void add(Operation *op) { count += !op->hasTrait<OpTrait::ConstantLike>(); }
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    add(op);
  }
  void notifyOperationErased(Operation *op) override {
    count -= !op->hasTrait<OpTrait::ConstantLike>();
  }

  int64_t count = 0;
};

struct ExpandOpsPass final : impl::ExpandOpsPassBase<ExpandOpsPass> {
  using Base::Base;

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    populateFloatExpansionPatterns(set);
    populateIntegerExpansionPatterns(set);
    populateApproximationPatterns(set);
    patterns = std::move(set);
    return success();
  }

  /// In rounds, so that no uniform op is expanded that an expansion has made.
  LogicalResult expand(linalg::GenericOp op, OpCounter &counter) {
    hoistUniformOps(op);
    shortenRequantizations(*op.getBody());
    emulateWideIntegers(*op.getBody());
    GreedyRewriteConfig config;
    config.setStrictness(GreedyRewriteStrictness::ExistingOps)
        .setListener(&counter);
    for (bool anyChanged = true; anyChanged;) {
      anyChanged = false;
      hoistUniformOps(op);
      for (Operation *lacking : findLackingOps(op)) {
        if (maxOps != 0 && counter.count >= maxOps) {
          emitRemark(op.getLoc())
              << "not all ops of this body are expanded for the lanes, as the "
                 "code would grow beyond "
              << maxOps.getValue() << " ops";
          return success();
        }
        bool changed = false;
        if (failed(
                applyOpPatternsGreedily(lacking, patterns, config, &changed)))
          return op.emitOpError("has an op whose expansion does not end");
        anyChanged |= changed;
      }
    }
    return success();
  }

  void runOnOperation() override {
    OpCounter counter;
    SmallVector<linalg::LinalgOp> ops;
    getOperation()->walk([&](linalg::LinalgOp op) {
      if (!op->getParentOfType<LaunchOp>())
        return;
      for (Operation &inner : op.getBlock()->without_terminator())
        counter.add(&inner);
      if (!findLackingOps(op).empty())
        ops.push_back(op);
    });

    IRRewriter rewriter(&getContext());
    for (linalg::LinalgOp op : ops)
      if (failed(expand(toGeneric(rewriter, op), counter)))
        return signalPassFailure();
  }

  FrozenRewritePatternSet patterns;
};

} // namespace
} // namespace hilt::device
