// expand-core-ops: the math, arith and vector ops that LLVM lacks, or compiles
// too slowly.

#include "compiler/Transforms/Passes.h"

#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_EXPANDCOREOPSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// Masked loads and stores
//===----------------------------------------------------------------------===//

/// LLVM gives each lane a branch, across which the whole vector is live. Its
/// time grows with the square of the lanes.
constexpr int64_t MaxUnrolledLanes = 8;

bool hasManyLanes(VectorType type) {
  return type.getRank() == 1 && type.getNumElements() > MaxUnrolledLanes;
}

/// A buffer on the stack that holds `vector`.
Value spill(OpBuilder &builder, Location loc, Value vector) {
  auto type = cast<VectorType>(vector.getType());
  Value buffer;
  {
    // In a loop, it would grow the stack on each trip.
    const OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(
        &vector.getParentRegion()->getParentOfType<func::FuncOp>().front());
    buffer = memref::AllocaOp::create(
        builder, loc, MemRefType::get(type.getShape(), type.getElementType()));
  }
  vector::StoreOp::create(
      builder, loc, vector, buffer,
      Value(arith::ConstantIndexOp::create(builder, loc, 0)));
  return buffer;
}

/// Calls `access` in a loop, under the mask of `op`, with a lane and the
/// indices of its element in memory.
template <typename MaskedOp>
void forEachActiveLane(OpBuilder &builder, MaskedOp op,
                       function_ref<void(Value, ValueRange)> access) {
  Location loc = op.getLoc();
  VectorType type = op.getMaskVectorType();
  Value flags =
      spill(builder, loc,
            arith::ExtUIOp::create(
                builder, loc, type.clone(builder.getI8Type()), op.getMask()));
  auto getIndex = [&](int64_t index) -> Value {
    return arith::ConstantIndexOp::create(builder, loc, index);
  };
  Value first = getIndex(0);
  Value end = getIndex(type.getNumElements());
  auto loop = scf::ForOp::create(builder, loc, first, end, getIndex(1));

  const OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Value lane = loop.getInductionVar();
  Value isActive = arith::TruncIOp::create(
      builder, loc, builder.getI1Type(),
      memref::LoadOp::create(builder, loc, flags, lane));
  builder.setInsertionPointToStart(
      scf::IfOp::create(builder, loc, isActive).thenBlock());
  SmallVector<Value> indices = op.getIndices();
  indices.back() = arith::AddIOp::create(builder, loc, indices.back(), lane);
  access(lane, indices);
}

LogicalResult loadInLoop(vector::MaskedLoadOp op, PatternRewriter &rewriter) {
  if (!hasManyLanes(op.getVectorType()) || op.getIndices().empty())
    return rewriter.notifyMatchFailure(op, "LLVM may unroll it");
  Location loc = op.getLoc();
  Value lanes = spill(rewriter, loc, op.getPassThru());
  forEachActiveLane(rewriter, op, [&](Value lane, ValueRange indices) {
    Value element =
        memref::LoadOp::create(rewriter, loc, op.getBase(), indices);
    memref::StoreOp::create(rewriter, loc, element, lanes, lane);
  });
  rewriter.replaceOpWithNewOp<vector::LoadOp>(
      op, op.getVectorType(), lanes,
      Value(arith::ConstantIndexOp::create(rewriter, loc, 0)));
  return success();
}

LogicalResult storeInLoop(vector::MaskedStoreOp op, PatternRewriter &rewriter) {
  if (!hasManyLanes(op.getVectorType()) || op.getIndices().empty())
    return rewriter.notifyMatchFailure(op, "LLVM may unroll it");
  Location loc = op.getLoc();
  Value lanes = spill(rewriter, loc, op.getValueToStore());
  forEachActiveLane(rewriter, op, [&](Value lane, ValueRange indices) {
    Value element = memref::LoadOp::create(rewriter, loc, lanes, lane);
    memref::StoreOp::create(rewriter, loc, element, op.getBase(), indices);
  });
  rewriter.eraseOp(op);
  return success();
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

/// For expm1 and log1p, upstream's conversion to LLVM would cancel digits.
LogicalResult callRuntimeMath(ModuleOp module) {
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target
      .addIllegalOp<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
                    math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp>();
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}

/// Leaves the one-dimensional vector ops that have a counterpart in LLVM.
void populateVectorExpansionPatterns(RewritePatternSet &patterns) {
  using namespace mlir::vector;
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/true);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerReduction);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
}

struct ExpandCoreOpsPass final
    : impl::ExpandCoreOpsPassBase<ExpandCoreOpsPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    math::populateExpansionPatterns(patterns, {"clampf"});
    populateVectorExpansionPatterns(patterns);
    patterns.add(loadInLoop).add(storeInLoop);
    if (failed(callRuntimeMath(getOperation())) ||
        failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
