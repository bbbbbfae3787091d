// expand-growth: spells out how the arrays of a sparse tensor grow.

#include "compiler/Transforms/Aliases.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_EXPANDGROWTHPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

void exemptFromFreeing(Operation *alloc) {
  alloc->setAttr(bufferization::BufferizationDialect::kManualDeallocation,
                 UnitAttr::get(alloc->getContext()));
}

void expand(memref::ReallocOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value grown = memref::AllocOp::create(
      builder, op.getType(),
      op.getDynamicResultSize() ? ValueRange(op.getDynamicResultSize())
                                : ValueRange());
  exemptFromFreeing(grown.getDefiningOp());
  const OpFoldResult kept = builder.createOrFold<arith::MinUIOp>(
      builder.createOrFold<memref::DimOp>(op.getSource(), 0),
      builder.createOrFold<memref::DimOp>(grown, 0));
  auto getStart = [&](Value buffer) {
    return memref::SubViewOp::create(
        builder, buffer, ArrayRef<OpFoldResult>(builder.getIndexAttr(0)),
        ArrayRef(kept), ArrayRef<OpFoldResult>(builder.getIndexAttr(1)));
  };
  Value source = getStart(op.getSource());
  memref::CopyOp::create(builder, source, getStart(grown));
  op.replaceAllUsesWith(grown);
  op.erase();
}

struct ExpandGrowthPass final : impl::ExpandGrowthPassBase<ExpandGrowthPass> {
  void runOnOperation() override {
    const BufferViewFlowAnalysis flow(getOperation());
    getOperation()->walk([&](memref::ReallocOp op) {
      for (Value origin : getOrigins(flow, op.getSource()))
        if (auto first = origin.getDefiningOp<memref::AllocOp>())
          exemptFromFreeing(first);
    });
    getOperation()->walk(expand);
  }
};

} // namespace
} // namespace hilt
