#include "harness/reference/NaiveBufferization.h"

#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/SparseTypes.h"
#include "harness/reference/RunPasses.h"
#include "harness/reference/SparseLowering.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace hilt::reference {

static bool containsOp(ModuleOp module, function_ref<bool(Operation *)> test) {
  return module
      .walk([&](Operation *op) {
        return test(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Expands the linalg operations that are no loop nests. One that cannot be
/// expanded is reported by a later pass.
static void decomposeAggregates(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      (void)linalg::lowerPack(rewriter, pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      (void)linalg::lowerUnPack(rewriter, unpack);
    } else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
               softmax && softmax.hasPureTensorSemantics()) {
      if (auto values = softmax.decomposeOperation(rewriter); succeeded(values))
        rewriter.replaceOp(op, *values);
    }
  });
}

/// Upstream takes the buffer of a slice for a row-major one wherever the sizes
/// of that are open, so functions and blocks get copies of such tensors.
static void copyOpenOperands(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!isa<BranchOpInterface, func::CallOp, func::ReturnOp>(op))
      return;
    OpBuilder builder(op);
    for (OpOperand &operand : op->getOpOperands())
      if (auto type = dyn_cast<RankedTensorType>(operand.get().getType());
          type && !type.hasStaticShape() && !type.getEncoding())
        operand.set(bufferization::AllocTensorOp::create(
            builder, op->getLoc(), type, ValueRange(), /*copy=*/operand.get()));
  });
}

/// Passes tensors to functions and blocks as their buffers, which no one
/// writes. Upstream's treatment of calls needs the analysis that is left out.
static LogicalResult bufferizeSignatures(ModuleOp module) {
  TypeConverter converter;
  converter.addConversion([](Type type) -> Type {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor ? MemRefType::get(tensor.getShape(), tensor.getElementType())
                  : type;
  });
  converter.addSourceMaterialization(
      [](OpBuilder &b, Type type, ValueRange values, Location loc) -> Value {
        return bufferization::ToTensorOp::create(b, loc, type, values[0]);
      });
  converter.addTargetMaterialization(
      [](OpBuilder &b, Type type, ValueRange values, Location loc) -> Value {
        return bufferization::ToBufferOp::create(b, loc, type, values[0],
                                                 /*read_only=*/true);
      });

  ConversionTarget target(*module.getContext());
  target.addLegalDialect<bufferization::BufferizationDialect>();
  target.addDynamicallyLegalDialect<cf::ControlFlowDialect, func::FuncDialect>(
      [&](Operation *op) {
        auto function = dyn_cast<func::FuncOp>(op);
        return function ? converter.isSignatureLegal(function.getFunctionType())
                        : converter.isLegal(op);
      });
  RewritePatternSet patterns(module.getContext());
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  cf::populateCFStructuralTypeConversions(converter, patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}

/// A pad or a concatenation copies an empty operand to a view that may start at
/// the very end of its buffer, which upstream's verifier refuses.
static void eraseEmptyCopies(ModuleOp module) {
  module.walk([](memref::CopyOp copy) {
    auto view = copy.getTarget().getDefiningOp<memref::SubViewOp>();
    if (!view || !llvm::is_contained(view.getStaticSizes(), 0))
      return;
    copy.erase();
    if (view->use_empty())
      view.erase();
  });
}

/// Whether a buffer may be allocated any number of times.
static bool allocatesRepeatedly(Operation *op) {
  if (!isa<memref::AllocOp>(op))
    return false;
  auto function = op->getParentOfType<func::FuncOp>();
  return op->getParentOfType<LoopLikeOpInterface>() || function.isPrivate() ||
         !function.getBody().hasOneBlock();
}

/// Leaves the ops on tensors that upstream can bufferize.
static void buildPreparation(PassManager &pm) {
  // Affine loops cannot carry tensors through bufferization.
  pm.addPass(createLowerAffinePass());
  // A masked write has no room for the copy that it needs.
  pm.addPass(vector::createLowerVectorMaskPass());
  pm.addPass(createConvertElementwiseToLinalgPass());
  pm.addPass(createLowerGathersPass());
}

LogicalResult bufferizeNaively(ModuleOp module) {
  module.getContext()->loadDialect<bufferization::BufferizationDialect>();
  auto usesTensors = [](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    return llvm::any_of(op->getResultTypes(),
                        llvm::IsaPred<mlir::TensorType>) ||
           (function && llvm::any_of(function.getArgumentTypes(),
                                     llvm::IsaPred<mlir::TensorType>));
  };
  if (!containsOp(module, usesTensors))
    return success();

  decomposeAggregates(module);
  copyOpenOperands(module);
  if (hasSparseTensors(module))
    return failure(failed(runPasses(module, buildPreparation)) ||
                   failed(sparsifyAndBufferize(module)));
  if (failed(bufferizeSignatures(module)) ||
      failed(runPasses(module, [](PassManager &pm) {
        // The result is not valid before eraseEmptyCopies().
        pm.enableVerifier(false);
        buildPreparation(pm);
        pm.addPass(bufferization::createEmptyTensorToAllocTensorPass());
        bufferization::OneShotBufferizePassOptions options;
        options.copyBeforeWrite = true;
        options.allowReturnAllocsFromLoops = true;
        pm.addPass(bufferization::createOneShotBufferizePass(options));
      })))
    return failure();
  eraseEmptyCopies(module);
  if (failed(verify(module)))
    return failure();

  // Other buffers go when the run ends.
  if (!containsOp(module, allocatesRepeatedly))
    return success();
  module.walk([](memref::DeallocOp op) { op.erase(); });
  return runPasses(module, [](PassManager &pm) {
    pm.addPass(createLiftControlFlowToSCFPass());
    bufferization::buildBufferDeallocationPipeline(pm, {});
  });
}

} // namespace hilt::reference
