#include "compiler/Driver/Pipeline.h"

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/SparseToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StreamToDevice/Passes.h"
#include "compiler/Conversion/ToStream/Passes.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Halo/Transforms/Passes.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"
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
static void buildSpecialize(const Config &config, OpPassManager &pm) {
  if (config.getBoolean("sw.strict_fp"))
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
  // Upstream cannot lower a select of specifiers.
  pm.addPass(createCanonicalizerPass(
      GreedyRewriteConfig().setUseTopDownTraversal(),
      {"(anonymous namespace)::ConvertTrivialIfToSelect"}));
  pm.addPass(createStorageSpecifierToLLVMPass());
  pm.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createLowerAffinePass());
  addCleanUp(pm);
  pm.addPass(createExpandGrowthPass());
}

/// How many elementwise ops the passes that add some may grow a program to. One
/// takes 20 to 50 bytes of code, so 60 leave room for everything else.
static unsigned getMaxOps(const Config &config) {
  return static_cast<unsigned>(1024 * config.getInteger("hw.imem_kib") / 60);
}

static void buildStencil(const Config &config, OpPassManager &pm) {
  std::optional<stencil::StencilInlinePassOptions> inlining;
  // Half is kept for the passes without which an apply stays on the core.
  if (config.getChoice("sw.fusion") == "recompute")
    inlining = {.maxOps = getMaxOps(config) / 2};
  stencil::buildBufferizationPipeline(pm, inlining);
}

