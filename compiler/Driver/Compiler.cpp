#include "compiler/Driver/Compiler.h"

#include "compiler/Analysis/Bound.h"
#include "compiler/Analysis/Writes.h"
#include "compiler/CodeGen/Linker.h"
#include "compiler/CodeGen/SharedCode.h"
#include "compiler/Dialect/Stream/IR/Stream.h"
#include "compiler/Driver/Guard.h"
#include "compiler/Driver/Pipeline.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Support/Packing.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/IR/LLVMContext.h"

using namespace mlir;

namespace hilt {
namespace {

/// What a program can have besides its code.
enum class Extra { None, Places, Outline };

/// The state of one kernel on its way through the stages.
class Compilation {
public:
  Compilation(const Kernel &kernel, ArrayRef<TensorType> argumentTypes,
              Config config)
      : kernel(kernel), argumentTypes(argumentTypes),
        config(std::move(config)) {}

  llvm::Expected<Listing> getListing(Stage last);
  llvm::Expected<Program> getProgram(Extra wanted);
  llvm::Expected<std::vector<Work>> getWork();

private:
  llvm::Error runUntil(Stage last);
  llvm::Error runPasses(Stage stage);
  llvm::Error translate();
  llvm::Error measureDenseForms();
  llvm::Error describeKernel();
  void findWrittenArguments();
  llvm::Error addLineTables();
  std::vector<std::string> takeRemarks();
  /// Errors from below MLIR know no place in the source.
  llvm::Error addFileName(llvm::Error error) const;

  const Kernel &kernel;
  ArrayRef<TensorType> argumentTypes;
  Config config;
  std::vector<std::string> remarks;
  Extra extra = Extra::None;
  std::vector<Work> work;

