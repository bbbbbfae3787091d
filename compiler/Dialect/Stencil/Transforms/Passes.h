// The stencil dialect's passes and pipelines.
#pragma once

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

#include <optional>

namespace hilt::stencil {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

/// Takes a module from any stencil program to the buffer form. What is not
/// accelerated from there is left to createConvertStencilToLoopsPass(). With
/// `inlining`, intermediates are recomputed where they can be.
void buildBufferizationPipeline(
    mlir::OpPassManager &pm,
    std::optional<StencilInlinePassOptions> inlining = std::nullopt);

/// Turns the blocks of applies in buffer form into straight-line code on static
/// accesses, as far as the program then has at most `maxOps` operations.
void buildStraightLinePipeline(mlir::OpPassManager &pm, unsigned maxOps);

} // namespace hilt::stencil
