#include "harness/reference/HostLowering.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"
#include "harness/reference/NaiveBufferization.h"
#include "harness/reference/NaiveStencilLowering.h"
#include "harness/reference/RunPasses.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace hilt::reference {

/// The JIT would look such a function up in hilt's own process.
static LogicalResult checkNoExternalCalls(ModuleOp module) {
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function.isExternal() && !function.symbolKnownUseEmpty(module))
      return emitError(function.getLoc())
             << "@" << function.getName() << " is called, but has no body";
  return success();
}

static void buildDroppingOfHints(PassManager &pm) {
  // The host has one memory, and its address spaces mean other things.
  pm.addPass(createDropMemorySpacesPass());
  // Even the plainest route folds and expands by these flags.
  pm.addPass(createDropFastMathPass());
}

static LogicalResult lowerStencils(ModuleOp module) {
  if (!module.getContext()->getLoadedDialect<stencil::StencilDialect>())
    return success();
  if (failed(runPasses(module, [](PassManager &pm) {
        pm.addPass(stencil::createStencilInferShapesPass());
      })))
    return failure();
  return lowerStencilsNaively(module);
}

//===----------------------------------------------------------------------===//
// The main function
//===----------------------------------------------------------------------===//

/// A new buffer of identity layout that holds a scalar or a memref.
static Value createDenseCopy(ImplicitLocOpBuilder &b, Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  if (!type) {
    Value cell =
        memref::AllocOp::create(b, MemRefType::get({}, value.getType()));
    memref::StoreOp::create(b, value, cell);
    return cell;
  }
  Value copy = memref::AllocOp::create(
      b, memref::getMixedSizes(b, b.getLoc(), value), type.getElementType());
  memref::CopyOp::create(b, value, copy);
  return copy;
}

static void createMainFunction(ModuleOp module, func::FuncOp entry) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(entry.getLoc(), module.getBody());
  auto types = llvm::map_to_vector(entry.getArgumentTypes(), [](Type type) {
    return isa<MemRefType>(type) ? type : MemRefType::get({}, type);
  });
  types.push_back(MemRefType::get({ShapedType::kDynamic}, b.getIndexType()));
  auto main =
      func::FuncOp::create(b, MainFunction, b.getFunctionType(types, {}));
  b.setInsertionPointToStart(main.addEntryBlock());

  SmallVector<Value> arguments;
  for (auto [type, memory] :
       llvm::zip(entry.getArgumentTypes(), main.getArguments()))
    arguments.push_back(isa<MemRefType>(type)
                            ? Value(memory)
                            : memref::LoadOp::create(b, memory));
  SmallVector<Value> words;
  for (Value result : func::CallOp::create(b, entry, arguments).getResults()) {
    Value copy = createDenseCopy(b, result);
    for (int64_t axis : llvm::seq(cast<MemRefType>(copy.getType()).getRank()))
      words.push_back(memref::DimOp::create(b, copy, axis));
    words.push_back(memref::ExtractAlignedPointerAsIndexOp::create(b, copy));
  }
  for (auto [i, word] : llvm::enumerate(words))
    memref::StoreOp::create(b, word, main.getArguments().back(),
                            Value(arith::ConstantIndexOp::create(b, i)));
  func::ReturnOp::create(b);
}

//===----------------------------------------------------------------------===//
// Loops, and the LLVM dialect
//===----------------------------------------------------------------------===//

/// Upstream lowers these two to calls into its runner library.
static void removeLibraryCalls(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](vector::PrintOp op) { rewriter.eraseOp(op); });
  module.walk([&](memref::CopyOp op) {
    auto isDense = [](Type type) {
      auto memref = dyn_cast<MemRefType>(type);
      return memref && memref.getLayout().isIdentity();
    };
    if (llvm::all_of(op->getOperandTypes(), isDense))
      return;
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<linalg::CopyOp>(op, op.getSource(),
                                                op.getTarget());
  });
}

/// Upstream has no pass for this.
static void expandScans(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorScanLoweringPatterns(patterns);
  walkAndApplyPatterns(module, std::move(patterns));
}

/// Leaves every memory access and division where it can be checked.
static void buildExpansions(PassManager &pm) {
  pm.addPass(memref::createExpandReallocPass());
  pm.addPass(createSeparateRankReductionsPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  pm.addPass(affine::createAffineExpandIndexOpsPass());
  pm.addPass(createLowerAffinePass());
}

static void buildLoweringToLoops(PassManager &pm) {
  pm.addPass(createConvertLinalgToLoopsPass());
  pm.addPass(vector::createLowerVectorMultiReductionPass());
  pm.addPass(vector::createLowerVectorMaskPass());
  // Without unrolling, it would grow the stack on each trip of a loop.
  pm.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
}

static void buildLoweringToLLVM(PassManager &pm) {
  pm.addPass(createConvertComplexToStandardPass());
  pm.addPass(math::createMathExpandOpsPass({.opMnemonics = {"clampf"}}));
  pm.addPass(createLowerFloatClassesPass());
  pm.addPass(createConvertMathToFuncs());
  pm.addPass(createConvertMathToLLVMPass({.approximateLog1p = false}));
  pm.addPass(createConvertMathToLibmPass());
  pm.addPass(createConvertVectorToLLVMPass());
  pm.addPass(memref::createExpandOpsPass());
  pm.addPass(createLowerDynamicReshapesPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(affine::createAffineExpandIndexOpsPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
}

static LogicalResult checkIsLowered(ModuleOp module) {
  // A cast that is left stands next to the operation to blame.
  Operation *culprit = nullptr;
  module.getBody()->walk([&](Operation *op) {
    if (!isa<LLVM::LLVMDialect>(op->getDialect()) &&
        (!culprit || isa<UnrealizedConversionCastOp>(culprit)))
      culprit = op;
  });
  if (culprit)
    return culprit->emitOpError("has no lowering to loops");
  return success();
}

FailureOr<std::vector<Site>> lowerForHost(ModuleOp module) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, linalg::LinalgDialect,
                    memref::MemRefDialect>();
  func::FuncOp entry = getEntryFunction(module);
  if (!entry || failed(checkNoExternalCalls(module)) ||
      failed(runPasses(module, buildDroppingOfHints)) ||
      failed(lowerStencils(module)) || failed(bufferizeNaively(module)) ||
      failed(runPasses(module, buildExpansions)))
    return failure();
  insertAssertions(module);
  createMainFunction(module, entry);
  // The kernel's name might be that of a library function.
  if (failed(SymbolTable(module).rename(entry, "hilt.entry")))
    return entry.emitOpError("cannot be renamed");
  removeLibraryCalls(module);
  expandScans(module);
  if (failed(runPasses(module, buildLoweringToLoops)))
    return failure();
  std::vector<Site> sites = insertRuntimeCalls(module);
  if (failed(runPasses(module, buildLoweringToLLVM)) ||
      failed(checkIsLowered(module)))
    return failure();
  return sites;
}

} // namespace hilt::reference
