#include "harness/cases/KernelSource.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/Hash.h"
#include "harness/cases/Case.h"

namespace hilt {

static std::vector<Port> toPorts(llvm::ArrayRef<TensorType> types) {
  std::vector<Port> ports;
  for (const TensorType &type : types)
    ports.push_back({.type = type});
  return ports;
}

static std::string hashKernel(const Kernel &kernel) {
  const std::string hash = hashText(kernel.getText());
  const std::string &entry = kernel.getChosenEntry();
  return entry.empty() ? hash : hashTexts({hash, entry});
}

KernelSource::KernelSource(const Kernel &kernel)
    : contents(kernel), fileName(kernel.getFileName()),
      hash(hashKernel(kernel)), inputs(toPorts(kernel.getArgumentTypes())),
      outputs(toPorts(kernel.getResultTypes())) {}

KernelSource::KernelSource(const OnnxModel &model, std::string hash)
    : contents(model), fileName(model.getFileName()), hash(std::move(hash)),
      inputs(model.getInputs()), outputs(model.getOutputs()) {}

llvm::Expected<KernelSource> KernelSource::load(llvm::StringRef path,
                                                llvm::StringRef entry) {
  if (!isOnnxFile(path)) {
    llvm::Expected<Kernel> kernel = Kernel::load(path, entry);
    if (!kernel)
      return kernel.takeError();
    return KernelSource(*kernel);
  }
  if (!entry.empty())
    return fail(Status::Invalid,
                "{0}: an entry is a function of an MLIR kernel, and this is an "
                "ONNX model",
                path);
  llvm::Expected<OnnxModel> model = OnnxModel::load(path);
  if (!model)
    return model.takeError();
  std::vector<std::string> paths = model->getDataFiles();
  paths.insert(paths.begin(), path.str());
  llvm::BLAKE3 hasher;
  for (const std::string &part : paths) {
    // The importer has held the files to its limits.
    auto file = readFile(part, UINT64_MAX);
    if (!file)
      return file.takeError();
    hasher.update((*file)->getBuffer());
  }
  return KernelSource(*model, finishHash(hasher));
}

llvm::ArrayRef<SizeClasses::value_type> KernelSource::getSizeClasses() const {
  if (const auto *kernel = std::get_if<Kernel>(&contents))
    return kernel->getSizeClasses();
  return {};
}

std::string KernelSource::getProgramKey(llvm::ArrayRef<Tensor> values) const {
  llvm::BLAKE3 hasher;
  for (auto [port, value] : llvm::zip_equal(inputs, values)) {
    hasher.update(toString(value.type) + ";");
    if (port.decidesShape)
      hasher.update(value.bytes);
  }
  return finishHash(hasher);
}

llvm::Expected<Specialization>
KernelSource::specialize(llvm::ArrayRef<Tensor> values) const {
  if (const auto *kernel = std::get_if<Kernel>(&contents))
    return Specialization{.kernel = *kernel};
  const auto &model = std::get<OnnxModel>(contents);
  auto translation = model.translate(values);
  if (!translation)
    return translation.takeError();
  llvm::Expected<Kernel> kernel = Kernel::parse(translation->mlir, fileName);
  if (!kernel)
    return kernel.takeError();
  return Specialization{
      *kernel, translation->leastPrecision, std::move(translation->remarks),
      translation->dequantizes ? std::optional(model) : std::nullopt};
}

} // namespace hilt
