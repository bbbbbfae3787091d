#include "harness/cases/Workload.h"

#include "compiler/Support/Status.h"
#include "harness/Hash.h"
#include "harness/cases/Suite.h"

#include "llvm/ADT/STLExtras.h"

namespace hilt {

llvm::StringRef toString(Quantization quantization) {
  return quantization == Quantization::Int8 ? "int8" : "none";
}

llvm::Expected<Quantization> parseQuantization(llvm::StringRef text) {
  for (Quantization quantization : {Quantization::Int8, Quantization::None})
    if (text == toString(quantization))
      return quantization;
  return fail(Status::Invalid, "expected int8 or none, found '{0}'", text);
}

llvm::Error WorkloadOptions::addInput(llvm::StringRef key,
                                      llvm::StringRef file) {
  unsigned index = 0;
  if (key.getAsInteger(10, index)
          ? namedInputs.try_emplace(key.str(), file).second
          : inputs.try_emplace(index, file).second)
    return llvm::Error::success();
  return fail(Status::Invalid, "argument {0} is given twice", key);
}

std::string WorkloadOptions::getName() const {
  return getCaseName(path) + (entry.empty() ? "" : "@" + entry);
}

std::vector<TensorType> DataSet::getInputTypes() const {
  std::vector<TensorType> types;
  for (const Tensor &input : inputs)
    types.push_back(input.type);
  return types;
}

std::string DataSet::hash() const {
  llvm::BLAKE3 hasher;
  // The type fixes the number of bytes that follow it, or else the entries do.
  auto add = [&](llvm::StringRef role, size_t index, const Tensor &tensor) {
    hasher.update(
        llvm::formatv("{0}_{1}:{2};", role, index, toString(tensor.type))
            .str());
    if (tensor.indices) {
      hasher.update(std::to_string(tensor.getNumValues()) + ";");
      hasher.update(llvm::ArrayRef(
          reinterpret_cast<const uint8_t *>(tensor.indices->data()),
          tensor.indices->size() * sizeof(int32_t)));
    }
    hasher.update(tensor.bytes);
  };
  for (auto [index, input] : llvm::enumerate(inputs))
    add("in", index, input);
  for (const auto &[index, file] : expectedArguments)
    add("out", index, file.tensor);
  for (const auto &[index, file] : expectedResults)
    add("result", index, file.tensor);
  return finishHash(hasher);
}

llvm::Error addSetLabel(const DataSet &set, llvm::Error error) {
  if (!error || set.label.empty())
    return error;
  const Failure failure = Failure::from(std::move(error));
  return fail(failure.status, "{0}: {1}", set.label, failure.text);
}

llvm::Expected<Workload> Workload::load(const WorkloadOptions &options) {
  llvm::Expected<Suite> suite = Suite::load(options);
  if (!suite)
    return suite.takeError();
  return std::move(suite->workloads.front());
}

} // namespace hilt
