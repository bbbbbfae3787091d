#include "harness/Runner.h"

#include "compiler/CodeGen/Executable.h"
#include "compiler/Driver/Compiler.h"
#include "compiler/Driver/Formats.h"
#include "harness/Stopwatch.h"
#include "harness/Testbed.h"
#include "harness/cases/OutputFolder.h"

#include "harness/verdict/Mismatches.h"

#include "llvm/ADT/STLExtras.h"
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

} // namespace

/// The suite on one configuration. Fills in `result` as far as it gets.
class Runner::Trial {
public:
  Trial(Runner &runner, const Config &config, llvm::ArrayRef<Setting> settings,
        std::shared_ptr<const Target> target, const RunOptions &options,
        RunResult &result)
      : suite(runner.suite), config(config), settings(settings),
        target(std::move(target)), options(options), result(result),
        testbed(config, options),
        referee(runner.oracles, options.tolerance, result) {}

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
  llvm::Error runWorkload(const Workload &workload);
  llvm::Expected<KernelOutputs> execute(const Workload &workload);
  /// ADCs that saturate are no fault, so long as the same program is right
  /// with the `bits` at which none does.
  llvm::Error judgeWithFullAdcs(const Workload &workload,
                                const KernelOutputs &outputs, unsigned bits,
                                uint64_t work);
  /// `source` is where the outputs have just come from.
  llvm::Error judgeOutputs(const Workload &workload,
                           const KernelOutputs &outputs, Testbed &source);
  std::string locate(const Workload &workload, uint32_t pc);

  const Suite &suite;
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
  Referee referee;
  bool adcClipped = false;
};

llvm::Error Runner::Trial::run() {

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
  if (referee.getNumMeasured() == suite.workloads.size()) {
    Metrics &metrics = result.metrics.emplace(referee.getMetrics());
    metrics.quantized = suite.workloads.front().floatKernel.has_value();
    metrics.adcClipped = adcClipped;
  }
  return mismatches.takeError();
}

llvm::Error Runner::Trial::compileAll() {
  uint64_t boundCycles = 0;
  for (const Workload &workload : suite.workloads) {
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
      result.addRemarks(program->remarks);
      llvm::Expected<Comparison> comparison =
          referee.chooseComparison(workload, config);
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

llvm::Error Runner::Trial::runWorkload(const Workload &workload) {
  const uint64_t earlierMacs = getCounter(result, "crossbar_macs");
  llvm::Expected<KernelOutputs> outputs = execute(workload);
  if (!outputs)
    return outputs.takeError();
  llvm::Expected<const Reference &> reference = referee.getReference(workload);
  if (!reference)
    return reference.takeError();
  if (folder)
    if (llvm::Error error = folder->add(workload, *outputs, reference->outputs))
      return error;
  if (llvm::Error error = referee.measure(workload, *outputs))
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
  if (!options.maxCycles)
    if (llvm::Error error = referee.findWork(workload).moveInto(work))
      return error;
  llvm::Expected<KernelOutputs> outputs =
      testbed.run(programs[workload.program].program, workload.inputs, work,
                  result, [&](uint32_t pc) { return locate(workload, pc); });
  if (!outputs)
    return referee.assignBlame(workload, outputs.takeError());
  return outputs;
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
      result.addRemarks("the run cannot be repeated with exact ADCs: " +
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
    result.addRemarks(
        llvm::formatv("ADCs of {0} bits saturate and change the "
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
  return referee.judgeOutputs(workload, outputs, compiled.comparison,
                              compiled.program, source);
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