static void buildBufferize(const Config &config, OpPassManager &pm) {
  pm.addPass(createExpandZeroPointsPass(
      {.strictFp = config.getBoolean("sw.strict_fp")}));
  pm.addPass(createFoldConstantsPass());
  if (config.getChoice("sw.fusion") != "off")
    pm.addPass(createFuseElementwisePass());
  pm.addPass(createPrepareTensorsPass());
  addCleanUp(pm);
  PlanDestinationsPassOptions destinations;
  // A stage can take over the fill of a whole pad, but not those of its sides.
  if (config.getBoolean("sw.stream"))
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

/// What is left of a scratchpad beside the stack and the runtime's data.
static int64_t getBufferBytes(const Config &config) {
  return 1024 * config.getInteger("hw.spm_kib") -
         device::ReservedScratchpadBytes;
}

/// Every parameter's range lies within that of a pass option.
static unsigned getOption(const Config &config, StringRef key) {
  return static_cast<unsigned>(config.getInteger(key));
}

/// The options that the two passes which lay out stencils have in common.
template <typename Options>
static Options getLayoutOptions(const Config &config) {
  return {.columns = config.getMesh().columns,
          .rows = config.getMesh().rows,
          .vectorWidth = getOption(config, "sw.vector_width"),
          .scratchpadBytes = static_cast<unsigned>(getBufferBytes(config)),
          .linkBytes = getOption(config, "hw.link_bytes"),
          .block = {getOption(config, "sw.block_x"),
                    getOption(config, "sw.block_y"),
                    getOption(config, "sw.block_z")},
          .fuse = config.getChoice("sw.fusion") != "off",
          .strictFp = config.getBoolean("sw.strict_fp")};
}

/// Moves applies in buffer form into launches.
static void buildStencilOffload(const Config &config, OpPassManager &pm) {
  const bool strictFp = config.getBoolean("sw.strict_fp");
  const unsigned chunks = getOption(config, "sw.chunks");
  pm.addPass(halo::createStencilIsolateFarTapsPass());

  auto resident = getLayoutOptions<halo::StencilDistributePassOptions>(config);
  resident.chunks = chunks;
  resident.ring = config.getChoice("sw.border") == "ring";
  pm.addPass(halo::createStencilDistributePass(resident));
  pm.addPass(halo::createConvertStencilToHaloPass(
      {.chunks = chunks, .strictFp = strictFp}));
  pm.addPass(halo::createMaterializeStoresPass());
  pm.addPass(halo::createSkipBorderPass());
  pm.addPass(halo::createConvertHaloToDevicePass(
      {.fifoElements = getOption(config, "hw.fifo_depth") *
                       getOption(config, "sw.vector_width")}));

  auto tiled = getLayoutOptions<halo::StencilTilePassOptions>(config);
  tiled.globalBytes = getOption(config, "hw.global_bytes");
  tiled.doubleBuffer = config.getBoolean("sw.double_buffer");
  pm.addPass(halo::createStencilTilePass(tiled));
}

static offload::ConvertContractionsToDevicePassOptions
getCrossbarOptions(const Config &config) {
  auto get = [&](StringRef key) { return getOption(config, key); };
  // A target that does not extend `pim` may leave these to the compiler.
  auto getWish = [&](StringRef key) {
    const bool isGiven = config.has(key) &&
                         std::holds_alternative<int64_t>(config.getValue(key));
    return isGiven ? get(key) : 0;
  };
  return {.columns = config.getMesh().columns,
          .rows = config.getMesh().rows,
          .scratchpadBytes = static_cast<unsigned>(getBufferBytes(config)),
          .crossbars = get("hw.crossbars"),
          .crossbarRows = get("hw.crossbar_rows"),
          .crossbarColumns = get("hw.crossbar_cols"),
          .adcCount = get("hw.adc_count"),
          .vectorWidth = get("sw.vector_width"),
          .linkBytes = get("hw.link_bytes"),
          .globalBytes = get("hw.global_bytes"),
          .tileRows = getWish("sw.tile_m"),
          .tileColumns = getWish("sw.tile_n"),
          .tileDepth = getWish("sw.tile_k"),
          .replication = getWish("sw.replication"),
          .depthSplit = getWish("sw.split_k"),
          .packGroups = getWish("sw.pack_groups"),
          .doubleBuffer = config.getBoolean("sw.double_buffer"),
          .fuse = config.getChoice("sw.fusion") != "off"};
}

/// Moves the applies and linalg ops that can be stages into launches.
static void buildStreams(const Config &config, OpPassManager &pm) {
  auto get = [&](StringRef key) { return getOption(config, key); };
  stream::ConvertToStreamsPassOptions machine{
      .columns = config.getMesh().columns,
      .rows = config.getMesh().rows,
      .scratchpadBytes = static_cast<unsigned>(getBufferBytes(config)),
      .vectorWidth = get("sw.vector_width"),
      .fifoDepth = get("hw.fifo_depth"),
      .linkBytes = get("hw.link_bytes"),
      .globalBytes = get("hw.global_bytes"),
      .globalLatency = get("hw.global_latency"),
      .burstBytes = get("sw.burst_bytes"),
      .strictFp = config.getBoolean("sw.strict_fp")};
  if (config.has("hw.crossbars")) {
    machine.crossbars = get("hw.crossbars");
    machine.crossbarRows = get("hw.crossbar_rows");
    machine.crossbarColumns = get("hw.crossbar_cols");
  }
  pm.addPass(stream::createConvertToStreamsPass(machine));
  pm.addPass(stream::createComposePass());
  pm.addPass(stream::createShareReadersPass());
  if (config.getBoolean("sw.stream_staging"))
    pm.addPass(stream::createStageOutputsPass());
  pm.addPass(
      stream::createSchedulePass({.copies = get("sw.stream_copies"),
                                  .stepElements = get("sw.stream_step")}));

  stream::SizeFifosPassOptions depths{.depth = get("sw.stream_depth")};
  for (const auto &[name, depth] : config.getMembers("sw.stream_depth"))
    depths.depths.push_back(name + "=" + std::to_string(depth));
  pm.addPass(stream::createSizeFifosPass(depths));
  pm.addPass(stream::createConvertStreamsToDevicePass());
}

static sparse::ConvertSparseLoopsToDevicePassOptions
getSparseOptions(const Config &config) {
  auto get = [&](StringRef key) { return getOption(config, key); };
  sparse::ConvertSparseLoopsToDevicePassOptions options{
      .columns = config.getMesh().columns,
      .rows = config.getMesh().rows,
      .scratchpadBytes = static_cast<unsigned>(getBufferBytes(config)),
      .vectorWidth = get("sw.vector_width"),
      .linkBytes = get("hw.link_bytes"),
      .globalBytes = get("hw.global_bytes"),
      .chunkEntries = get("sw.chunk_entries"),
      .wholeRows = config.getChoice("sw.partition") == "rows",
      .doubleBuffer = config.getBoolean("sw.double_buffer"),
      .strictFp = config.getBoolean("sw.strict_fp")};
  if (config.has("hw.crossbars")) {
    options.crossbars = get("hw.crossbars");
    options.crossbarRows = get("hw.crossbar_rows");
    options.crossbarColumns = get("hw.crossbar_cols");
    options.adcCount = get("hw.adc_count");
  }
  return options;
}

/// Moves sparse loops, applies, and linalg ops on memrefs into launches.
static void buildOffload(const Config &config, OpPassManager &pm) {
  // First, since it takes over some linalg ops, and leaves others.
  pm.addPass(
      sparse::createConvertSparseLoopsToDevicePass(getSparseOptions(config)));
  stencil::buildStraightLinePipeline(pm, getMaxOps(config));
  if (!config.getBoolean("sw.strict_fp"))
    pm.addPass(halo::createStencilLinearizePass());
  if (config.getBoolean("sw.stream"))
    buildStreams(config, pm);
  buildStencilOffload(config, pm);

  auto get = [&](StringRef key) { return getOption(config, key); };

  const MeshShape mesh = config.getMesh();
  const auto scratchpadBytes = static_cast<unsigned>(getBufferBytes(config));
  if (config.has("hw.crossbars"))
    pm.addPass(offload::createConvertContractionsToDevicePass(
        getCrossbarOptions(config)));
  // Before the copies, since it takes over those that initialise its results.
  pm.addPass(offload::createConvertLinalgToDevicePass(
      {.columns = mesh.columns,
       .rows = mesh.rows,
       .scratchpadBytes = scratchpadBytes,
       .vectorWidth = get("sw.vector_width"),
       .linkBytes = get("hw.link_bytes"),
       .globalBytes = get("hw.global_bytes"),
       .tilePoints = get("sw.tile_points"),
       .doubleBuffer = config.getBoolean("sw.double_buffer"),
       .strictFp = config.getBoolean("sw.strict_fp")}));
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
  pm.addPass(device::createLowerPipelinesPass());
  pm.addPass(device::createSimplifyFloatsPass(
      {.strictFp = config.getBoolean("sw.strict_fp")}));
  // An op on the core takes less code than its expansion.
  pm.addPass(device::createExpandOpsPass({.maxOps = getMaxOps(config)}));
  // Such as a sine and a cosine, which reduce their argument alike.
  pm.addPass(createCSEPass());
  // Temporaries leave some more room for the constants of the core's math.
  const int64_t bufferBytes = getBufferBytes(config);
  pm.addPass(device::createVectorizePass(
      {.width = getOption(config, "sw.vector_width"),
       .temporaryElements = 4096,
       .scratchpadBytes = bufferBytes - bufferBytes / 64,
       .strictFp = config.getBoolean("sw.strict_fp")}));
  pm.addPass(device::createSplitCopiesPass());
  pm.addPass(device::createPlaceScratchpadPass({.bytes = bufferBytes}));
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
  pm.addPass(createLowerFloatClassesPass());
  pm.addPass(createExpandCoreOpsPass());
  pm.addPass(createLowerAssertionsPass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertCoreToLLVMPass());
}

void buildStage(Stage stage, const Config &config, OpPassManager &pm) {
  switch (stage) {
  case Stage::Specialize:
    return buildSpecialize(config, pm);
  case Stage::Sparsify:
    return buildSparsify(pm);
  case Stage::Stencil:
    return buildStencil(config, pm);
  case Stage::Bufferize:
    return buildBufferize(config, pm);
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
