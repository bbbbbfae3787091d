#include "harness/reference/HostProgram.h"

#include "compiler/Support/Packing.h"
#include "compiler/Support/Status.h"
#include "compiler/Transforms/Diagnostics.h"
#include "harness/reference/HostLowering.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <csignal>
#include <cstring>
#include <mutex>

namespace hilt::reference {

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

/// What maxnum and minnum give for zeros of both signs depends on the host.
/// IEEE 754's maximumNumber and minimumNumber put -0 below +0, as RISC-V does.
static void orderZeros(llvm::IntrinsicInst &call) {
  using namespace llvm::Intrinsic;
  ID id = call.getIntrinsicID();
  bool reduces = id == vector_reduce_fmax || id == vector_reduce_fmin;
  if (!reduces && id != maxnum && id != minnum)
    return;
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value *> operands(call.args());
  if (reduces) {
    llvm::Value *vector = operands.pop_back_val();
    for (unsigned lane :
         llvm::seq(llvm::cast<llvm::FixedVectorType>(vector->getType())
                       ->getNumElements()))
      operands.push_back(builder.CreateExtractElement(vector, lane));
  }
  ID ordered =
      id == maxnum || id == vector_reduce_fmax ? maximumnum : minimumnum;
  llvm::Value *result = operands.front();
  for (llvm::Value *operand : llvm::drop_begin(operands))
    result = builder.CreateBinaryIntrinsic(ordered, result, operand);
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

/// Holds the code to IEEE arithmetic whatever flags the kernel has, and keeps
/// an allocation on the stack from piling up in a loop.
static void makePlain(llvm::Function &function) {
  for (llvm::Instruction &instruction :
       llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::isa<llvm::FPMathOperator>(instruction))
      instruction.copyFastMathFlags(llvm::FastMathFlags());
    auto *alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (alloca && llvm::isa<llvm::Constant>(alloca->getArraySize()) &&
        !alloca->isStaticAlloca())
      alloca->moveBefore(function.getEntryBlock().begin());
    if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
      orderZeros(*call);
  }
}

static llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createHostMachine() {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto builder = llvm::orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  builder->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  // Optimising would triple the time to compile, and speed up runs by a third.
  builder->setCodeGenOptLevel(llvm::CodeGenOptLevel::None);
  return builder->createTargetMachine();
}

static llvm::orc::SymbolMap getSymbolMap(llvm::orc::MangleAndInterner intern) {
  llvm::orc::SymbolMap symbols;
  for (auto [name, address] : getRuntimeSymbols())
    symbols[intern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address),
                             llvm::JITSymbolFlags::Exported};
  return symbols;
}