  std::unique_ptr<MLIRContext> context = createContext();
  DiagnosticCollector diagnostics{*context};
  OwningOpRef<ModuleOp> module;
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> llvmModule;
  Program program;
};

} // namespace

static std::vector<Binding> getBindings(ArrayRef<TensorType> types,
                                        TypeRange declared) {
  std::vector<Binding> bindings;
  for (auto [type, mlirType] : llvm::zip_equal(types, declared)) {
    Binding &binding = bindings.emplace_back(
        Binding{type, getElementType(mlirType).isIndex()});
    if (!type.format)
      continue;
    const auto fields = type.format->getFields();
    for (auto [number, array] : llvm::enumerate(getFieldTypes(type))) {
      const SparseField::Kind kind = number < fields.size()
                                         ? fields[number].kind
                                         : SparseField::Kind::Positions;
      binding.fields.push_back(
          {array, kind == SparseField::Kind::Values
                      ? binding.isIndex
                      : array.element == ElementType::I64});
    }
  }
  return bindings;
}

/// The bound comes from copies that no parameter has touched. Fusion shows
/// where ops cancel, as two negations do.
llvm::Error Compilation::measureDenseForms() {
  for (const bool fuses : {false, true}) {
    OwningOpRef<ModuleOp> copy = module->clone();
    PassManager pm(context.get());
    if (fuses)
      pm.addPass(createFuseElementwisePass());
    pm.addPass(createPrepareTensorsPass());
    if (fuses)
      pm.addPass(createCanonicalizerPass());
    if (failed(pm.run(*copy)))
      return diagnostics.takeError();
    work.push_back(measureWork(getEntryFunction(*copy)));
  }
  return llvm::Error::success();
}

llvm::Error Compilation::describeKernel() {
  func::FuncOp entry = getEntryFunction(*module);
  program.arguments = getBindings(argumentTypes, entry.getArgumentTypes());
  program.results =
      getBindings(kernel.getResultTypes(), entry.getResultTypes());

  if (hasSparseTensors(*module))
    work.push_back(measureWork(entry));
  else if (llvm::Error error = measureDenseForms())
    return error;
  program.boundCycles = getBoundCycles(work, config);
  return llvm::Error::success();
}

void Compilation::findWrittenArguments() {
  for (auto [array, argument] :
       llvm::zip_equal(getArrays(program.arguments),
                       getEntryFunction(*module).getArguments()))
    array->isWritten = mayBeWritten(argument);
}

/// A place need not be a line, as the node of an ONNX model is none. So the
/// line tables hold the places' numbers.
llvm::Error Compilation::addLineTables() {
  llvm::StringMap<unsigned> numbers;
  module->walk([&](Operation *op) {
    const std::string text = formatAt(op->getLoc(), "");
    const StringRef place = StringRef(text).rtrim(": ");
    unsigned &number = numbers[place];
    if (number == 0 && !place.empty()) {
      program.places.push_back(place.str());
      number = program.places.size();
    }
    op->setLoc(FileLineColLoc::get(context.get(), "places", number, 0));
  });
  PassManager pm(context.get());
  pm.addPass(LLVM::createDIScopeForLLVMFuncOpPass());
  return failed(pm.run(*module)) ? diagnostics.takeError()
                                 : llvm::Error::success();
}

llvm::Error Compilation::runPasses(Stage stage) {
  PassManager pm(context.get(), ModuleOp::getOperationName(),
                 PassManager::Nesting::Implicit);
  buildStage(stage, config, pm);
  // Early on, any pass may reveal a fault of the kernel, such as shapes that do
  // not agree. Later the IR is large, and one check for each stage saves time.
  const bool verifiesEachPass = stage <= Stage::Bufferize;
  pm.enableVerifier(verifiesEachPass);
  if (failed(pm.run(*module)) || (!verifiesEachPass && failed(verify(*module))))
    return diagnostics.takeError();
  return llvm::Error::success();
}

llvm::Error Compilation::translate() {
  for (const stream::RecordAttr record : stream::getRecords(*module))
    program.streams.push_back({record.getName().str(), record.getDepth(),
                               record.getSafeDepth(), record.getBacked()});
  if (auto messages = (*module)->getAttrOfType<ArrayAttr>(AssertionsAttrName))
    for (mlir::Attribute message : messages)
      if (auto text = dyn_cast<StringAttr>(message))
        program.assertions.push_back(text.str());
  if (extra == Extra::Places)
    if (llvm::Error error = addLineTables())
      return error;
  llvmModule = translateModuleToLLVMIR(*module, llvmContext, "kernel");
  if (!llvmModule)
    return diagnostics.takeError();
  if (llvm::Error error = optimizeForCore(*llvmModule))
    return error;
  shareSimilarCode(*llvmModule, 1024 * config.getInteger("hw.imem_kib"));
  return llvm::Error::success();
}

llvm::Error Compilation::runUntil(Stage last) {
  if (llvm::Error error = config.forCompiler(&remarks).moveInto(config))
    return error;
  if (llvm::Error error =
          kernel.specialize(*context, argumentTypes).moveInto(module))
    return error;
  for (const StageInfo &info : Stages) {
    if (info.stage > std::min(last, Stage::LLVMDialect))
      break;
    if (info.stage == Stage::Sparsify && !hasSparseTensors(*module))
      continue;
    if (llvm::Error error = runPasses(info.stage))
      return error;
    if (info.stage == Stage::Specialize)
      if (llvm::Error error = describeKernel())
        return error;
    if (info.stage == Stage::Bufferize)
      findWrittenArguments();
    if (info.stage == Stage::Loops && extra == Extra::Outline)
      program.fifos = FifoOutline::find(*module);
  }
  return last >= Stage::LLVMIR ? translate() : llvm::Error::success();
}

std::vector<std::string> Compilation::takeRemarks() {
  llvm::append_range(remarks, diagnostics.takeRemarks());
  return std::move(remarks);
}

llvm::Error Compilation::addFileName(llvm::Error error) const {
  const Failure failure = Failure::from(std::move(error));
  return fail(failure.status, "{0}: {1}", kernel.getFileName(), failure.text);
}

llvm::Expected<Listing> Compilation::getListing(Stage last) {
  if (llvm::Error error = runUntil(last))
    return error;
  Listing listing{.remarks = takeRemarks()};
  llvm::raw_string_ostream os(listing.text);
  if (last < Stage::LLVMIR)
    module->print(os);
  else if (last == Stage::LLVMIR)
    llvmModule->print(os, /*AAW=*/nullptr);
  else if (llvm::Error error = emitAssembly(*llvmModule).moveInto(listing.text))
    return addFileName(std::move(error));
  return listing;
}

llvm::Expected<std::vector<Work>> Compilation::getWork() {
  if (llvm::Error error = runUntil(Stage::Specialize))
    return error;
  return work;
}

llvm::Expected<Program> Compilation::getProgram(Extra wanted) {
  extra = wanted;
  if (llvm::Error error = runUntil(Stage::LLVMIR))
    return error;
  llvm::Expected<ObjectCode> object = emitObject(*llvmModule);
  if (!object)
    return addFileName(object.takeError());
  if (llvm::Error error = link(*object, MemorySizes::get(config), program))
    return addFileName(std::move(error));
  program.remarks = takeRemarks();
  return std::move(program);
}

static llvm::Expected<Program> compileWith(Extra extra, const Kernel &kernel,
                                           ArrayRef<TensorType> argumentTypes,
                                           const Config &config) {
  return runGuarded(kernel.getFileName(), [&] {
    return Compilation(kernel, argumentTypes, config).getProgram(extra);
  });
}

llvm::Expected<Program> compile(const Kernel &kernel,
                                ArrayRef<TensorType> argumentTypes,
                                const Config &config) {
  return compileWith(Extra::None, kernel, argumentTypes, config);
}

llvm::Expected<Program> compileWithPlaces(const Kernel &kernel,
                                          ArrayRef<TensorType> argumentTypes,
                                          const Config &config) {
  return compileWith(Extra::Places, kernel, argumentTypes, config);
}

llvm::Expected<Program> compileWithOutline(const Kernel &kernel,
                                           ArrayRef<TensorType> argumentTypes,
                                           const Config &config) {
  return compileWith(Extra::Outline, kernel, argumentTypes, config);
}

llvm::Expected<std::vector<Work>>
measureKernel(const Kernel &kernel, ArrayRef<TensorType> argumentTypes,
              const Config &config) {
  return runGuarded(kernel.getFileName(), [&] {
    return Compilation(kernel, argumentTypes, config).getWork();
  });
}

llvm::Expected<Listing> compileUntil(Stage last, const Kernel &kernel,
                                     ArrayRef<TensorType> argumentTypes,
                                     const Config &config) {
  return runGuarded(kernel.getFileName(), [&] {
    return Compilation(kernel, argumentTypes, config).getListing(last);
  });
}

} // namespace hilt
