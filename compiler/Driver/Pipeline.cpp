#include "compiler/Driver/Pipeline.h"

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace hilt {

static void addCleanUp(OpPassManager &pm) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

/// Carries the arguments' static shapes through the kernel.
static void buildSpecialize(OpPassManager &pm) {
  pm.addPass(createLiftControlFlowToSCFPass());
  pm.addPass(createInlinerPass());
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createConvertElementwiseToLinalgPass());
  pm.addPass(createLowerGathersPass());
  pm.addPass(memref::createResolveShapedTypeResultDimsPass());
  pm.addPass(createLowerAffinePass());
  addCleanUp(pm);
}

static void buildBufferize(OpPassManager &pm) {
  // Inside a vector.mask, a write could not copy its destination.
  pm.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
  pm.addPass(createPrepareTensorsPass());
  addCleanUp(pm);
  bufferization::OneShotBufferizePassOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.bufferizeFunctionBoundaries = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  pm.addPass(bufferization::createOneShotBufferizePass(options));
  pm.addPass(memref::createExpandReallocPass());
  // CSE reveals the copies of a slice onto itself, which then fold.
  pm.addPass(createCSEPass());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createNormalizeBuffersPass());
}

/// What is left of a scratchpad beside the stack and the runtime's data.
static int64_t getBufferBytes(const Config &config) {
  return 1024 * config.getInteger("hw.spm_kib") -
         device::ReservedScratchpadBytes;
}

/// Moves linalg ops on memrefs, and applies in buffer form, into launches.
static void buildOffload(const Config &config, OpPassManager &pm) {
  auto get = [&](StringRef key) {
    return static_cast<unsigned>(config.getInteger(key));
  };
  const MeshShape mesh = config.getMesh();
  pm.addPass(halo::createStencilLinearizePass());
  pm.addPass(halo::createStencilDistributePass(
      {.columns = mesh.columns,
       .rows = mesh.rows,
       .vectorWidth = get("sw.vector_width")}));
  pm.addPass(
      halo::createConvertStencilToHaloPass({.chunks = get("sw.chunks")}));
  pm.addPass(halo::createConvertHaloToDevicePass(
      {.fifoElements = get("hw.fifo_depth") * get("sw.vector_width")}));

  const auto scratchpadBytes = static_cast<unsigned>(getBufferBytes(config));
  if (config.has("hw.crossbars"))
    pm.addPass(offload::createConvertContractionsToDevicePass(
        {.columns = mesh.columns,
         .rows = mesh.rows,
         .scratchpadBytes = scratchpadBytes,
         .crossbars = get("hw.crossbars"),
         .crossbarRows = get("hw.crossbar_rows"),
         .crossbarColumns = get("hw.crossbar_cols"),
         .adcCount = get("hw.adc_count"),
         .vectorWidth = get("sw.vector_width"),
         .linkBytes = get("hw.link_bytes"),
         .globalBytes = get("hw.global_bytes")}));
  pm.addPass(offload::createConvertCopiesToDevicePass(
      {.columns = mesh.columns,
       .rows = mesh.rows,
       .scratchpadBytes = scratchpadBytes}));
  addCleanUp(pm);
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
static void buildDevice(const Config &config, OpPassManager &pm) {
  const int64_t spmBytes = 1024 * config.getInteger("hw.spm_kib");
  // A temporary of f64 then takes 1/64 of the scratchpad at most.
  const int64_t temporaryElements =
      std::clamp<int64_t>(spmBytes / 512, 16, 1024);
  pm.addPass(device::createVectorizePass(
      {.width = static_cast<unsigned>(config.getInteger("sw.vector_width")),
       .temporaryElements = static_cast<unsigned>(temporaryElements)}));
  pm.addPass(device::createSplitCopiesPass());
  pm.addPass(
      device::createPlaceScratchpadPass({.bytes = getBufferBytes(config)}));
  pm.addPass(device::createOutlineLaunchesPass());
  pm.addPass(device::createLowerToRegistersPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createLoopInvariantCodeMotionPass());
  pm.addPass(createCSEPass());
  pm.addPass(device::createReuseRegistersPass());
  pm.addPass(device::createLowerToCorePass(
      {.columns = config.getMesh().columns, .rows = config.getMesh().rows}));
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
  pm.addPass(createExpandCoreOpsPass());
  pm.addPass(createLowerAssertionsPass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertCoreToLLVMPass());
}

void buildStage(Stage stage, const Config &config, OpPassManager &pm) {
  switch (stage) {
  case Stage::Specialize:
    return buildSpecialize(pm);
  case Stage::Stencil:
    return stencil::buildBufferizationPipeline(pm);
  case Stage::Bufferize:
    return buildBufferize(pm);
  case Stage::Offload:
    return buildOffload(config, pm);
  case Stage::Loops:
    return buildLoops(pm);
  case Stage::Device:
    return buildDevice(config, pm);
  case Stage::LLVMDialect:
    return buildLLVMDialect(pm);
  case Stage::LLVMIR:
  case Stage::Assembly:
    return;
  }
}

} // namespace hilt
