#include "compiler/Driver/Kernel.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Driver/Guard.h"
#include "compiler/Driver/KernelParser.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Driver/SourceText.h"
#include "compiler/Support/Files.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace hilt {

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

/// A location that is written in the source may name another file, or none.
static llvm::Error nameFile(llvm::Error error, StringRef fileName) {
  const Failure failure = Failure::from(std::move(error));
  if (StringRef(failure.text).starts_with(fileName))
    return fail(failure.status, "{0}", failure.text);
  return fail(failure.status, "{0}: {1}", fileName, failure.text);
}

/// A program links with nothing but the runtime, whose names are reserved.
static LogicalResult checkSymbols(ModuleOp module, func::FuncOp entry) {
  for (auto symbol : module.getOps<SymbolOpInterface>())
    if (symbol != entry && symbol.getName().starts_with(SymbolPrefix))
      return emitError(symbol.getLoc(), "names that begin with '")
             << SymbolPrefix << "' are reserved";

  const SymbolTable symbols(module);
  if (auto uses = SymbolTable::getSymbolUses(&module.getBodyRegion()))
    for (const SymbolTable::SymbolUse &use : *uses)
      if (auto symbol = symbols.lookup<SymbolOpInterface>(
              use.getSymbolRef().getRootReference());
          symbol && (symbol.isDeclaration() ||
                     (isa<memref::GlobalOp>(symbol) &&
                      cast<memref::GlobalOp>(symbol).isExternal())))
        return emitError(use.getUser()->getLoc())
               << "@" << symbol.getName() << " is declared but not defined";
  return success();
}

/// A splat may have any size, in a file of a few bytes.
static LogicalResult checkConstants(ModuleOp module) {
  auto check = [](arith::ConstantOp constant) -> WalkResult {
    auto type = dyn_cast<RankedTensorType>(constant.getType());
    if (!type || type.getEncoding() ||
        getSaturatedProduct(type.getShape()) <= MaxGlobalBytes)
      return success();
    return emitError(constant.getLoc())
           << "a constant has type " << type << ": the limit is "
           << MaxGlobalBytes << " elements";
  };
  return failure(module.walk(check).wasInterrupted());
}

/// Records the sign of a type such as ui8, which is about to lose it.
static void markUnsignedTypes(func::FuncOp entry) {
  auto mark = UnitAttr::get(entry.getContext());
  for (auto [index, type] : llvm::enumerate(entry.getArgumentTypes()))
    if (getElementType(type).isUnsignedInteger())
      entry.setArgAttr(index, UnsignedAttrName, mark);
  for (auto [index, type] : llvm::enumerate(entry.getResultTypes()))
    if (getElementType(type).isUnsignedInteger())
      entry.setResultAttr(index, UnsignedAttrName, mark);
}

static void applyUnsignedMarks(func::FuncOp entry, Signature &signature) {
  for (auto [index, type] : llvm::enumerate(signature.arguments))
    if (entry.getArgAttr(index, UnsignedAttrName))
      type.element = toUnsigned(type.element);
  for (auto [index, type] : llvm::enumerate(signature.results))
    if (entry.getResultAttr(index, UnsignedAttrName))
      type.element = toUnsigned(type.element);
}

llvm::Expected<Kernel> Kernel::load(StringRef path, StringRef entry) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> file =
      readFile(path, MaxFileBytes);
  if (!file)
    return file.takeError();
  return parse((*file)->getBuffer(), path, entry);
}

llvm::Expected<Kernel> Kernel::parse(StringRef text, StringRef fileName,
                                     StringRef entry) {
  Kernel kernel;
  kernel.text = std::make_shared<std::string>(normalizeSource(text));
  kernel.fileName = fileName;
  if (llvm::Error error =
          checkSource(*kernel.text, fileName, MaxNesting, MaxFileBytes))
    return error;

  return runGuarded(fileName, [&]() -> llvm::Expected<Kernel> {
    const std::unique_ptr<MLIRContext> context = createContext();
    DiagnosticCollector diagnostics(*context);
    FailureOr<ParsedKernel> parsed =
        parseKernel(*context, *kernel.text, fileName, entry);
    if (failed(parsed))
      return nameFile(diagnostics.takeError(), fileName);
    auto &[module, function, chosenEntry] = *parsed;
    FailureOr<Signature> signature = getSignature(function);
    if (failed(signature) || failed(checkSymbols(*module, function)) ||
        failed(checkConstants(*module)))
      return nameFile(diagnostics.takeError(), fileName);

    markUnsignedTypes(function);
    applyUnsignedMarks(function, *signature);
    kernel.chosenEntry = chosenEntry;
    kernel.stencilProgram = stencil::containsStencilOps(*module);
    kernel.argumentTypes = std::move(signature->arguments);
    kernel.resultTypes = std::move(signature->results);
    kernel.sizeClasses = findSizeClasses(function);
    return std::move(kernel);
  });
}

//===----------------------------------------------------------------------===//
// Specialising
//===----------------------------------------------------------------------===//

/// Leaves one public function, which nothing calls, so that its signature can
/// change.
static func::FuncOp isolateEntry(ModuleOp module, func::FuncOp entry) {
  for (auto function : module.getOps<func::FuncOp>())
    function.setPrivate();
  if (!SymbolTable::symbolKnownUseEmpty(entry, module)) {
    entry = entry.clone();
    SymbolTable(module).insert(entry);
  }
  entry.setPublic();
  return entry;
}