llvm::Expected<HostProgram>
HostProgram::compile(mlir::ModuleOp module,
                     llvm::ArrayRef<TensorType> resultTypes,
                     Arithmetic arithmetic) {
  DiagnosticCollector diagnostics(*module.getContext());
  mlir::FailureOr<std::vector<Site>> sites = lowerForHost(module);
  if (failed(sites))
    return diagnostics.takeError();
  HostProgram program;
  program.sites = std::move(*sites);
  program.resultTypes = resultTypes;
  for (const TensorType &type : resultTypes)
    llvm::append_range(program.resultFields, getFieldTypes(type));

  auto machine = createHostMachine();
  if (!machine)
    return machine.takeError();
  auto transform = [&](llvm::Module *code) {
    llvm::for_each(*code, makePlain);
    if (arithmetic == Arithmetic::Saturating)
      saturateArithmetic(*code);
    else if (arithmetic == Arithmetic::Perturbed)
      program.perturbed = perturbArithmetic(*code, Implementation::Hilt);
    else if (arithmetic == Arithmetic::Foreign)
      program.perturbed = perturbArithmetic(*code, Implementation::Foreign);
    return llvm::Error::success();
  };
  auto engine =
      mlir::ExecutionEngine::create(module,
                                    {.transformer = transform,
                                     .enableGDBNotificationListener = false,
                                     .enablePerfNotificationListener = false},
                                    std::move(*machine));
  if (!engine)
    return engine.takeError();
  program.engine = std::move(*engine);
  program.engine->registerSymbols(getSymbolMap);
  if (llvm::Error error =
          program.engine->lookupPacked(MainFunction).moveInto(program.main))
    return error;
  return program;
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

/// Appends the fields of a memref descriptor.
static void describeMemRef(std::vector<int64_t> &words, const void *data,
                           llvm::ArrayRef<int64_t> shape) {
  auto address = reinterpret_cast<int64_t>(data);
  words.insert(words.end(), {address, address, 0});
  llvm::append_range(words, shape);
  llvm::append_range(words, mlir::computeStrides(shape));
}

static llvm::Expected<std::vector<Tensor>>
packInputs(llvm::ArrayRef<Tensor> inputs) {
  std::vector<Tensor> fields;
  for (const Tensor &input : inputs) {
    if (!input.type.format) {
      fields.push_back(input);
      continue;
    }
    llvm::Expected<PackedTensor> packed = pack(input, *input.type.format);
    if (!packed)
      return packed.takeError();
    llvm::move(packed->fields, std::back_inserter(fields));
  }
  return fields;
}

/// The kernel writes to `inputs`, of which the child has a copy of its own.
void HostProgram::runAndSend(llvm::ArrayRef<Tensor> inputs,
                             std::FILE *file) const {
  std::vector<int64_t> table;
  for (const TensorType &type : resultFields)
    table.resize(table.size() + type.shape.size() + 1);
  std::vector<int64_t> words;
  for (const Tensor &input : inputs)
    describeMemRef(words, input.bytes.data(), input.type.shape);
  describeMemRef(words, table.data(), std::ssize(table));
  main(llvm::to_vector_of<void *>(llvm::make_pointer_range(words)).data());

  for (const Tensor &input : inputs)
    std::fwrite(input.bytes.data(), 1, input.bytes.size(), file);
  llvm::ArrayRef<int64_t> rest = table;
  for (TensorType type : resultFields) {
    for (int64_t &size : type.shape)
      size = rest.consume_front();
    std::fwrite(type.shape.data(), sizeof(int64_t), type.shape.size(), file);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds addresses.
    std::fwrite(reinterpret_cast<void *>(rest.consume_front()), 1,
                type.getByteSize(), file);
  }
}

bool HostProgram::receive(llvm::ArrayRef<Tensor> inputs, std::FILE *file,
                          std::vector<Tensor> &tensors) const {
  auto read = [&](auto &vector) {
    return std::fread(vector.data(), sizeof(vector[0]), vector.size(), file) ==
           vector.size();
  };
  auto readTensor = [&](const TensorType &type) {
    tensors.push_back({type, std::vector<uint8_t>(type.getByteSize())});
    return read(tensors.back().bytes);
  };
  return llvm::all_of(
             inputs,
             [&](const Tensor &input) { return readTensor(input.type); }) &&
         llvm::all_of(resultFields, [&](TensorType type) {
           return read(type.shape) &&
                  llvm::all_of(type.shape,
                               [](int64_t size) { return size >= 0; }) &&
                  readTensor(type);
         });
}

llvm::Error HostProgram::explain(const Outcome &outcome) const {
  const Site &site = sites[outcome.site < sites.size() ? outcome.site : 0];
  auto failAtSite = [&](Status status, const llvm::Twine &text) {
    return fail(status, "{0}", formatAt(site.loc, text));
  };
  switch (outcome.end) {
  case Outcome::End::FailedAssertion:
    return failAtSite(Status::Invalid, site.message);
  case Outcome::End::WorkLimit:
  case Outcome::End::TimeLimit:
    return failAtSite(Status::Timeout,
                      "the kernel does not end: the reference was still here "
                      "after " +
                          llvm::Twine(outcome.work) + " operations");
  case Outcome::End::HeapLimit:
    return failAtSite(Status::Invalid, "the kernel allocates more than " +
                                           llvm::Twine(MaxHeapBytes >> 30) +
                                           " GiB here");
  case Outcome::End::Signal:
    return failAtSite(outcome.signal == SIGKILL ? Status::Error
                                                : Status::Invalid,
                      llvm::Twine("the reference was stopped here: ") +
                          strsignal(outcome.signal));
  case Outcome::End::Finished:
    return failAtSite(Status::Invalid, "a result has a negative size");
  }
  llvm_unreachable("all ends are handled");
}

llvm::Expected<HostProgram::Run>
HostProgram::run(llvm::ArrayRef<Tensor> inputs,
                 const RunOptions &options) const {
  std::vector<TensorType> argumentTypes;
  std::vector<Tensor> packed;
  for (const Tensor &input : inputs)
    argumentTypes.push_back(input.type);
  if (llvm::any_of(inputs, std::mem_fn(&Tensor::isSparse))) {
    if (llvm::Error error = packInputs(inputs).moveInto(packed))
      return error;
    inputs = packed;
  }

  std::vector<Tensor> fields;
  bool complete = false;
  llvm::Expected<Outcome> outcome = runIsolated(
      options, [&](std::FILE *file) { runAndSend(inputs, file); },
      [&](std::FILE *file) { complete = receive(inputs, file, fields); });
  if (!outcome)
    return outcome.takeError();
  if (outcome->end != Outcome::End::Finished || !complete)
    return explain(*outcome);
  llvm::Expected<KernelOutputs> outputs =
      unpackOutputs(std::move(fields), argumentTypes, resultTypes);
  // A kernel may insert entries out of order.
  if (!outputs)
    return fail(
        Status::Invalid, "{0}",
        formatAt(sites.front().loc, llvm::toString(outputs.takeError())));
  return Run{std::move(*outputs), outcome->work, outcome->checksum};
}

} // namespace hilt::reference
