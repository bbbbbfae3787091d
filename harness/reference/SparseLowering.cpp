#include "harness/reference/SparseLowering.h"

#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"
#include "harness/reference/RunPasses.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"

using namespace mlir;

namespace hilt::reference {

LogicalResult sparsifyAndBufferize(ModuleOp module) {
  func::FuncOp entry = getEntryFunction(module);
  for (BlockArgument argument : entry.getArguments())
    if (isa<RankedTensorType>(argument.getType()))
      entry.setArgAttr(argument.getArgNumber(),
                       bufferization::BufferizationDialect::kWritableAttrName,
                       BoolAttr::get(module.getContext(), false));
  return runPasses(module, [](PassManager &pm) {
    bufferization::OneShotBufferizationOptions options =
        getBufferizationOptionsForSparsification(/*analysisOnly=*/false);
    options.allowReturnAllocsFromLoops = true;
    buildSparsifierPreparation(pm);
    pm.addPass(createSparsificationAndBufferizationPass(
        options, SparsificationOptions(), /*createSparseDeallocs=*/false,
        /*enableRuntimeLibrary=*/false, /*enableBufferInitialization=*/false,
        /*vectorLength=*/0, /*enableVLAVectorization=*/false,
        /*enableSIMDIndex32=*/false, /*enableGPULibgen=*/false,
        SparseEmitStrategy::kFunctional, SparseParallelizationStrategy::kNone));
    pm.addPass(createMendNarrowIndicesPass());
    pm.addPass(createMendSliceFiltersPass());
    pm.addPass(createBindSparseStoragePass());
    pm.addPass(createStorageSpecifierToLLVMPass());
  });
}

} // namespace hilt::reference
