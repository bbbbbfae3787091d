#include "compiler/Driver/Offload.h"

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/SparseToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StreamToDevice/Passes.h"
#include "compiler/Conversion/ToStream/Passes.h"
#include "compiler/Dialect/Halo/Transforms/Passes.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"

using namespace mlir;

namespace hilt {

/// The options that the two passes which lay out stencils have in common.
template <typename Options>
static Options getLayoutOptions(const PassParameters &params) {
  return {.columns = params.columns,
          .rows = params.rows,
          .vectorWidth = params.get("sw.vector_width"),
          .scratchpadBytes = params.scratchpadBytes,
          .linkBytes = params.get("hw.link_bytes"),
          .block = {params.get("sw.block_x"), params.get("sw.block_y"),
                    params.get("sw.block_z")},
          .fuse = params.fuses,
          .strictFp = params.strictFp};
}

/// Moves applies in buffer form into launches.
static void buildStencilOffload(const PassParameters &params,
                                OpPassManager &pm) {
  const unsigned chunks = params.get("sw.chunks");
  pm.addPass(halo::createStencilIsolateFarTapsPass());

  auto resident = getLayoutOptions<halo::StencilDistributePassOptions>(params);
  resident.chunks = chunks;
  resident.ring = params.config.getChoice("sw.border") == "ring";
  pm.addPass(halo::createStencilDistributePass(resident));
  pm.addPass(halo::createConvertStencilToHaloPass(
      {.chunks = chunks, .strictFp = params.strictFp}));
  pm.addPass(halo::createMaterializeStoresPass());
  pm.addPass(halo::createSkipBorderPass());
  pm.addPass(halo::createConvertHaloToDevicePass(
      {.fifoElements =
           params.get("hw.fifo_depth") * params.get("sw.vector_width")}));

  auto tiled = getLayoutOptions<halo::StencilTilePassOptions>(params);
  tiled.globalBytes = params.get("hw.global_bytes");
  tiled.doubleBuffer = params.config.getBoolean("sw.double_buffer");
  pm.addPass(halo::createStencilTilePass(tiled));
}

static offload::ConvertContractionsToDevicePassOptions
getCrossbarOptions(const PassParameters &params) {
  // A target that does not extend `pim` may leave these to the compiler.
  auto getWish = [&](StringRef key) {
    const bool isGiven =
        params.config.has(key) &&
        std::holds_alternative<int64_t>(params.config.getValue(key));
    return isGiven ? params.get(key) : 0;
  };
  return {.columns = params.columns,
          .rows = params.rows,
          .scratchpadBytes = params.scratchpadBytes,
          .crossbars = params.get("hw.crossbars"),
          .crossbarRows = params.get("hw.crossbar_rows"),
          .crossbarColumns = params.get("hw.crossbar_cols"),
          .adcCount = params.get("hw.adc_count"),
          .vectorWidth = params.get("sw.vector_width"),
          .linkBytes = params.get("hw.link_bytes"),
          .globalBytes = params.get("hw.global_bytes"),
          .tileRows = getWish("sw.tile_m"),
          .tileColumns = getWish("sw.tile_n"),
          .tileDepth = getWish("sw.tile_k"),
          .replication = getWish("sw.replication"),
          .depthSplit = getWish("sw.split_k"),
          .packGroups = getWish("sw.pack_groups"),
          .doubleBuffer = params.config.getBoolean("sw.double_buffer"),
          .fuse = params.fuses};
}

/// Moves the applies and linalg ops that can be stages into launches.
static void buildStreams(const PassParameters &params, OpPassManager &pm) {
  stream::ConvertToStreamsPassOptions machine{
      .columns = params.columns,
      .rows = params.rows,
      .scratchpadBytes = params.scratchpadBytes,
      .vectorWidth = params.get("sw.vector_width"),
      .fifoDepth = params.get("hw.fifo_depth"),
      .linkBytes = params.get("hw.link_bytes"),
      .globalBytes = params.get("hw.global_bytes"),
      .globalLatency = params.get("hw.global_latency"),
      .burstBytes = params.get("sw.burst_bytes"),
      .strictFp = params.strictFp};
  if (params.config.has("hw.crossbars")) {
    machine.crossbars = params.get("hw.crossbars");
    machine.crossbarRows = params.get("hw.crossbar_rows");
    machine.crossbarColumns = params.get("hw.crossbar_cols");
  }
  pm.addPass(stream::createConvertToStreamsPass(machine));
  pm.addPass(stream::createComposePass());
  pm.addPass(stream::createShareReadersPass());
  if (params.config.getBoolean("sw.stream_staging"))
    pm.addPass(stream::createStageOutputsPass());
  pm.addPass(stream::createSchedulePass(
      {.copies = params.get("sw.stream_copies"),
       .stepElements = params.get("sw.stream_step")}));

  stream::SizeFifosPassOptions depths{.depth = params.get("sw.stream_depth")};
  for (const auto &[name, depth] : params.config.getMembers("sw.stream_depth"))
    depths.depths.push_back(name + "=" + std::to_string(depth));
  pm.addPass(stream::createSizeFifosPass(depths));
  pm.addPass(stream::createConvertStreamsToDevicePass());
}

static sparse::ConvertSparseLoopsToDevicePassOptions
getSparseOptions(const PassParameters &params) {
  sparse::ConvertSparseLoopsToDevicePassOptions options{
      .columns = params.columns,
      .rows = params.rows,
      .scratchpadBytes = params.scratchpadBytes,
      .vectorWidth = params.get("sw.vector_width"),
      .linkBytes = params.get("hw.link_bytes"),
      .globalBytes = params.get("hw.global_bytes"),
      .chunkEntries = params.get("sw.chunk_entries"),
      .wholeRows = params.config.getChoice("sw.partition") == "rows",
      .doubleBuffer = params.config.getBoolean("sw.double_buffer"),
      .strictFp = params.strictFp};
  if (params.config.has("hw.crossbars")) {
    options.crossbars = params.get("hw.crossbars");
    options.crossbarRows = params.get("hw.crossbar_rows");
    options.crossbarColumns = params.get("hw.crossbar_cols");
    options.adcCount = params.get("hw.adc_count");
  }
  return options;
}

void buildOffload(const PassParameters &params, OpPassManager &pm) {
  // First, since it takes over some linalg ops, and leaves others.
  pm.addPass(
      sparse::createConvertSparseLoopsToDevicePass(getSparseOptions(params)));
  stencil::buildStraightLinePipeline(pm, params.maxOps);
  if (!params.strictFp)
    pm.addPass(halo::createStencilLinearizePass());
  if (params.config.getBoolean("sw.stream"))
    buildStreams(params, pm);
  buildStencilOffload(params, pm);

  if (params.config.has("hw.crossbars"))
    pm.addPass(offload::createConvertContractionsToDevicePass(
        getCrossbarOptions(params)));
  // Before the copies, since it takes over those that initialise its results.
  pm.addPass(offload::createConvertLinalgToDevicePass(
      {.columns = params.columns,
       .rows = params.rows,
       .scratchpadBytes = params.scratchpadBytes,
       .vectorWidth = params.get("sw.vector_width"),
       .linkBytes = params.get("hw.link_bytes"),
       .globalBytes = params.get("hw.global_bytes"),
       .tilePoints = params.get("sw.tile_points"),
       .doubleBuffer = params.config.getBoolean("sw.double_buffer"),
       .strictFp = params.strictFp}));
  pm.addPass(offload::createConvertCopiesToDevicePass(
      {.columns = params.columns,
       .rows = params.rows,
       .scratchpadBytes = params.scratchpadBytes}));
}

} // namespace hilt
