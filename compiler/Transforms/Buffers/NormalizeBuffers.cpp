#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZEBUFFERSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

bool isRankedWithScalars(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getElementType().isIntOrIndexOrFloat();
}

struct NormalizeBuffersPass final
    : impl::NormalizeBuffersPassBase<NormalizeBuffersPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation()->walk([&](Operation *op) {
      rewriter.setInsertionPoint(op);
      if (isa<memref::DeallocOp>(op))
        rewriter.eraseOp(op);
      else if (auto alloca = dyn_cast<memref::AllocaOp>(op))
        moveToHeap(rewriter, alloca);
      else if (auto copy = dyn_cast<memref::CopyOp>(op);
               copy && llvm::all_of(op->getOperandTypes(), isRankedWithScalars))
        rewriter.replaceOpWithNewOp<linalg::CopyOp>(op, copy.getSource(),
                                                    copy.getTarget());
    });
  }
};

} // namespace
} // namespace hilt