static bool accepts(const TensorType &declared, const TensorType &given) {
  return declared.element == given.element &&
         llvm::equal(
             declared.shape, given.shape, [](int64_t expected, int64_t actual) {
               return actual >= 0 &&
                      (expected == TensorType::Dynamic || expected == actual);
             });
}

/// Gives `argument` the type `type`, and its users a cast to what they had.
template <typename CastOp>
static void retype(BlockArgument argument, Type type) {
  Type declared = argument.getType();
  if (type == declared)
    return;
  argument.setType(type);
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  auto cast = CastOp::create(builder, argument.getLoc(), declared, argument);
  argument.replaceAllUsesExcept(cast, cast);
}

/// Gives `argument` the encoding of `format` and a shape of whole blocks, and
/// its users the cast that --fold-reencodings resolves.
static void reencode(BlockArgument argument, const SparseFormat &format) {
  auto declared = cast<RankedTensorType>(argument.getType());
  SmallVector<int64_t> shape(declared.getRank(), 1);
  for (const SparseLevel &level : format.levels)
    shape[level.dimension] *= level.getSize(declared.getShape());
  argument.setType(RankedTensorType::get(
      shape, declared.getElementType(),
      withFormat(sparse_tensor::getSparseTensorEncoding(declared), format)));
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  auto cast = UnrealizedConversionCastOp::create(builder, argument.getLoc(),
                                                 declared, argument);
  cast->setAttr(ReencodedAttrName, builder.getUnitAttr());
  argument.replaceAllUsesExcept(cast.getResult(0), cast);
}

static LogicalResult specializeArgument(func::FuncOp entry,
                                        BlockArgument argument,
                                        const TensorType &declared,
                                        const TensorType &given) {
  auto emitError = [&] {
    return mlir::emitError(argument.getLoc())
           << "argument " << argument.getArgNumber() << " ";
  };
  if (!accepts(declared, given))
    return emitError() << "is " << toString(declared) << ", but its input is "
                       << toString(given);
  if (declared.format.has_value() != (given.format && given.occupancy))
    return emitError() << (declared.format
                               ? "is sparse, but its input is not packed"
                               : "is dense, but its input is sparse");

  if (auto tensor = dyn_cast<RankedTensorType>(argument.getType())) {
    retype<tensor::CastOp>(argument, tensor.clone(given.shape));
    if (given.format && given.format != declared.format)
      reencode(argument, *given.format);
  } else if (auto memref = dyn_cast<MemRefType>(argument.getType())) {
    auto rowMajor = MemRefType::get(given.shape, memref.getElementType(),
                                    AffineMap(), memref.getMemorySpace());
    if (!memref::CastOp::areCastCompatible(rowMajor, memref))
      return emitError() << "has type " << memref
                         << ", but inputs are contiguous and row-major";
    retype<memref::CastOp>(argument, rowMajor);
  } else if (auto field = dyn_cast<stencil::FieldType>(argument.getType());
             field && !field.getBounds()) {
    entry.setArgAttr(argument.getArgNumber(), ShapeAttrName,
                     DenseI64ArrayAttr::get(entry.getContext(), given.shape));
  }
  return success();
}

/// The host reads row-major elements. A copy made this early runs on the mesh.
static void copyStridedResults(func::FuncOp entry) {
  SmallVector<Type> types(entry.getResultTypes());
  for (auto [index, type] : llvm::enumerate(types)) {
    auto view = dyn_cast<MemRefType>(type);
    if (!view || hasRowMajorPlace(view))
      continue;
    type = MemRefType::get(view.getShape(), view.getElementType());
    for (auto exit : entry.getOps<func::ReturnOp>()) {
      OpBuilder builder(exit);
      exit.setOperand(index, createDenseCopy(builder, exit.getLoc(),
                                             exit.getOperand(index)));
    }
  }
  entry.setFunctionType(
      entry.getFunctionType().clone(entry.getArgumentTypes(), types));
}

llvm::Expected<OwningOpRef<ModuleOp>>
Kernel::specialize(MLIRContext &context, ArrayRef<TensorType> types) const {
  DiagnosticCollector diagnostics(context);
  context.loadDialect<linalg::LinalgDialect, memref::MemRefDialect,
                      tensor::TensorDialect>();
  FailureOr<ParsedKernel> parsed =
      parseKernel(context, *text, fileName, chosenEntry);
  if (failed(parsed))
    return diagnostics.takeError();
  OwningOpRef<ModuleOp> module = std::move(parsed->module);
  func::FuncOp entry = isolateEntry(*module, parsed->entry);
  if (types.size() != argumentTypes.size()) {
    emitError(entry.getLoc())
        << "the kernel has " << argumentTypes.size()
        << " arguments, but there are " << types.size() << " inputs";
    return diagnostics.takeError();
  }

  for (auto [argument, declared, given] :
       llvm::zip_equal(entry.getArguments(), argumentTypes, types))
    if (failed(specializeArgument(entry, argument, declared, given)))
      return diagnostics.takeError();
  entry.setFunctionType(FunctionType::get(
      &context, entry.front().getArgumentTypes(), entry.getResultTypes()));
  setSparseInputs(entry, types);
  copyStridedResults(entry);
  markUnsignedTypes(entry);

  PassManager pm(&context);
  pm.addPass(createNormalizeKernelPass());
  pm.addPass(createNormalizeTensorsPass());
  pm.addPass(createNormalizeVectorsPass());
  if (failed(pm.run(*module)))
    return diagnostics.takeError();
  return module;
}

} // namespace hilt
