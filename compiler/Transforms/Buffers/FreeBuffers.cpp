#include "compiler/Transforms/Aliases.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_FREEBUFFERSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether a buffer on the heap can come into the hands of `function`, or be
/// expected from it.
bool dealsWithHeap(func::FuncOp function) {
  auto hasBuffer = [](TypeRange types) {
    return llvm::any_of(types, llvm::IsaPred<BaseMemRefType>);
  };
  auto findSource = [&](Operation *op) {
    return isa<memref::AllocOp, CallOpInterface>(op) &&
                   hasBuffer(op->getResultTypes())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return !function.isDeclaration() &&
         (hasBuffer(function.getResultTypes()) ||
          function.walk(findSource).wasInterrupted());
}

/// Upstream hands flags of ownership round every loop, and asks at run time
/// even about buffers that no one ever owns.
void dropIdleConditions(func::FuncOp function) {
  const BufferViewFlowAnalysis flow(function);
  auto isNeverFreed = [](Value origin) {
    Operation *op = origin.getDefiningOp();
    return op &&
           (isa<memref::GetGlobalOp>(op) ||
            op->hasAttr(
                bufferization::BufferizationDialect::kManualDeallocation));
  };
  function.walk([&](bufferization::DeallocOp op) {
    OpBuilder builder(op);
    for (auto [buffer, condition] :
         llvm::zip_equal(op.getMemrefs(), op.getConditionsMutable())) {
      auto parts = buffer.getDefiningOp<memref::ExtractStridedMetadataOp>();
      const SmallVector<Value> origins =
          getOrigins(flow, parts ? parts.getSource() : buffer);
      if (!origins.empty() && llvm::all_of(origins, isNeverFreed))
        condition.set(arith::ConstantIntOp::create(builder, op.getLoc(), 0, 1));
    }
  });
}

struct FreeBuffersPass final : impl::FreeBuffersPassBase<FreeBuffersPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    func::FuncOp entry = getEntryFunction(module);
    if (!entry)
      return signalPassFailure();
    auto functions =
        llvm::filter_to_vector(module.getOps<func::FuncOp>(), dealsWithHeap);
    if (functions.empty())
      return markAllAnalysesPreserved();

    SymbolTableCollection symbols;
    for (func::FuncOp function : functions) {
      function.walk([](memref::DeallocOp dealloc) { dealloc.erase(); });
      if (failed(bufferization::deallocateBuffersOwnershipBased(function, {},
                                                                symbols)))
        return signalPassFailure();
      dropIdleConditions(function);
    }
    for (auto dealloc :
         llvm::to_vector(entry.getOps<bufferization::DeallocOp>()))
      if (isa<func::ReturnOp>(dealloc->getBlock()->getTerminator()) &&
          dealloc->use_empty())
        dealloc.erase();

    OpPassManager lowering(ModuleOp::getOperationName());
    lowering.addPass(createCanonicalizerPass());
    lowering.addPass(
        bufferization::createBufferDeallocationSimplificationPass());
    lowering.addPass(bufferization::createLowerDeallocationsPass());
    lowering.addPass(createCSEPass());
    lowering.addPass(createCanonicalizerPass());
    if (failed(runPipeline(lowering, module)))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
