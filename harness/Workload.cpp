#include "harness/Workload.h"

#include "compiler/Support/Status.h"
#include "harness/Elements.h"
#include "harness/Npy.h"
#include "harness/RandomInputs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

namespace hilt {
namespace {

constexpr size_t HashBytes = 16;

std::string hashText(llvm::StringRef text) {
  return llvm::toHex(
      llvm::BLAKE3::hash<HashBytes>(llvm::arrayRefFromStringRef(text)),
      /*LowerCase=*/true);
}

std::string hashTensors(const Workload &workload) {
  llvm::BLAKE3 hasher;
  // The type fixes the number of bytes that follow it.
  auto add = [&](llvm::StringRef role, size_t index, const Tensor &tensor) {
    hasher.update(
        llvm::formatv("{0}_{1}:{2};", role, index, toString(tensor.type))
            .str());
    hasher.update(tensor.bytes);
  };
  for (auto [index, input] : llvm::enumerate(workload.inputs))
    add("in", index, input);
  for (const auto &[index, file] : workload.expectedArguments)
    add("out", index, file.tensor);
  for (const auto &[index, file] : workload.expectedResults)
    add("result", index, file.tensor);
  return llvm::toHex(hasher.final<HashBytes>(), /*LowerCase=*/true);
}

llvm::Error checkIndices(const TensorFiles &files, size_t count,
                         llvm::StringRef noun) {
  for (const auto &[index, path] : files)
    if (index >= count)
      return fail(
          Status::Invalid,
          "{0}: there is no {1} {2}; the kernel has {3}, counted from 0", path,
          noun, index, count);
  return llvm::Error::success();
}

llvm::Expected<Tensor> generateArgument(const Workload &workload,
                                        unsigned index, bool typesOnly) {
  const TensorType &type = workload.kernel.getArgumentTypes()[index];
  if (!type.isStatic())
    return fail(Status::Invalid,
                "{0}: argument {1} has the dynamic shape {2}, so it cannot be "
                "generated; give it as in_{1}.npy of a case, or --in {1}=FILE",
                workload.kernel.getFileName(), index, toString(type));
  if (!isWithinSizeLimit(type))
    return fail(Status::Invalid,
                "{0}: argument {1}, {2}, is over the limit of {3} bytes",
                workload.kernel.getFileName(), index, toString(type),
                MaxTensorBytes);
  return typesOnly ? Tensor{.type = type}
                   : generateInput(type, workload.seed, index);
}

llvm::Error loadInputs(const TensorFiles &files, bool typesOnly,
                       Workload &workload) {
  llvm::ArrayRef<TensorType> types = workload.kernel.getArgumentTypes();
  if (llvm::Error error = checkIndices(files, types.size(), "argument"))
    return error;
  llvm::SmallVector<unsigned> generated;
  int64_t bytes = 0;
  for (unsigned index = 0; index < types.size(); ++index) {
    auto file = files.find(index);
    if (file == files.end())
      generated.push_back(index);
    llvm::Expected<Tensor> input =
        file == files.end() ? generateArgument(workload, index, typesOnly)
                            : readNpy(file->second, types[index]);
    if (!input)
      return input.takeError();
    bytes += input->type.getByteSize();
    if (bytes > MaxTensorBytes)
      return fail(Status::Invalid,
                  "{0}: the arguments together are over the limit of {1} bytes",
                  workload.kernel.getFileName(), MaxTensorBytes);
    workload.inputs.push_back(std::move(*input));
  }
  // Among given inputs, a missing one may be a slip.
  if (!generated.empty() && !files.empty())
    workload.remarks.push_back(
        llvm::formatv("arguments generated from seed {0}, having no file: {1}",
                      workload.seed, llvm::iterator_range(generated)));
  return llvm::Error::success();
}

/// Whether the workload runs on other values than the case's files hold.
bool departsFromCase(const Workload &workload, const Case &files,
                     const TensorFiles &replacements) {
  return llvm::any_of(
      llvm::make_first_range(replacements), [&](unsigned index) {
        if (!files.inputs.contains(index))
          return false;
        const Tensor &input = workload.inputs[index];
        return llvm::expectedToOptional(
                   readNpy(files.inputs.at(index), input.type)) != input;
      });
}

llvm::Error loadExpected(const TensorFiles &files,
                         llvm::ArrayRef<TensorType> types, llvm::StringRef noun,
                         std::map<unsigned, ExpectedFile> &expected) {
  if (llvm::Error error = checkIndices(files, types.size(), noun))
    return error;
  for (const auto &[index, path] : files) {
    llvm::Expected<Tensor> tensor = readNpy(path, types[index]);
    if (!tensor)
      return tensor.takeError();
    expected[index] = {path, std::move(*tensor)};
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Workload> Workload::load(const WorkloadOptions &options) {
  llvm::Expected<Case> files = Case::open(options.path);
  if (!files)
    return files.takeError();
  llvm::Expected<Kernel> kernel = Kernel::load(files->kernel);
  if (!kernel)
    return kernel.takeError();
  Workload workload{.name = getCaseName(options.path),
                    .kernel = *kernel,
                    .defaultTarget =
                        kernel->isStencilProgram() ? "stencil" : "pim",
                    .seed = options.seed,
                    .kernelHash = hashText(kernel->getText())};

  TensorFiles inputs = options.inputs;
  inputs.insert(files->inputs.begin(), files->inputs.end());
  if (llvm::Error error = loadInputs(inputs, options.typesOnly, workload))
    return error;

  if ((!files->outputs.empty() || !files->results.empty()) &&
      departsFromCase(workload, *files, options.inputs)) {
    workload.remarks.emplace_back(
        "the inputs are not the case's, so its expected files are not checked");
    files->outputs.clear();
    files->results.clear();
  }
  if (llvm::Error error = loadExpected(files->outputs, workload.getInputTypes(),
                                       "argument", workload.expectedArguments))
    return error;
  if (llvm::Error error = loadExpected(files->results, kernel->getResultTypes(),
                                       "result", workload.expectedResults))
    return error;
  if (!options.typesOnly)
    workload.inputsHash = hashTensors(workload);
  return workload;
}

std::vector<TensorType> Workload::getInputTypes() const {
  std::vector<TensorType> types;
  for (const Tensor &input : inputs)
    types.push_back(input.type);
  return types;
}

} // namespace hilt
