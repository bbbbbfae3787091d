// sparsify-linalg: runs the sparsifier ahead of One-Shot Bufferize, which
// upstream runs first to learn what may be written in place.

#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Products.h"
#include "compiler/Transforms/Sparse/Bodies.h"
#include "compiler/Transforms/Sparse/SampledResults.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_SPARSIFYLINALGPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// The sparsifier stores into the buffer of a dense destination.
///   before: linalg.generic ins(%sparse) outs(%y)
///   after:  materialize_in_destination %y in %buffer
///           linalg.generic ins(%sparse) outs(to_tensor %buffer)
void giveOwnBuffer(linalg::GenericOp op) {
  if (!hasAnySparseOperand(op) || hasAnySparseResult(op) ||
      op->getNumResults() != 1)
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  OpOperand *init = op.getDpsInitOperand(0);
  auto type = cast<RankedTensorType>(init->get().getType());
  Value buffer = memref::AllocOp::create(
      builder, MemRefType::get(type.getShape(), type.getElementType()),
      decomposeMixedValues(
          tensor::getMixedSizes(builder, op.getLoc(), init->get()))
          .second);
  // The sparsifier itself clears a destination that the body does not read.
  if (op.payloadUsesValueFromOperand(init)) {
    if (const TypedAttr element = getUniformValue(init->get()))
      linalg::FillOp::create(
          builder, arith::ConstantOp::create(builder, element).getResult(),
          buffer);
    else
      bufferization::MaterializeInDestinationOp::create(
          builder, Type(), init->get(), buffer, /*restrict=*/false,
          /*writable=*/true);
  }
  init->set(bufferization::ToTensorOp::create(builder, type, buffer));
}

StringRef explainRefusal(linalg::GenericOp op) {
  if (op.getNumDpsInits() != 1)
    return "it has several results";
  if (!op.hasPureTensorSemantics())
    return "it mixes tensors and memrefs";
  if (!hasKnownBody(op))
    return "it cannot tell what the body gives for a missing entry; put such "
           "ops in a sparse_tensor.unary or sparse_tensor.binary";
  return "no order of its loops suits its indexing maps, its reduction and the "
         "levels of all its sparse operands";
}

struct SparsifyLinalgPass final
    : impl::SparsifyLinalgPassBase<SparsifyLinalgPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk([](linalg::GenericOp op) {
      if (!addStandIn(op))
        giveOwnBuffer(op);
    });
    OpPassManager sparsifier(ModuleOp::getOperationName());
    sparsifier.addPass(createSparsificationPass());
    if (failed(runPipeline(sparsifier, module)))
      return signalPassFailure();

    // Later loops may read such a buffer directly, so it is not writable.
    module.walk([](bufferization::ToTensorOp op) { op.setRestrict(true); });
    const WalkResult left = module.walk([](linalg::GenericOp op) -> WalkResult {
      if (!hasAnySparseOperand(op))
        return success();
      return emitError(op.getLoc())
             << "the sparsifier has no loops for this op: "
             << explainRefusal(op);
    });
    if (left.wasInterrupted() || failed(removeStandIns(module)))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
