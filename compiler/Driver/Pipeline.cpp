#include "compiler/Driver/Pipeline.h"

#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Driver/Offload.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace hilt {

/// CSE, for the stages in which linalg ops may be nested.
static void addCSE(OpPassManager &pm) {
  pm.addPass(createMarkNestedIndicesPass());
  pm.addPass(createCSEPass());
}

static void addCleanUp(OpPassManager &pm) {
  pm.addPass(createCanonicalizerPass());
  addCSE(pm);
}

/// Carries the arguments' static shapes through the kernel.
static void buildSpecialize(const PassParameters &params, OpPassManager &pm) {
  if (params.strictFp)
    pm.addPass(createDropFastMathPass());
  pm.addPass(createDropMemorySpacesPass());
  pm.addPass(createSeparateRankReductionsPass());
  pm.addPass(createLiftControlFlowToSCFPass());
  // By default it would canonicalise, for which loops are not ready yet.
  pm.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createConvertElementwiseToLinalgPass());
  pm.addPass(createLowerGathersPass());
  pm.addPass(createKeepLoopSizesOpenPass());
  pm.addPass(memref::createResolveShapedTypeResultDimsPass());
  pm.addPass(createLowerAffinePass());
  addCleanUp(pm);
  pm.addPass(createFoldReencodingsPass());
}

/// Upstream's sparsifier, without its bufferization of the dense ops.
static void buildSparsify(OpPassManager &pm) {
  buildSparsifierPreparation(pm);
  pm.addPass(createSparsifyLinalgPass());
  pm.addPass(createStageSparseOperationsPass());
  pm.addPass(createLowerSparseOpsToForeachPass(/*enableRT=*/false,
                                               /*enableConvert=*/true));
  pm.addPass(
      createSparseReinterpretMapPass(ReinterpretMapScope::kExceptGeneric));
  pm.addPass(createLowerForeachToSCFPass());
  pm.addPass(createLoopInvariantCodeMotionPass());
  pm.addPass(
      createSparseTensorCodegenPass(/*createSparseDeallocs=*/false,
                                    /*enableBufferInitialization=*/false));
  pm.addPass(createSparseBufferRewritePass());
  pm.addPass(createMendNarrowIndicesPass());
  pm.addPass(createMendSliceFiltersPass());
  pm.addPass(createBindSparseStoragePass());
  // Sizes fold through specifiers, but only LLVM's structs can be inlined.
  // Upstream cannot lower a select of specifiers. A pattern's name is spelt by
  // the compiler that built MLIR, clang or GCC.
  pm.addPass(createCanonicalizerPass(
      GreedyRewriteConfig().setUseTopDownTraversal(),
      {"(anonymous namespace)::ConvertTrivialIfToSelect",
       "{anonymous}::ConvertTrivialIfToSelect"}));
  pm.addPass(createStorageSpecifierToLLVMPass());
  pm.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createLowerAffinePass());
  addCleanUp(pm);
  pm.addPass(createExpandGrowthPass());
}

static void buildStencil(const PassParameters &params, OpPassManager &pm) {
  std::optional<stencil::StencilInlinePassOptions> inlining;
  // Half is kept for the passes without which an apply stays on the core.
  if (params.config.getChoice("sw.fusion") == "recompute")
    inlining = {.maxOps = params.maxOps / 2};
  stencil::buildBufferizationPipeline(pm, inlining);
}

static void buildBufferize(const PassParameters &params, OpPassManager &pm) {
  pm.addPass(createExpandZeroPointsPass({.strictFp = params.strictFp}));
  pm.addPass(createFoldConstantsPass());
  if (params.fuses)
    pm.addPass(createFuseElementwisePass());
  pm.addPass(createPrepareTensorsPass());
  addCleanUp(pm);
  PlanDestinationsPassOptions destinations;
  // A stage can take over the fill of a whole pad, but not those of its sides.
  if (params.config.getBoolean("sw.stream"))
    destinations.fillBytes = std::numeric_limits<int32_t>::max();
  pm.addPass(createPlanDestinationsPass(destinations));
  pm.addPass(createAllocateTensorsPass());
  bufferization::OneShotBufferizePassOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.bufferizeFunctionBoundaries = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  pm.addPass(bufferization::createOneShotBufferizePass(options));
  pm.addPass(memref::createExpandReallocPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  pm.addPass(createSeparateRankReductionsPass());
  // CSE reveals the copies of a slice onto itself, which then fold.
  addCSE(pm);
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createNormalizeBuffersPass());
  pm.addPass(createElideCopiesPass());
}

static void buildLoops(OpPassManager &pm) {
  pm.addPass(createReportCoreOpsPass());
  pm.addPass(stencil::createConvertStencilToLoopsPass());
  pm.addPass(createBindArgumentsPass());
  pm.addPass(createConvertCoreLinalgToLoopsPass());
  pm.addPass(createPlaceBuffersPass());
  pm.addPass(createLowerDynamicReshapesPass());
}

/// Leaves no op, type or memory space of the device dialect.
static void buildDevice(const PassParameters &params, OpPassManager &pm) {
  pm.addPass(device::createLowerPipelinesPass());
  pm.addPass(device::createSimplifyFloatsPass({.strictFp = params.strictFp}));
  // An op on the core takes less code than its expansion.
  pm.addPass(device::createExpandOpsPass({.maxOps = params.maxOps}));
  // Such as a sine and a cosine, which reduce their argument alike.
  pm.addPass(createCSEPass());
  // Temporaries leave some more room for the constants of the core's math.
  pm.addPass(device::createVectorizePass(
      {.width = params.get("sw.vector_width"),
       .temporaryElements = 4096,
       .scratchpadBytes = params.scratchpadBytes - params.scratchpadBytes / 64,
       .strictFp = params.strictFp}));
  pm.addPass(device::createSplitCopiesPass());
  pm.addPass(
      device::createPlaceScratchpadPass({.bytes = params.scratchpadBytes}));
  pm.addPass(device::createOutlineLaunchesPass());
  pm.addPass(device::createLowerToRegistersPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createLoopInvariantCodeMotionPass());
  pm.addPass(createCSEPass());
  pm.addPass(device::createReuseRegistersPass());
  pm.addPass(device::createLowerToCorePass(
      {.columns = params.columns, .rows = params.rows}));
}

static void buildLLVMDialect(OpPassManager &pm) {
  pm.addPass(createCheckCoreTypesPass());
  pm.addPass(createFreeBuffersPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  // Unrolled transfers need no buffers on the stack.
  pm.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
  pm.addPass(createConvertComplexToStandardPass());
  pm.addPass(createConvertMathToFuncs());
  pm.addPass(memref::createExpandOpsPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createLowerFloatClassesPass());
  pm.addPass(createExpandCoreOpsPass());
  pm.addPass(createLowerAssertionsPass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertCoreToLLVMPass());
}

void buildStage(Stage stage, const Config &config, OpPassManager &pm) {
  const PassParameters params(config);
  switch (stage) {
  case Stage::Specialize:
    return buildSpecialize(params, pm);
  case Stage::Sparsify:
    return buildSparsify(pm);
  case Stage::Stencil:
    return buildStencil(params, pm);
  case Stage::Bufferize:
    return buildBufferize(params, pm);
  case Stage::Offload:
    buildOffload(params, pm);
    return addCleanUp(pm);
  case Stage::Loops:
    return buildLoops(pm);
  case Stage::Device:
    return buildDevice(params, pm);
  case Stage::LLVMDialect:
    return buildLLVMDialect(pm);
  case Stage::LLVMIR:
  case Stage::Assembly:
    return;
  }
}

} // namespace hilt
