#include "harness/cases/DataSets.h"

#include "compiler/Support/Packing.h"
#include "compiler/Support/Status.h"
#include "harness/cases/Ports.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/RandomInputs.h"

#include "llvm/Support/Path.h"

namespace hilt {
namespace {

/// The files of one set, of either kind of case.
struct SetFiles {
  /// Empty for the files beside the kernel.
  std::string folder;
  TensorFiles inputs;
  TensorFiles outputs;
  TensorFiles results;
};

/// Inputs by the index of their argument.
using GivenInputs = std::map<unsigned, Tensor>;

std::vector<SetFiles> listSets(const Case &files) {
  std::vector<SetFiles> sets;
  if (files.dataSets.empty() || !files.inputs.empty() ||
      !files.outputs.empty() || !files.results.empty())
    sets.push_back({"", files.inputs, files.outputs, files.results});
  for (const DataSetFolder &folder : files.dataSets)
    sets.push_back({folder.path, folder.inputs, {}, folder.results});
  return sets;
}

class Loader {
public:
  Loader(const KernelSource &source, const WorkloadOptions &options)
      : source(source), options(options),
        arguments(Ports::getArguments(source, loaded.remarks)) {}

  llvm::Error load(const Case &files) {
    llvm::Expected<TensorFiles> userFiles = arguments.resolve(options);
    if (!userFiles)
      return userFiles.takeError();
    std::vector<SetFiles> sets = listSets(files);
    if (!userFiles->empty()) {
      if (sets.size() > 1 && userFiles->size() < source.getInputs().size())
        remark("the other inputs come from the case's first data set");
      return addUserSets(*userFiles, sets.front());
    }
    for (const SetFiles &set : sets)
      if (llvm::Error error = addCaseSet(set))
        return error;
    return llvm::Error::success();
  }

  DataSets loaded;

private:
  template <typename... Args>
  void remark(const char *format, Args &&...args) {
    addRemark(loaded.remarks,
              llvm::formatv(format, std::forward<Args>(args)...));
  }

  llvm::Error addCaseSet(const SetFiles &files) {
    llvm::Expected<LoadedFiles> inputs = arguments.readCaseFiles(files.inputs);
    if (!inputs)
      return inputs.takeError();
    if (!files.folder.empty())
      for (auto [index, port] : llvm::enumerate(source.getInputs()))
        if (!inputs->contains(index))
          return fail(Status::Invalid,
                      "{0}: there is no file for input {1}, '{2}'",
                      files.folder, index, port.name);
    GivenInputs given;
    for (auto &[index, file] : *inputs)
      given[index] = std::move(file.tensor);
    if (llvm::Error error =
            addSet(llvm::sys::path::filename(files.folder), std::move(given)))
      return error;
    return addExpected(files);
  }

  /// Whether the case's file for an argument can be read, and gives `tensor`.
  bool holds(unsigned index, const std::string &path,
             const Tensor &tensor) const {
    Remarks unused;
    const std::optional<LoadedFiles> files = llvm::expectedToOptional(
        Ports::getArguments(source, unused).readCaseFiles({{index, path}}));
    return files && files->at(index).tensor == tensor;
  }

  llvm::Error addUserSets(const TensorFiles &userFiles, SetFiles files) {
    std::map<unsigned, Samples> samples;
    if (llvm::Error error = readUserFiles(userFiles).moveInto(samples))
      return error;
    // A file that the user replaces need not be readable, unless the names in
    // it may say which one it is.
    bool departs = loaded.isStack;
    if (files.folder.empty())
      for (const auto &[index, path] : userFiles)
        if (auto replaced = files.inputs.extract(index))
          departs |=
              !holds(index, replaced.mapped(), samples[index].tensors[0]);
    llvm::Expected<LoadedFiles> inputs = arguments.readCaseFiles(files.inputs);
    if (!inputs)
      return inputs.takeError();

    GivenInputs shared;
    for (auto &[index, file] : *inputs)
      shared[index] = std::move(file.tensor);
    for (auto &[index, file] : samples) {
      if (auto replaced = shared.extract(index))
        departs |= replaced.mapped() != file.tensors.front();
      if (!file.isStack)
        shared[index] = std::move(file.tensors.front());
    }
    if (llvm::Error error = loaded.isStack ? addSamples(samples, shared)
                                           : addSet("", std::move(shared)))
      return error;
    if (!departs)
      return addExpected(files);
    if (!files.outputs.empty() || !files.results.empty())
      remark("the inputs are not the case's, so its expected files are not "
             "checked");
    return llvm::Error::success();
  }

