// convert-streams-to-device: runs each graph as a launch.

#include "compiler/Conversion/StreamToDevice/Passes.h"
#include "compiler/Conversion/StreamToDevice/StageProgram.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace hilt::stream {

#define GEN_PASS_DEF_CONVERTSTREAMSTODEVICEPASS
#include "compiler/Conversion/StreamToDevice/Passes.h.inc"

namespace {

llvm::StringMap<unsigned> readTags(ModuleOp module) {
  llvm::StringMap<unsigned> tags;
  for (auto [number, record] : llvm::enumerate(getRecords(module)))
    if (number < device::StreamOpenOp::MaxTag)
      tags[record.getName()] = number + 1;
  return tags;
}

LogicalResult lowerGraph(GraphOp graph, const llvm::StringMap<unsigned> &tags) {
  for (FifoOp fifo : graph.getOps<FifoOp>())
    if (!fifo.getDepth())
      return fifo.emitOpError("has no depth");
  if (const std::optional<std::string> obstacle = findObstacle(graph))
    return graph.emitOpError("cannot run: ") << *obstacle;
  FailureOr<Rates> rates = Rates::require(graph);
  if (failed(rates))
    return failure();
  const std::optional<Placement> placement =
      Placement::find(graph, static_cast<int64_t>(graph.getCopies()),
                      static_cast<int64_t>(graph.getHeight()));
  if (!placement)
    return graph.emitOpError("has more copies than the mesh has room for");

  LaunchBuilder builder(graph);
  const Replica replica(builder, graph, std::move(*rates), *placement);
  for (StageOp stage : graph.getOps<StageOp>()) {
    builder.setLoc(stage.getLoc());
    builder.when(replica.runs(stage), [&] {
      StageTile tile(builder, stage, replica, tags);
      buildStageProgram(tile);
    });
  }
  graph.erase();
  return success();
}

struct ConvertStreamsToDevicePass final
    : impl::ConvertStreamsToDevicePassBase<ConvertStreamsToDevicePass> {
  void runOnOperation() override {
    const llvm::StringMap<unsigned> tags = readTags(getOperation());
    getOperation().walk([&](GraphOp graph) {
      if (failed(lowerGraph(graph, tags)))
        signalPassFailure();
    });
  }
};

} // namespace
} // namespace hilt::stream
