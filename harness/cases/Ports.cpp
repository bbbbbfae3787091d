#include "harness/cases/Ports.h"

#include "compiler/Support/Packing.h"
#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"
#include "harness/tensors/Conversion.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/Entries.h"
#include "harness/tensors/TensorFile.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace hilt {

/// What a port without a rank allows depends on the tensor at hand.
static TensorType getAllowedType(const Port &port, const Tensor &tensor) {
  return {port.type.element,
          port.hasRank ? port.type.shape : tensor.type.shape};
}

static llvm::Error refuseType(const TensorType &found,
                              const TensorType &wanted) {
  return fail(Status::Invalid, "expected {0}, found {1}", toString(wanted),
              toString(found));
}

static llvm::Error convert(Tensor &tensor, llvm::StringRef path,
                           ElementType element, Remarks &remarks) {
  if (tensor.type.element == element)
    return llvm::Error::success();
  llvm::Expected<std::string> remark = convertElements(tensor, element);
  if (!remark)
    return addPath(path, remark.takeError());
  addRemark(remarks, (path + ": " + *remark).str());
  return llvm::Error::success();
}

void addRemark(Remarks &remarks, std::string remark) {
  if (!llvm::is_contained(remarks, remark))
    remarks.push_back(std::move(remark));
}

llvm::Error fitCaseFile(ExpectedFile &file, const TensorType &type,
                        Remarks &remarks) {
  const TensorType &found = file.tensor.type;
  if (!allowsShape(type, found.shape) ||
      (isOnnxFile(file.path) && found.element != type.element))
    return addPath(file.path, refuseType(found, type));
  return convert(file.tensor, file.path, type.element, remarks);
}

std::optional<unsigned> Ports::find(llvm::StringRef name) const {
  for (auto [index, port] : llvm::enumerate(ports))
    if (port.name == name && !name.empty())
      return index;
  return std::nullopt;
}

llvm::Error Ports::checkIndex(unsigned index, llvm::StringRef path) const {
  if (index < ports.size())
    return llvm::Error::success();
  return fail(Status::Invalid,
              "{0}: there is no {1} {2}; the kernel has {3}, counted from 0{4}",
              path, areArguments ? "argument" : "result", index, ports.size(),
              isOnnx && areArguments
                  ? " (an input with an initializer is a constant)"
                  : "");
}

/// The tensor has the port's type only if the kernel is MLIR. A model's files
/// may yet turn out to be for another port, or to hold a stack.
llvm::Expected<OnnxTensor> Ports::read(unsigned index,
                                       llvm::StringRef path) const {
  if (llvm::Error error = checkIndex(index, path))
    return error;
  const TensorType &type = ports[index].type;
  auto checkShape = [&](const TensorType &found) -> llvm::Error {
    if (!isOnnx && !allowsShape(type, found.shape))
      return refuseType(found, type);
    // It will be converted to that type.
    return isOnnx || type.format ? llvm::Error::success()
                                 : checkSizeLimit({type.element, found.shape});
  };
  OnnxTensor file;
  if (llvm::Error error =
          isOnnxFile(path)
              ? OnnxTensor::load(path).moveInto(file)
              : readTensorFile(path, type, checkShape).moveInto(file.tensor))
    return error;
  if (isOnnx)
    return file;
  if (llvm::Error error = checkShape(file.tensor.type))
    return addPath(path, std::move(error));
  if (const ElementType found = file.tensor.type.element;
      found != type.element && found == toUnsigned(type.element))
    if (std::string remark = reinterpretAsSignless(file.tensor, type.element);
        !remark.empty())
      addRemark(*remarks, (path + ": " + remark).str());
  if (llvm::Error error = convert(file.tensor, path, type.element, *remarks))
    return error;
  if (type.format && !file.tensor.isSparse())
    file.tensor = toSparse(file.tensor);
  if (type.format && areArguments)
    if (llvm::Error error = giveFormat(file.tensor, *type.format))
      return fail(Status::Invalid,
                  "{0}: the encoding of argument {1} cannot hold this: {2}",
                  path, index, llvm::toString(std::move(error)));
  return file;
}

llvm::Expected<LoadedFiles>
Ports::readCaseFiles(const TensorFiles &files) const {
  LoadedFiles byIndex;
  // For each port that a file names, the index of that file.
  std::map<unsigned, unsigned> named;
  for (const auto &[index, path] : files) {
    llvm::Expected<OnnxTensor> file = read(index, path);
    if (!file)
      return file.takeError();
    if (std::optional<unsigned> port = find(file->name))
      named[*port] = index;
    byIndex[index] = {path, std::move(file->tensor)};
  }
  LoadedFiles loaded;
  if (named.size() == files.size())
    for (auto [port, index] : named)
      loaded[port] = std::move(byIndex[index]);
  else
    loaded = std::move(byIndex);

  if (areArguments)
    for (auto &[index, file] : loaded)
      if (llvm::Error error = fitCaseFile(
              file, getAllowedType(ports[index], file.tensor), *remarks))
        return error;
  return loaded;
}

llvm::Expected<TensorFiles>
Ports::resolve(const WorkloadOptions &options) const {
  TensorFiles files;
  auto add = [&](unsigned index, const std::string &path) -> llvm::Error {
    if (!files.try_emplace(index, path).second)
      return fail(Status::Invalid, "{0}: argument {1} is given twice", path,
                  index);
    return checkIndex(index, path);
  };
  // Some exporters name inputs with numbers.
  for (const auto &[index, path] : options.inputs)
    if (llvm::Error error = add(
            index < ports.size() ? index
                                 : find(std::to_string(index)).value_or(index),
            path))
      return error;
  for (const auto &[name, path] : options.namedInputs) {
    std::optional<unsigned> index = find(name);
    if (!index && (!isOnnx || ports.empty()))
      return fail(Status::Invalid,
                  "{0}: expected the index of an argument, found '{1}'", path,
                  name);
    if (!index)
      return fail(
          Status::Invalid, "{0}: the model has no input '{1}'; {2}", path, name,
          suggest(name, llvm::map_to_vector(ports, [](const Port &port) {
                    return llvm::StringRef(port.name);
                  })));
    if (llvm::Error error = add(*index, path))
      return error;
  }
  return files;
}

llvm::Expected<Samples> Ports::readUserFile(unsigned index,
                                            llvm::StringRef path) const {
  llvm::Expected<OnnxTensor> file = read(index, path);
  if (!file)
    return file.takeError();
  Tensor &array = file->tensor;
  const TensorType type = getAllowedType(ports[index], array);
  if (llvm::Error error = convert(array, path, type.element, *remarks))
    return error;
  llvm::Expected<Samples> samples = splitSamples(std::move(array), type);
  if (!samples)
    return addPath(path, samples.takeError());
  return samples;
}

} // namespace hilt