  llvm::Expected<std::map<unsigned, Samples>>
  readUserFiles(const TensorFiles &files) {
    std::map<unsigned, Samples> samples;
    for (const auto &[index, path] : files) {
      Samples &file = samples[index];
      if (llvm::Error error =
              arguments.readUserFile(index, path).moveInto(file))
        return error;
      if (!file.isStack)
        continue;
      if (loaded.isStack && file.tensors.size() != numSamples)
        return fail(Status::Invalid,
                    "{0}: a stack of {1} samples, but another input has {2}",
                    path, file.tensors.size(), numSamples);
      loaded.isStack = true;
      numSamples = file.tensors.size();
      remark(
          "{0}: taken as a stack of {1} samples of {2}, which run one by one",
          path, numSamples, toString(file.tensors.front().type));
    }
    return samples;
  }

  llvm::Error addSamples(std::map<unsigned, Samples> &samples,
                         const GivenInputs &shared) {
    for (size_t i = 0; i < numSamples; ++i) {
      GivenInputs given = shared;
      for (auto &[index, file] : samples)
        if (file.isStack)
          given[index] = std::move(file.tensors[i]);
      if (llvm::Error error =
              addSet("sample_" + std::to_string(i), std::move(given)))
        return error;
    }
    return llvm::Error::success();
  }

  /// What is known of the bytes of a set before any input is generated. A
  /// tensor that is too large by itself is left out, to get a message of its
  /// own.
  static int64_t foreseeBytes(llvm::ArrayRef<TensorType> types) {
    int64_t bytes = 0;
    for (const TensorType &type : types)
      if (!type.format && type.isStatic() &&
          !llvm::errorToBool(checkSizeLimit(type)))
        bytes += type.getByteSize();
    return bytes;
  }

  llvm::Error checkTotal(int64_t moreBytes) const {
    if (totalBytes + moreBytes <= MaxTensorBytes)
      return llvm::Error::success();
    return fail(Status::Invalid,
                "{0}: the arguments together are over the limit of {1} bytes",
                source.getFileName(), MaxTensorBytes);
  }

  /// Generates the inputs that are not given.
  llvm::Error addSet(llvm::StringRef label, GivenInputs given) {
    const int64_t batch = getBatch(given);
    const std::vector<TensorType> types = deduceTypes(given);
    if (llvm::Error error = checkTotal(foreseeBytes(types)))
      return error;
    DataSet &set = loaded.sets.emplace_back(DataSet{.label = label.str()});
    llvm::SmallVector<unsigned> generated;
    for (unsigned index = 0; index < source.getInputs().size(); ++index) {
      Tensor &input = set.inputs.emplace_back();
      if (given.contains(index)) {
        input = std::move(given[index]);
      } else {
        generated.push_back(index);
        if (llvm::Error error =
                generate(index, types[index], batch).moveInto(input))
          return error;
      }
      const int64_t bytes =
          input.getNumValues() * getByteSize(input.type.element);
      if (llvm::Error error = checkTotal(bytes))
        return error;
      totalBytes += bytes;
    }
    loaded.hasGenerated |= !generated.empty();
    // Among given inputs, a missing one may be a slip.
    if (!generated.empty() && !given.empty() && !options.typesOnly)
      remark("arguments generated from seed {0}, having no file: {1}",
             options.seed, llvm::iterator_range(generated));
    return llvm::Error::success();
  }

  static bool hasOpenBatch(const Port &port) {
    return !port.type.shape.empty() &&
           port.type.shape[0] == TensorType::Dynamic;
  }

