#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace hilt::stencil {

void buildBufferizationPipeline(
    OpPassManager &pm, std::optional<StencilInlinePassOptions> inlining) {
  pm.addPass(createStencilInferShapesPass());
  pm.addPass(createStencilNormalizePass());
  if (inlining)
    pm.addPass(createStencilInlinePass(*inlining));
  pm.addPass(createStencilBufferizePass());
}

void buildStraightLinePipeline(OpPassManager &pm, unsigned maxOps) {
  pm.addPass(createStencilSplitTilesPass({.maxOps = maxOps}));
  pm.addPass(createStencilExpandDynAccessPass({.maxOps = maxOps}));
  pm.addPass(createStencilPredicatePass({.maxOps = maxOps}));
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

} // namespace hilt::stencil
