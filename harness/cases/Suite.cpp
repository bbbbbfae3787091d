#include "harness/cases/Suite.h"

#include "compiler/Quantization/Quantize.h"
#include "harness/Hash.h"
#include "harness/Stopwatch.h"
#include "harness/cases/CaseOptions.h"
#include "harness/cases/DataSets.h"
#include "harness/cases/Ports.h"
#include "harness/verdict/Oracle.h"

namespace hilt {
namespace {

void addRemarks(llvm::ArrayRef<std::string> remarks, Suite &suite) {
  for (const std::string &remark : remarks)
    addRemark(suite.remarks, remark);
}

/// Loads the function that the user names, or else the one that the case does.
/// The case's tensors are for its own.
llvm::Expected<KernelSource> loadSource(const WorkloadOptions &options,
                                        Case &files, Suite &suite) {
  llvm::Expected<std::string> own = CaseOptions::readEntry(options.path);
  if (!own)
    return own.takeError();
  auto load = [&](llvm::StringRef entry) {
    return timed(suite.seconds,
                 [&] { return KernelSource::load(files.kernel, entry); });
  };
  llvm::Expected<KernelSource> source =
      load(options.entry.empty() ? *own : options.entry);
  if (!source || own->empty() || options.entry.empty() || options.entry == *own)
    return source;

  // "f" and "inner::f" may be one function.
  const std::optional<KernelSource> ofCase =
      llvm::expectedToOptional(load(*own));
  if (!ofCase || ofCase->getHash() != source->getHash()) {
    files = {.kernel = files.kernel};
    suite.remarks.push_back(llvm::formatv(
        "the case's tensors are for @{0}, so they are not used", *own));
  }
  return source;
}

llvm::Error addWorkloads(const KernelSource &source, std::vector<DataSet> sets,
                         Suite &suite) {
  std::map<std::string, size_t> numbers;
  std::vector<Specialization> programs;
  for (DataSet &set : sets) {
    auto [entry, isNew] =
        numbers.try_emplace(source.getProgramKey(set.inputs), programs.size());
    if (isNew) {
      llvm::Expected<Specialization> program =
          timed(suite.seconds, [&] { return source.specialize(set.inputs); });
      if (!program)
        return addSetLabel(set, program.takeError());
      addRemarks(program->remarks, suite);
      programs.push_back(std::move(*program));
    }
    const Specialization &program = programs[entry->second];
    for (auto &[index, file] : set.expectedResults)
      if (llvm::Error error = fitCaseFile(
              file, program.kernel.getResultTypes()[index], suite.remarks))
        return error;
    suite.workloads.push_back({CaseInfo(), std::move(set), program.kernel,
                               std::nullopt, entry->second,
                               program.filePrecision, program.qdqModel, ""});
  }
  return llvm::Error::success();
}

/// Runs the probe on workloads that share a program. Programs whose probes have
/// as many results differ only in their sizes, and so share one calibration.
llvm::Expected<const Calibration *>
calibrate(llvm::ArrayRef<Workload *> workloads,
          std::map<size_t, Calibration> &calibrations) {
  const Workload &first = *workloads.front();
  llvm::Expected<Kernel> probe =
      createProbe(first.kernel, first.getInputTypes());
  if (!probe)
    return probe.takeError();
  Calibration &calibration = calibrations[probe->getResultTypes().size()];
  ReferenceProgram program(
      *probe, first.getInputTypes(),
      {.timeLimit = getReferenceTimeLimit(first), .withNoise = false});
  for (const Workload *workload : workloads) {
    llvm::Expected<Reference> ranges = program.run(workload->inputs);
    if (!ranges)
      return addSetLabel(*workload, ranges.takeError());
    calibration.add(ranges->outputs.results);
  }
  return &calibration;
}

llvm::Error quantizeWorkloads(Suite &suite) {
  std::map<size_t, std::vector<Workload *>> programs;
  for (Workload &workload : suite.workloads)
    programs[workload.program].push_back(&workload);
  std::map<size_t, Calibration> calibrations;
  std::map<size_t, const Calibration *> calibrationOf;
  for (const auto &[number, workloads] : programs)
    if (llvm::Error error =
            calibrate(workloads, calibrations).moveInto(calibrationOf[number]))
      return error;

  for (const auto &[number, workloads] : programs) {
    const Workload &first = *workloads.front();
    llvm::Expected<QuantizedKernel> quantized =
        quantize(first.kernel, first.getInputTypes(), *calibrationOf[number]);
    if (!quantized)
      return quantized.takeError();
    addRemarks(quantized->remarks, suite);
    for (Workload *workload : workloads)
      workload->floatKernel =
          std::exchange(workload->kernel, quantized->kernel);
  }
  return llvm::Error::success();
}

/// A suite of one workload has that one's hash.
void hashInputs(Suite &suite) {
  for (Workload &workload : suite.workloads) {
    workload.inputsHash = workload.hash();
    suite.inputsHash += workload.inputsHash;
  }
  if (suite.workloads.size() > 1)
    suite.inputsHash = hashText(suite.inputsHash);
}

} // namespace

llvm::Expected<Suite> Suite::load(const WorkloadOptions &options) {
  llvm::Expected<Case> files = Case::open(options.path);
  if (!files)
    return files.takeError();
  Suite suite{{.name = options.getName(), .seed = options.seed}};
  llvm::Expected<KernelSource> source = loadSource(options, *files, suite);
  if (!source)
    return source.takeError();
  llvm::Expected<DataSets> data = DataSets::load(*source, *files, options);
  if (!data)
    return data.takeError();
  suite.isStack = data->isStack;
  addRemarks(data->remarks, suite);
  suite.kernelHash = source->getHash();
  if (llvm::Error error = addWorkloads(*source, std::move(data->sets), suite))
    return error;
  suite.defaultTarget =
      suite.workloads.front().kernel.isStencilProgram() ? "stencil" : "pim";

  if (options.quantization != Quantization::None) {
    if (data->hasGenerated)
      suite.remarks.emplace_back(
          "the calibration uses generated inputs, whose ranges say little of "
          "real ones; give those with --in");
    if (llvm::Error error =
            timed(suite.seconds, [&] { return quantizeWorkloads(suite); }))
      return error;
    suite.kernelHash =
        hashText(suite.kernelHash + toString(options.quantization).str());
  }
  if (!options.typesOnly)
    hashInputs(suite);
  for (CaseInfo &info : suite.workloads)
    info = static_cast<const CaseInfo &>(suite);
  return suite;
}

} // namespace hilt
