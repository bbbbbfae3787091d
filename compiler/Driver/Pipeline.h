// Which passes make up each stage.
#pragma once

#include "compiler/Driver/Stage.h"
#include "compiler/Target/Config.h"

#include "mlir/Pass/PassManager.h"

namespace hilt {

/// Adds the passes of `stage` to a pass manager on modules. The stages after
/// Stage::LLVMDialect have none: they are LLVM's.
void buildStage(Stage stage, const Config &config, mlir::OpPassManager &pm);

} // namespace hilt
