#include "harness/Runner.h"

#include "compiler/CodeGen/Executable.h"
#include "compiler/Driver/Compiler.h"
#include "compiler/Driver/Formats.h"
#include "harness/Stopwatch.h"
#include "harness/Testbed.h"
#include "harness/cases/OutputFolder.h"
#include "harness/reference/Transcendentals.h"
#include "harness/verdict/LastWriters.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MathExtras.h"

namespace hilt {
namespace {

/// The bits with which no ADC saturates, if the configuration has fewer.
std::optional<unsigned> getLackingAdcBits(const Config &config) {
  for (const char *key : {"hw.adc_bits", "hw.crossbar_rows", "hw.cell_bits"})
    if (!config.has(key) ||
        !std::holds_alternative<int64_t>(config.getValue(key)))
      return std::nullopt;
  const uint64_t greatestCell = llvm::maskTrailingOnes<uint64_t>(
      std::clamp<int64_t>(config.getInteger("hw.cell_bits"), 0, 32));
  const int bits =
      llvm::bit_width(config.getInteger("hw.crossbar_rows") * greatestCell);
  if (config.getInteger("hw.adc_bits") >= bits)
    return std::nullopt;
  return bits;
}

uint64_t getCounter(const RunResult &result, const char *name) {
  auto found = result.counters.find(name);
  return found == result.counters.end() ? 0 : found->second;
}

bool areEqual(const KernelOutputs &a, const KernelOutputs &b) {
  return a.results == b.results && a.arguments == b.arguments;
}

/// Keeps the message of the first data set that is wrong, and counts the rest.
class Mismatches {
public:
  /// Gives back an error of any other kind.
  llvm::Error add(const Workload &workload, llvm::Error error) {
    if (!error)
      return error;
    Failure failure = Failure::from(addSetLabel(workload, std::move(error)));
    if (failure.status != Status::Mismatch)
      return llvm::make_error<Failure>(std::move(failure));
    if (first.empty())
      first = std::move(failure.text);
    else
      others.push_back(workload.label);
    return llvm::Error::success();
  }

  bool isEmpty() const { return first.empty(); }

  llvm::Error takeError() const {
    constexpr size_t MaxNamesShown = 5;
    if (first.empty())
      return llvm::Error::success();
    if (others.empty())
      return fail(Status::Mismatch, "{0}", first);
    return fail(
        Status::Mismatch, "{0}\nwrong too: {1}{2}", first,
        llvm::iterator_range(llvm::ArrayRef(others).take_front(MaxNamesShown)),
        others.size() > MaxNamesShown
            ? llvm::formatv(" and {0} more", others.size() - MaxNamesShown)
                  .str()
            : "");
  }

private:
  std::string first;
  std::vector<std::string> others;
};

} // namespace

/// The suite on one configuration. Fills in `result` as far as it gets.
class Runner::Trial {
public:
  Trial(Runner &runner, const Config &config, llvm::ArrayRef<Setting> settings,
        std::shared_ptr<const Target> target, const RunOptions &options,
        RunResult &result)
      : runner(runner), config(config), settings(settings),
        target(std::move(target)), options(options), result(result),
        testbed(config, options) {}

  llvm::Error run();

private:
  struct Compiled {
    Program program;
    Comparison comparison;
    /// Compiled when a failure first asks for a place.
    std::optional<Program> withPlaces = std::nullopt;
  };

  llvm::Error compileAll();
  RunKey getKey() const;
  /// Leaves a remark if a strict run cannot be bit-exact.
  llvm::Expected<Comparison> chooseComparison(const Workload &workload);
  llvm::Error runWorkload(const Workload &workload);
  llvm::Expected<KernelOutputs> execute(const Workload &workload);
  /// Writes the outputs, and measures their error.
  llvm::Error record(const Workload &workload, const KernelOutputs &outputs,
                     const Reference &reference);
  llvm::Error judgeWithFullAdcs(const Workload &workload,
                                const KernelOutputs &outputs, unsigned bits,
                                uint64_t work);
  /// `source` is where the outputs have just come from.
  llvm::Error judgeOutputs(const Workload &workload,
                           const KernelOutputs &outputs, Testbed &source);
  std::string locate(const Workload &workload, uint32_t pc);
  /// For the expected files that judge() leaves out.
  llvm::Error judgeForeignFiles(const Workload &workload,
                                const KernelOutputs &outputs,
                                std::vector<std::string> &remarks);
  llvm::Expected<const Reference &> getReference(Oracle &oracle,
                                                 const Workload &workload);
  void addRemarks(llvm::ArrayRef<std::string> remarks);

