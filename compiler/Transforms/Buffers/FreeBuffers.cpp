#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"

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
