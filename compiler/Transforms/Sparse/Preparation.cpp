#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

namespace hilt {

void buildSparsifierPreparation(mlir::OpPassManager &pm) {
  pm.addPass(createNormalizeSparseOpsPass());
  pm.addPass(createCheckSparseSizesPass());
  pm.addPass(createDensifyUnknownOpsPass());
  pm.addPass(mlir::createPreSparsificationRewritePass());
  // Again, for the bodies that it has folded and the ops that it has fused.
  pm.addPass(createDensifyUnknownOpsPass());
  pm.addPass(createNormalizeSparseLinalgPass());
  pm.addPass(createScheduleSparseLoopsPass());
}

} // namespace hilt
