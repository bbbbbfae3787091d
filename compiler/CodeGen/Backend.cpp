#include "compiler/CodeGen/Backend.h"

#include "compiler/CodeGen/StackSize.h"
#include "compiler/Support/Status.h"
#include "compiler/Transforms/Symbols.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/LowerAtomicPass.h"

#include <mutex>

using namespace llvm;

namespace hilt {

static Expected<std::unique_ptr<TargetMachine>> createTargetMachine() {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmPrinter();
  });

  const Triple triple("riscv32-unknown-elf");
  std::string problem;
  const llvm::Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return fail(Status::Error, "this LLVM cannot compile for RV32: {0}",
                problem);
  TargetOptions options;
  options.MCOptions.ABIName = "ilp32d";
  options.AllowFPOpFusion = FPOpFusion::Strict;
  // Undefined behaviour in a kernel must not run on into other code.
  options.TrapUnreachable = true;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, "generic-rv32", "+m,+f,+d", options, Reloc::Static));
}

/// Keeps LLVM from introducing calls to what the runtime lacks.
static TargetLibraryInfoImpl getLibraryInfo(const Module &module) {
  TargetLibraryInfoImpl library(module.getTargetTriple());
  library.disableAllFunctions();
  for (LibFunc function : {LibFunc_memcpy, LibFunc_memmove, LibFunc_memset})
    library.setAvailable(function);
  return library;
}

static StringRef chooseSection(const GlobalVariable &global) {
  if (global.getSection() == ".spm")
    return ScratchpadBufferSection;
  if (global.hasSection())
    return global.getSection();
  if (isa<UndefValue>(global.getInitializer()))
    return GlobalBufferSection;
  return global.isConstant() ? GlobalConstantSection : GlobalDataSection;
}

static void prepareSymbols(Module &module) {
  for (GlobalObject &object : module.global_objects())
    if (!object.isDeclaration() && !object.getName().starts_with(SymbolPrefix))
      object.setLinkage(GlobalValue::InternalLinkage);
  for (GlobalVariable &global : module.globals())
    if (!global.isDeclaration())
      global.setSection(chooseSection(global));
  for (Function &function : module)
    function.setDoesNotThrow();
}

/// The back end never fuses an fmuladd, but the constant folder would.
static void splitMultiplyAdds(Function &function) {
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> builder(call);
    builder.setFastMathFlags(call->getFastMathFlags());
    Value *product =
        builder.CreateFMul(call->getArgOperand(0), call->getArgOperand(1));
    call->replaceAllUsesWith(
        builder.CreateFAdd(product, call->getArgOperand(2)));
    call->eraseFromParent();
  }
}

Error optimizeForCore(Module &module) {
  Expected<std::unique_ptr<TargetMachine>> machine = createTargetMachine();
  if (!machine)
    return machine.takeError();
  module.setTargetTriple((*machine)->getTargetTriple());
  module.setDataLayout((*machine)->createDataLayout());
  prepareSymbols(module);
  for_each(module, splitMultiplyAdds);

  // Instruction memory is small, and the core has no SIMD.
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = false;
  tuning.LoopInterleaving = false;
  tuning.LoopVectorization = false;
  PassBuilder builder(machine->get(), tuning);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  functions.registerPass(
      [&] { return TargetLibraryAnalysis(getLibraryInfo(module)); });
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  // The core has no atomic instructions, and parallel loops run on it alone.
  passes.addPass(createModuleToFunctionPassAdaptor(LowerAtomicPass()));
  passes.addPass(builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2));
  passes.run(module, modules);
  return Error::success();
}

namespace {

/// What the back end says while it runs. Without a handler, an error would end
/// the process.
struct Report {
  FrameSizes frames;
  std::string error;
};

class ReportHandler final : public DiagnosticHandler {
public:
  explicit ReportHandler(Report &report) : report(report) {}

  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    if (const auto *frame = dyn_cast<DiagnosticInfoStackSize>(&diagnostic)) {
      report.frames[&frame->getFunction()] = frame->getStackSize();
    } else if (diagnostic.getSeverity() == DS_Error && report.error.empty()) {
      raw_string_ostream os(report.error);
      DiagnosticPrinterRawOStream printer(os);
      diagnostic.print(printer);
    }
    return true;
  }

private:
  Report &report;
};

} // namespace

static Expected<std::string> emit(Module &module, CodeGenFileType type,
                                  Report &report) {
  Expected<std::unique_ptr<TargetMachine>> machine = createTargetMachine();
  if (!machine)
    return machine.takeError();
  // A limit of zero makes the back end report the size of every frame.
  for (Function &function : module)
    function.addFnAttr("warn-stack-size", "0");

  SmallString<0> bytes;
  raw_svector_ostream os(bytes);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(getLibraryInfo(module)));
  if ((*machine)->addPassesToEmitFile(passes, os, nullptr, type))
    return fail(Status::Error, "this LLVM cannot write RV32 code");
  module.getContext().setDiagnosticHandler(
      std::make_unique<ReportHandler>(report));
  passes.run(module);
  module.getContext().setDiagnosticHandler(
      std::make_unique<DiagnosticHandler>());
  if (!report.error.empty())
    return fail(Status::Invalid, "cannot compile for the control core: {0}",
                report.error);
  return std::string(bytes);
}

static std::optional<uint64_t> getHeapBytes(const Module &module) {
  const Function *allocator = module.getFunction("malloc");
  if (!allocator || allocator->use_empty())
    return std::nullopt;
  uint64_t bytes = 0;
  for (const User *user : allocator->users())
    if (const auto *call = dyn_cast<CallBase>(user);
        call && call->arg_size() == 1)
      if (const auto *size = dyn_cast<ConstantInt>(call->getArgOperand(0)))
        bytes += size->getLimitedValue(MaxGlobalBytes);
  return bytes;
}

/// A private global has no symbol, so it is no region of the program.
static void addGuards(Module &module) {
  auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), GuardBytes);
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    if (global.getSection() != GlobalBufferSection)
      continue;
    auto *guard = new GlobalVariable(type, /*isConstant=*/false,
                                     GlobalValue::PrivateLinkage,
                                     UndefValue::get(type), "guard");
    guard->setSection(GlobalBufferSection);
    module.insertGlobalVariable(std::next(global.getIterator()), guard);
  }
}

Expected<std::string> emitAssembly(Module &module) {
  Report report;
  return emit(module, CodeGenFileType::AssemblyFile, report);
}

Expected<ObjectCode> emitObject(Module &module) {
  addGuards(module);
  Report report;
  Expected<std::string> bytes =
      emit(module, CodeGenFileType::ObjectFile, report);
  if (!bytes)
    return bytes.takeError();
  return ObjectCode{std::move(*bytes), getStackBytes(module, report.frames),
                    getHeapBytes(module)};
}

} // namespace hilt
