#include "harness/cases/OutputFolder.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/tensors/Samples.h"
#include "harness/tensors/TensorFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt {

static llvm::Error createFolder(llvm::StringRef path) {
  if (std::error_code code = llvm::sys::fs::create_directories(path))
    return fail(Status::Invalid, "cannot create {0}: {1}", path,
                code.message());
  return llvm::Error::success();
}

llvm::Expected<OutputFolder> OutputFolder::create(llvm::StringRef path,
                                                  const Suite &suite) {
  // The files of other data sets are no .npy files.
  const Workload &first = suite.workloads.front();
  for (const auto *files : {&first.expectedArguments, &first.expectedResults})
    for (const ExpectedFile &file : llvm::make_second_range(*files))
      if (!isOnnxFile(file.path) &&
          llvm::sys::fs::equivalent(
              file.path, joinPath(path, llvm::sys::path::filename(file.path))))
        return fail(Status::Invalid,
                    "{0}: the outputs would overwrite this expected file; "
                    "write them to another folder, or delete it first",
                    file.path);
  if (llvm::Error error = createFolder(path))
    return error;
  return OutputFolder(path, suite);
}

llvm::Error OutputFolder::add(const Workload &workload,
                              const KernelOutputs &outputs,
                              const KernelOutputs &wanted) {
  Files files;
  for (auto [index, argument, input, reference] :
       llvm::enumerate(outputs.arguments, workload.inputs, wanted.arguments))
    if (argument != input || reference != input ||
        workload.expectedArguments.contains(index))
      files[llvm::formatv("out_{0}{1}", index, getFileEnding(argument))] =
          argument;
  for (auto [index, result] : llvm::enumerate(outputs.results))
    files[llvm::formatv("result_{0}{1}", index, getFileEnding(result))] =
        result;

  if (suite->isStack) {
    samples.push_back(std::move(files));
    return samples.size() == suite->workloads.size() ? writeSamples()
                                                     : llvm::Error::success();
  }
  if (&workload == &suite->workloads.front())
    if (llvm::Error error = write("", files))
      return error;
  if (suite->workloads.size() == 1 || workload.label.empty())
    return llvm::Error::success();
  return write(workload.label, files);
}

llvm::Error OutputFolder::write(llvm::StringRef subfolder,
                                const Files &files) const {
  const std::string folder =
      subfolder.empty() ? path : joinPath(path, subfolder);
  if (llvm::Error error = createFolder(folder))
    return error;
  for (const auto &[name, tensor] : files)
    if (llvm::Error error = writeTensorFile(joinPath(folder, name), tensor))
      return error;
  return llvm::Error::success();
}

llvm::Error OutputFolder::writeSamples() const {
  std::map<std::string, std::vector<const Tensor *>> columns;
  for (const Files &files : samples)
    for (const auto &[name, tensor] : files)
      columns[name].push_back(&tensor);
  Files stacks;
  for (const auto &[name, tensors] : columns)
    if (std::optional<Tensor> stack = stackSamples(tensors);
        stack && tensors.size() == samples.size())
      stacks[name] = std::move(*stack);
  if (stacks.size() < columns.size())
    for (auto [workload, files] : llvm::zip_equal(suite->workloads, samples))
      if (llvm::Error error = write(workload.label, files))
        return error;
  return write("", stacks);
}

} // namespace hilt
