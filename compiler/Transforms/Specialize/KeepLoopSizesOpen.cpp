#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_KEEPLOOPSIZESOPENPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether a tensor that `loop` carries is known to keep its first shape.
bool keepsShape(LoopLikeOpInterface loop, BlockArgument carried) {
  auto type = cast<RankedTensorType>(carried.getType());
  Value next = loop.getTiedLoopYieldedValue(carried)->get();
  return llvm::all_of(llvm::seq(type.getRank()), [&](int64_t axis) {
    auto isSizeOf = [&](Value tensor) {
      return ValueBoundsConstraintSet::compare(
          {next, axis}, ValueBoundsConstraintSet::EQ, {tensor, axis});
    };
    return !type.isDynamicDim(axis) || isSizeOf(carried) ||
           isSizeOf(loop.getTiedLoopInit(carried)->get());
  });
}

/// No cast folds through the copy.
///   before: scf.for iter_args(%rows = %first) { tensor.concat %rows, %more }
///   after:  %copy = bufferization.alloc_tensor() copy(%first)
///           scf.for iter_args(%rows = %copy) { tensor.concat %rows, %more }
void keepSizesOpen(LoopLikeOpInterface loop) {
  if (!isa<affine::AffineForOp, scf::ForOp>(loop))
    return;
  for (BlockArgument carried : loop.getRegionIterArgs()) {
    auto type = dyn_cast<RankedTensorType>(carried.getType());
    if (!type || keepsShape(loop, carried))
      continue;
    OpBuilder builder(loop);
    OpOperand *init = loop.getTiedLoopInit(carried);
    init->set(bufferization::AllocTensorOp::create(
        builder, loop.getLoc(), type, ValueRange(), /*copy=*/init->get()));
  }
}

struct KeepLoopSizesOpenPass final
    : impl::KeepLoopSizesOpenPassBase<KeepLoopSizesOpenPass> {
  void runOnOperation() override { getOperation()->walk(keepSizesOpen); }
};

} // namespace
} // namespace hilt
