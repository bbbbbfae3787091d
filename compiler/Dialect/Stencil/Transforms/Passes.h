// The stencil dialect's passes and pipelines.
#pragma once

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace hilt::stencil {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

/// Takes a module from any stencil program to the buffer form. What is not
/// accelerated from there is left to createConvertStencilToLoopsPass().
void buildBufferizationPipeline(mlir::OpPassManager &pm);

} // namespace hilt::stencil