  int64_t getBatch(const GivenInputs &given) const {
    for (const auto &[index, tensor] : given)
      if (hasOpenBatch(source.getInputs()[index]))
        return tensor.type.shape.front();
    return 1;
  }

  /// The types of the arguments, with the open sizes that others decide.
  std::vector<TensorType> deduceTypes(const GivenInputs &given) const {
    std::vector<TensorType> types;
    for (auto [index, port] : llvm::enumerate(source.getInputs()))
      types.push_back(given.contains(index) ? given.at(index).type : port.type);
    std::map<unsigned, int64_t> sizes;
    for (auto [type, classes] : llvm::zip(types, source.getSizeClasses()))
      for (auto [size, its] : llvm::zip(type.shape, classes))
        if (size != TensorType::Dynamic)
          sizes.try_emplace(its, size);
    for (auto [type, classes] : llvm::zip(types, source.getSizeClasses()))
      for (auto [size, its] : llvm::zip(type.shape, classes))
        if (size == TensorType::Dynamic && sizes.contains(its))
          size = sizes[its];
    return types;
  }

  llvm::Expected<Tensor> generate(unsigned index, TensorType type,
                                  int64_t batch) {
    const Port &port = source.getInputs()[index];
    if (source.isOnnx()) {
      if (hasOpenBatch(port))
        type.shape.front() = batch;
      if (port.decidesShape || !port.hasRank || !type.isStatic())
        return fail(Status::Invalid,
                    "{0}: input '{1}' {2}, so it cannot be generated; give it "
                    "in a data set of a case, or with --in {3}=FILE",
                    source.getFileName(), port.name,
                    port.decidesShape ? "decides a shape or a mode"
                                      : "has open sizes besides its batch",
                    index);
      if (hasOpenBatch(port))
        remark("{0}: input '{1}' has no file, so its batch is taken to be {2}",
               source.getFileName(), port.name, batch);
    }
    if (!type.isStatic())
      return fail(
          Status::Invalid,
          "{0}: argument {1} has the dynamic shape {2}, so it cannot be "
          "generated; give it as in_{1}.{3} of a case, or --in {1}=FILE",
          source.getFileName(), index, toString(type),
          type.format ? "mtx" : "npy");
    if (type.format) {
      Tensor entries = generateEntries(type, options.seed, index);
      if (llvm::Error error = giveFormat(entries, *type.format))
        return fail(
            Status::Invalid, "{0}: argument {1} cannot be generated: {2}",
            source.getFileName(), index, llvm::toString(std::move(error)));
      return entries;
    }
    if (llvm::Error error = checkSizeLimit(type))
      return fail(Status::Invalid, "{0}: argument {1}: {2}",
                  source.getFileName(), index,
                  llvm::toString(std::move(error)));
    if (options.typesOnly && options.quantization == Quantization::None)
      return Tensor{.type = type};
    return generateInput(type, options.seed, index, port.indexLimit);
  }

  /// To the latest set.
  llvm::Error addExpected(const SetFiles &files) {
    DataSet &set = loaded.sets.back();
    if (llvm::Error error = arguments.readCaseFiles(files.outputs)
                                .moveInto(set.expectedArguments))
      return error;
    for (auto &[index, file] : set.expectedArguments)
      if (llvm::Error error =
              fitCaseFile(file, set.inputs[index].type, loaded.remarks))
        return error;
    return Ports::getResults(source, loaded.remarks)
        .readCaseFiles(files.results)
        .moveInto(set.expectedResults);
  }

  const KernelSource &source;
  const WorkloadOptions &options;
  Ports arguments;
  size_t numSamples = 0;
  int64_t totalBytes = 0;
};

} // namespace

llvm::Expected<DataSets> DataSets::load(const KernelSource &source,
                                        const Case &files,
                                        const WorkloadOptions &options) {
  Loader loader(source, options);
  if (llvm::Error error = loader.load(files))
    return error;
  return std::move(loader.loaded);
}

} // namespace hilt
