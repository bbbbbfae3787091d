#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_ALLOCATETENSORSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

bool givesDenseTensor(Operation *op) {
  auto type = op->getNumResults() == 1
                  ? dyn_cast<RankedTensorType>(op->getResult(0).getType())
                  : RankedTensorType();
  return type && !type.getEncoding() &&
         BaseMemRefType::isValidElementType(type.getElementType());
}

/// Gives `op` a buffer, or else a destination that is a `tensor.empty`.
LogicalResult allocateOrRewrite(RewriterBase &rewriter, Operation *op,
                                Attribute space) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](tensor::PadOp pad) -> LogicalResult {
        // Upstream cannot write a padding that varies to a buffer.
        if (!pad.getConstantPaddingValue())
          return linalg::rewriteInDestinationPassingStyle(rewriter, pad);
        return success(
            linalg::bufferizeToAllocation(rewriter, {}, pad, space) != nullptr);
      })
      .Case<tensor::GenerateOp, tensor::FromElementsOp>(
          [&](auto source) -> LogicalResult {
            return linalg::rewriteInDestinationPassingStyle(rewriter, source);
          })
      .Case([&](vector::MaskOp mask) {
        return success(
            !isa_and_present<vector::TransferWriteOp>(mask.getMaskableOp()) ||
            linalg::bufferizeToAllocation(rewriter, {}, mask, space));
      })
      .Default(success());
}

void allocate(RewriterBase &rewriter, bufferization::AllocTensorOp op,
              Attribute space) {
  space = op.getMemorySpace().value_or(space);
  // Upstream would drop the copy.
  if (Value source = op.getCopy()) {
    SmallVector<Value> sizes =
        tensor::createDynamicDimValues(rewriter, op.getLoc(), source);
    auto fresh = bufferization::AllocTensorOp::create(rewriter, op.getLoc(),
                                                      op.getType(), sizes);
    rewriter.replaceOpWithNewOp<bufferization::MaterializeInDestinationOp>(
        std::exchange(op, fresh), source, fresh);
  }
  linalg::bufferizeToAllocation(rewriter, {}, op, space);
}

void allocate(RewriterBase &rewriter, tensor::EmptyOp op, Attribute space) {
  auto alloc = rewriter.replaceOpWithNewOp<bufferization::AllocTensorOp>(
      op, op.getType(), op.getDynamicSizes());
  // One-Shot Bufferize may need several buffers for the rest. It would copy an
  // explicit one into them, not knowing that it holds nothing.
  if (alloc->hasOneUse() && !alloc->isUsedOutsideOfBlock(alloc->getBlock()))
    linalg::bufferizeToAllocation(rewriter, {}, alloc, space);
  else if (space)
    alloc.setMemorySpaceAttr(space);
}

struct AllocateTensorsPass final
    : impl::AllocateTensorsPassBase<AllocateTensorsPass> {
  using Base::Base;

  LogicalResult initialize(MLIRContext *context) override {
    if (memorySpace.empty())
      return success();
    space = parseAttribute(memorySpace, context);
    if (isa_and_present<IntegerAttr, StringAttr, device::ScratchpadAttr>(space))
      return success();
    return emitError(UnknownLoc::get(context))
           << "expected an integer, a string or #device.scratchpad as the "
              "memory space, but got '"
           << memorySpace << "'";
  }

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    const WalkResult result =
        getOperation()->walk([&](Operation *op) -> WalkResult {
          rewriter.setInsertionPoint(op);
          if (givesDenseTensor(op) &&
              failed(allocateOrRewrite(rewriter, op, space)))
            return op->emitOpError("cannot be given a buffer");
          return WalkResult::advance();
        });
    if (result.wasInterrupted())
      return signalPassFailure();

    getOperation()->walk([&](Operation *op) {
      if (!givesDenseTensor(op))
        return;
      rewriter.setInsertionPoint(op);
      TypeSwitch<Operation *>(op)
          .Case<bufferization::AllocTensorOp, tensor::EmptyOp>(
              [&](auto fresh) { allocate(rewriter, fresh, space); });
    });
  }

  Attribute space;
};

} // namespace
} // namespace hilt