  Runner &runner;
  const Config &config;
  llvm::ArrayRef<Setting> settings;
  std::shared_ptr<const Target> target;
  const RunOptions &options;
  RunResult &result;

  /// By Workload::program.
  std::vector<Compiled> programs;
  Testbed testbed;
  /// Differs from `testbed` only in ADCs that are exact.
  std::optional<Testbed> exactTestbed;
  std::optional<OutputFolder> folder;
  ErrorMeter meter;
  size_t numMeasured = 0;
  bool adcClipped = false;
  bool hasExplained = false;
};

void Runner::Trial::addRemarks(llvm::ArrayRef<std::string> remarks) {
  // Every data set has much the same to say.
  const llvm::StringSet<> known(llvm::from_range, result.remarks);
  for (const std::string &remark : remarks)
    if (!known.contains(remark))
      result.remarks.push_back(remark);
}

llvm::Error Runner::Trial::run() {
  const Suite &suite = runner.suite;
  result.params = config.toJSON();
  result.hardware = hashHardware(config);
  if (llvm::Error error = config.checkFeasible())
    return error;
  if (llvm::Error error = compileAll())
    return error;
  if (options.isKnown) {
    result.runKey = getKey();
    result.wasSkipped = options.isKnown(result.runKey);
    if (result.wasSkipped)
      return llvm::Error::success();
  }
  if (!options.outputFolder.empty())
    if (llvm::Error error =
            OutputFolder::create(options.outputFolder, suite).moveInto(folder))
      return error;

  Mismatches mismatches;
  for (const Workload &workload : suite.workloads) {
    if (llvm::Error error = mismatches.add(workload, runWorkload(workload)))
      return error;
    if (!mismatches.isEmpty())
      testbed.stopWatching();
  }
  if (numMeasured == suite.workloads.size()) {
    Metrics &metrics = result.metrics.emplace(meter.getMetrics());
    metrics.quantized = suite.workloads.front().floatKernel.has_value();
    metrics.adcClipped = adcClipped;
  }
  return mismatches.takeError();
}

llvm::Error Runner::Trial::compileAll() {
  uint64_t boundCycles = 0;
  for (const Workload &workload : runner.suite.workloads) {
    if (workload.program == programs.size()) {
      llvm::Expected<Program> program =
          timed(result.seconds.compile, [&]() -> llvm::Expected<Program> {
            auto types = getStoredTypes(workload.inputs, config);
            if (!types)
              return types.takeError();
            return (options.isKnown ? compileWithOutline
                                    : compile)(workload.kernel, *types, config);
          });
      if (!program)
        return addSetLabel(workload, program.takeError());
      addRemarks(program->remarks);
      llvm::Expected<Comparison> comparison = chooseComparison(workload);
      if (!comparison)
        return comparison.takeError();
      programs.push_back({std::move(*program), *comparison});
    }
    boundCycles += programs[workload.program].program.boundCycles;
  }
  result.boundCycles = boundCycles;
  return llvm::Error::success();
}

RunKey Runner::Trial::getKey() const {
  std::vector<const Program *> all;
  for (const Compiled &compiled : programs)
    all.push_back(&compiled.program);
  return RunKey::get(all, config);
}

llvm::Expected<Comparison>
Runner::Trial::chooseComparison(const Workload &workload) {
  llvm::Expected<Config> compiled = config.forCompiler();
  if (!compiled)
    return compiled.takeError();
  if (!compiled->getBoolean("sw.strict_fp"))
    return Comparison::WithinTolerance;
  auto op = findTranscendentalOp(workload.kernel, workload.getInputTypes());
  if (!op)
    return op.takeError();
  if (!*op)
    return Comparison::BitExact;
  addRemarks(**op + " rounds as its math library does, so the outputs keep "
                    "their tolerance in spite of sw.strict_fp");
  return Comparison::WithinTolerance;
}

llvm::Expected<const Reference &>
Runner::Trial::getReference(Oracle &oracle, const Workload &workload) {
  return timed(result.seconds.reference,
               [&] { return oracle.getReference(workload); });
}

llvm::Error Runner::Trial::runWorkload(const Workload &workload) {
  const uint64_t earlierMacs = getCounter(result, "crossbar_macs");
  llvm::Expected<KernelOutputs> outputs = execute(workload);
  if (!outputs)
    return outputs.takeError();
  llvm::Expected<const Reference &> reference =
      getReference(runner.oracle, workload);
  if (!reference)
    return reference.takeError();
  if (llvm::Error error = record(workload, *outputs, *reference))
    return error;

  if (std::optional<unsigned> bits = getLackingAdcBits(config);
      bits && getCounter(result, "crossbar_macs") > earlierMacs &&
      !areEqual(*outputs, reference->outputs))
    return judgeWithFullAdcs(workload, *outputs, *bits, reference->work);
  return judgeOutputs(workload, *outputs, testbed);
}

std::string Runner::Trial::locate(const Workload &workload, uint32_t pc) {
  auto &[program, comparison, withPlaces] = programs[workload.program];
  if (!withPlaces) {
    withPlaces = llvm::expectedToOptional(compileWithPlaces(
        workload.kernel,
        llvm::cantFail(getStoredTypes(workload.inputs, config)), config));
    // No place is better than a wrong one.
    if (!withPlaces || withPlaces->tileSegments.front().bytes !=
                           program.tileSegments.front().bytes)
      withPlaces = program;
  }
  return locateInstruction(*withPlaces, pc);
}

llvm::Expected<KernelOutputs> Runner::Trial::execute(const Workload &workload) {
  // The reference takes long to give up on a kernel that never ends, so it
  // goes first only if the cycle limit depends on it.
  std::optional<uint64_t> work;
  if (!options.maxCycles) {
    llvm::Expected<const Reference &> reference =
        getReference(runner.oracle, workload);
    if (reference)
      work = reference->work;
    else if (runner.oracle.findFailure(workload))
      llvm::consumeError(reference.takeError());
    else
      return reference.takeError();
  }
  llvm::Expected<KernelOutputs> outputs =
      testbed.run(programs[workload.program].program, workload.inputs, work,
                  result, [&](uint32_t pc) { return locate(workload, pc); });
  if (outputs)
    return outputs;

  // A trap or a timeout may be the kernel's own fault.
  Failure failure = Failure::from(outputs.takeError());
  const Failure *cause = runner.oracle.findFailure(workload);
  if (!cause || !isDesignFailure(failure.status))
    return llvm::make_error<Failure>(std::move(failure));
  // A model has no code of its own to be at fault, so its inputs are.
  if (isOnnxFile(workload.kernel.getFileName()) &&
      cause->status == Status::Invalid)
    return llvm::make_error<Failure>(*cause);
  failure.text += "\nthe reference fails too: " + cause->text;
  return llvm::make_error<Failure>(std::move(failure));
}

llvm::Error Runner::Trial::record(const Workload &workload,
                                  const KernelOutputs &outputs,
                                  const Reference &reference) {
  if (folder)
    if (llvm::Error error = folder->add(workload, outputs, reference.outputs))
      return error;
  llvm::Expected<const Reference &> baseline = getReference(
      workload.floatKernel ? runner.floatOracle : runner.oracle, workload);
  if (!baseline)
    return baseline.takeError();
  meter.add(outputs, baseline->outputs, workload.inputs);
  ++numMeasured;
  return llvm::Error::success();
}

llvm::Error Runner::Trial::judgeWithFullAdcs(const Workload &workload,
                                             const KernelOutputs &outputs,
                                             unsigned bits, uint64_t work) {
  if (!exactTestbed) {
    std::vector<Setting> exactSettings = settings;
    exactSettings.push_back({"hw.adc_bits", std::to_string(bits)});
    llvm::Expected<Config> exact =
        Config::createUnchecked(target, exactSettings);
    // The target may not allow that many bits, and then nothing is excused.
    if (!exact) {
      addRemarks("the run cannot be repeated with exact ADCs: " +
                 llvm::toString(exact.takeError()));
      return judgeOutputs(workload, outputs, testbed);
    }
    exactTestbed.emplace(std::move(*exact), options).stopWatching();
  }

  RunResult again;
  llvm::Expected<KernelOutputs> exactOutputs = exactTestbed->run(
      programs[workload.program].program, workload.inputs, work, again);
  result.seconds.modelBuild += again.seconds.modelBuild;
  result.seconds.simulate += again.seconds.simulate;
  result.modelBuilt |= again.modelBuilt;
  if (llvm::Error error =
          exactOutputs ? judgeOutputs(workload, *exactOutputs, *exactTestbed)
                       : exactOutputs.takeError()) {
    const Failure failure = Failure::from(std::move(error));
    return fail(
        isDesignFailure(failure.status) ? Status::Mismatch : failure.status,
        "even with the {0} ADC bits that are exact: {1}", bits, failure.text);
  }
  if (!areEqual(outputs, *exactOutputs)) {
    adcClipped = true;
    addRemarks(llvm::formatv("ADCs of {0} bits saturate and change the "
                             "outputs, by the error in the "
                             "metrics; the same program is right with {1} bits",
                             config.getInteger("hw.adc_bits"), bits)
                   .str());
  }
  return llvm::Error::success();
}

llvm::Error Runner::Trial::judgeOutputs(const Workload &workload,
                                        const KernelOutputs &outputs,
                                        Testbed &source) {
  const Compiled &compiled = programs[workload.program];
  result.bitExact = result.bitExact.value_or(true) &&
                    compiled.comparison == Comparison::BitExact;
  Witness witness = nullptr;
  auto judgeRtl = [&](const Reference &reference,
                      std::vector<std::string> &remarks) {
    remarks = findWeakChecks(reference, workload);
    return judge(outputs, workload, reference, options.tolerance,
                 compiled.comparison, &remarks, witness);
  };

  std::vector<std::string> remarks;
  llvm::Error error = timed(result.seconds.reference, [&]() -> llvm::Error {
    auto check = [&] {
      remarks.clear();
      return runner.oracle.check(workload, judgeRtl, remarks);
    };
    llvm::Error verdict = check();
    if (!verdict)
      return judgeForeignFiles(workload, outputs, remarks);
    // Only the first mismatch is shown.
    if (std::exchange(hasExplained, true))
      return verdict;
    llvm::consumeError(std::move(verdict));
    return judgeWithLastWriters(compiled.program, workload.inputs, source,
                                [&](Witness given) {
                                  witness = given;
                                  return check();
                                });
  });
  addRemarks(remarks);
  return error;
}

llvm::Error
Runner::Trial::judgeForeignFiles(const Workload &workload,
                                 const KernelOutputs &outputs,
                                 std::vector<std::string> &remarks) {
  if (!workload.hasExpectedFiles() ||
      (!workload.floatKernel && !workload.qdqModel))
    return llvm::Error::success();
  Oracle &oracle = workload.floatKernel ? runner.floatOracle : runner.oracle;
  llvm::Expected<const Reference &> own = oracle.getReference(workload);
  if (!own)
    return own.takeError();
  auto verdict = [&](const Reference &reference,
                     std::vector<std::string> &added) {
    return judgeFiles(workload.floatKernel ? own->outputs : outputs, workload,
                      reference, options.tolerance, &added);
  };
  if (!workload.qdqModel)
    return oracle.check(workload, verdict, remarks);
  // The model is read a second time only if it takes noise to pass.
  if (!llvm::errorToBool(verdict(*own, remarks)))
    return llvm::Error::success();
  if (llvm::Error error = runner.qdqOracle.check(workload, verdict, remarks))
    return error;
  remarks.emplace_back(
      "the outputs differ from the expected files, but by no more than a "
      "runtime may that sums the model's products in floats");
  return llvm::Error::success();
}

RunResult Runner::run(std::shared_ptr<const Target> target,
                      llvm::ArrayRef<Setting> settings,
                      const RunOptions &options) {
  RunResult result{.workload = suite.name,
                   .target = target->name,
                   .dataSets = suite.workloads.size(),
                   .seconds = {.compile = suite.seconds},
                   .remarks = suite.remarks,
                   .provenance = {.kernelHash = suite.kernelHash,
                                  .inputsHash = suite.inputsHash,
                                  .seed = suite.seed,
                                  .stallSeed = options.stallSeed,
                                  .exact = options.exact}};
  llvm::Expected<Config> config = Config::createUnchecked(target, settings);
  if (llvm::Error error = config ? Trial(*this, *config, settings,
                                         std::move(target), options, result)
                                       .run()
                                 : config.takeError())
    result.setFailure(std::move(error));
  if (config)
    result.costs = estimateCosts(*config, result.cycles, result.counters);
  if (!result.wasSkipped && (result.status != Status::Pass ||
                             getCounter(result, "stream_full_stalls") != 0))
    result.runKey.fifos.clear();
  return result;
}

} // namespace hilt
