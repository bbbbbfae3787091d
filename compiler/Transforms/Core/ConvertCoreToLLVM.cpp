#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_CONVERTCORETOLLVMPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

LogicalResult convert(ModuleOp module) {
  MLIRContext *context = module.getContext();
  LowerToLLVMOptions options(context);
  options.dataLayout = llvm::DataLayout(CoreDataLayout);
  options.overrideIndexBitwidth(32);
  const LLVMTypeConverter converter(context, options);
  SymbolTableCollection symbols;

  RewritePatternSet patterns(context);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  vector::populateVectorTransferLoweringPatterns(patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(converter, patterns, &symbols);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  if (failed(applyPartialConversion(module, LLVMConversionTarget(*context),
                                    std::move(patterns))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  return success();
}

/// Blames a cast only if no op is left that could be its cause.
LogicalResult checkConverted(ModuleOp module) {
  Operation *culprit = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa_and_present<LLVM::LLVMDialect>(op->getDialect()))
      return WalkResult::advance();
    culprit = op;
    return isa<UnrealizedConversionCastOp>(op) ? WalkResult::advance()
                                               : WalkResult::interrupt();
  });
  if (!culprit)
    return success();
  return culprit->emitOpError("cannot be compiled for the control core");
}

struct ConvertCoreToLLVMPass final
    : impl::ConvertCoreToLLVMPassBase<ConvertCoreToLLVMPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(convert(module)) || failed(checkConverted(module)))
      return signalPassFailure();
    module->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                    StringAttr::get(&getContext(), CoreDataLayout));
  }
};

} // namespace
} // namespace hilt
