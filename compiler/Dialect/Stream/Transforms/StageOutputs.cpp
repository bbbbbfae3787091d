// stream-stage-outputs: forwards what a step gives to other stages in bulk.

#include "compiler/Dialect/Stream/Transforms/Buffers.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"

using namespace mlir;

namespace hilt::stream {

#define GEN_PASS_DEF_STAGEOUTPUTSPASS
#include "compiler/Dialect/Stream/Transforms/Passes.h.inc"

namespace {

std::optional<std::string> tryToStage(StageOp stage) {
  if (stage.givesMoreThanRows())
    return "it gives whole rows of padding";
  stage.setStaged(true);
  std::optional<std::string> obstacle = findObstacle(stage.getParentOp());
  stage.setStaged(!obstacle);
  return obstacle;
}

struct StageOutputsPass final : impl::StageOutputsPassBase<StageOutputsPass> {
  void runOnOperation() override {
    getOperation()->walk([](StageOp stage) {
      // The FIFO of a writer gathers bursts already.
      if (llvm::all_of(stage.getOutputFifos(),
                       [](FifoOp fifo) { return fifo.getWriter(); }))
        return;
      if (std::optional<std::string> obstacle = tryToStage(stage))
        emitRemark(stage.getLoc())
            << "'" << stage.getLabel() << "' is not staged: " << *obstacle;
    });
  }
};

} // namespace
} // namespace hilt::stream
