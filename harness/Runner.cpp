#include "harness/Runner.h"

#include "compiler/Driver/Compiler.h"
#include "compiler/Support/Files.h"
#include "harness/Npy.h"
#include "harness/reference/Transcendentals.h"
#include "harness/sim/Simulation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <chrono>

namespace hilt {
namespace {

constexpr uint64_t LeastCycleLimit = 10'000'000;

/// Calls `action`, and notes how long that took.
template <typename Action>
auto timed(double &seconds, Action action) {
  auto start = std::chrono::steady_clock::now();
  auto result = action();
  seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
          .count();
  return result;
}

/// Allows for a control core that does all of the kernel's work, and waits
/// for global memory at every step. A design that stops moving is found long
/// before, as a deadlock.
///
/// Small blocks with wide halos can read and compute many times what the
/// reference does. They write no more than it, so writing counts as progress.
void setDefaultLimit(const Reference &reference, const Program &program,
                     const Config &config, SimulationOptions &options) {
  constexpr uint64_t CyclesPerStep = 200;
  constexpr uint64_t CyclesPerHop = 8;
  MeshShape mesh = config.getMesh();
  uint64_t step = CyclesPerStep + CyclesPerHop * (mesh.columns + mesh.rows) +
                  2 * config.getInteger("hw.global_latency");
  // The reference need not copy the words that the program has to.
  uint64_t steps =
      reference.work + program.globalMemoryBytes / sizeof(uint32_t);
  options.maxCycles =
      std::max(LeastCycleLimit, llvm::SaturatingMultiply(steps, step));
  options.usefulWriteBytes = steps * sizeof(uint64_t);
}

/// A kernel with large arguments may take long and still end.
std::chrono::milliseconds getReferenceTimeLimit(const Workload &workload) {
  constexpr std::chrono::seconds TimePerMiB(2);
  int64_t bytes = 0;
  for (const Tensor &input : workload.inputs)
    bytes += input.type.getByteSize();
  return ReferenceOptions().timeLimit + (bytes >> 20) * TimePerMiB;
}

/// Such a failure says nothing of the kernel, and may not happen again.
bool isEnvironmentFault(const std::variant<Reference, Failure> &outcome) {
  const auto *failure = std::get_if<Failure>(&outcome);
  return failure && failure->status == Status::Error;
}

/// Outputs are written even if they are wrong, so they must not replace the
/// files that say what is right.
llvm::Error createOutputFolder(llvm::StringRef folder,
                               const Workload &workload) {
  for (const auto *files :
       {&workload.expectedArguments, &workload.expectedResults})
    for (const ExpectedFile &file : llvm::make_second_range(*files))
      if (llvm::sys::fs::equivalent(
              file.path,
              joinPath(folder, llvm::sys::path::filename(file.path))))
        return fail(Status::Invalid,
                    "{0}: the outputs would overwrite this expected file; "
                    "write them to another folder, or delete it first",
                    file.path);
  if (std::error_code code = llvm::sys::fs::create_directories(folder))
    return fail(Status::Invalid, "cannot create {0}: {1}", folder,
                code.message());
  return llvm::Error::success();
}

llvm::Error writeTensor(llvm::StringRef folder, llvm::StringRef role,
                        size_t index, const Tensor &tensor) {
  return writeFile(
      joinPath(folder, llvm::formatv("{0}_{1}.npy", role, index).str()),
      [&](llvm::raw_ostream &os) { printNpy(tensor, os); });
}

/// Writes the results, and the arguments that were or should have been written.
llvm::Error writeOutputs(llvm::StringRef folder, const KernelOutputs &outputs,
                         const Workload &workload, const Reference &reference) {
  for (auto [index, argument, input, wanted] : llvm::enumerate(
           outputs.arguments, workload.inputs, reference.outputs.arguments))
    if (argument != input || wanted != input ||
        workload.expectedArguments.contains(index))
      if (llvm::Error error = writeTensor(folder, "out", index, argument))
        return error;
  for (auto [index, result] : llvm::enumerate(outputs.results))
    if (llvm::Error error = writeTensor(folder, "result", index, result))
      return error;
  return llvm::Error::success();
}

} // namespace

Runner::Runner(Workload workload) : workload(std::move(workload)) {}

RunResult Runner::run(std::shared_ptr<const Target> target,
                      llvm::ArrayRef<Setting> settings,
                      const RunOptions &options) {
  RunResult result{.workload = workload.name,
                   .target = target->name,
                   .remarks = workload.remarks,
                   .provenance = {.kernelHash = workload.kernelHash,
                                  .inputsHash = workload.inputsHash,
                                  .seed = workload.seed,
                                  .stallSeed = options.stallSeed,
                                  .exact = options.exact}};
  llvm::Expected<Config> config =
      Config::createUnchecked(std::move(target), settings);
  if (llvm::Error error =
          config ? tryRun(*config, options, result) : config.takeError())
    result.setFailure(std::move(error));
  return result;
}

llvm::Error Runner::tryRun(const Config &config, const RunOptions &options,
                           RunResult &result) {
  result.params = config.toJSON();
  if (llvm::Error error = config.checkFeasible())
    return error;
  llvm::Expected<Program> program = timed(result.seconds.compile, [&] {
    return compile(workload.kernel, workload.getInputTypes(), config);
  });
  if (!program)
    return program.takeError();
  result.boundCycles = program->boundCycles;
  llvm::append_range(result.remarks, program->remarks);

  llvm::Expected<Comparison> comparison = chooseComparison(config, result);
  if (!comparison)
    return comparison.takeError();

  const std::string &folder = options.outputFolder;
  if (!folder.empty())
    if (llvm::Error error = createOutputFolder(folder, workload))
      return error;

  // The reference takes long to give up on a kernel that never ends, so it
  // goes first only if the cycle limit depends on it.
  SimulationOptions simulationOptions{
      .maxCycles = options.maxCycles.value_or(LeastCycleLimit),
      .stallSeed = options.stallSeed,
      .perTile = options.perTile};
  if (!options.maxCycles) {
    const ReferenceOutcome &outcome = getReference(*comparison, result.seconds);
    if (const auto *known = std::get_if<Reference>(&outcome))
      setDefaultLimit(*known, *program, config, simulationOptions);
    else if (isEnvironmentFault(outcome))
      return llvm::make_error<Failure>(std::get<Failure>(outcome));
  }
  llvm::Expected<KernelOutputs> outputs =
      execute(*program, config, options, simulationOptions, result);
  if (!outputs)
    return addReferenceFailure(outputs.takeError());
  const auto *wanted =
      std::get_if<Reference>(&getReference(*comparison, result.seconds));
  if (!wanted)
    return llvm::make_error<Failure>(std::get<Failure>(*reference));
  if (!folder.empty())
    if (llvm::Error error = writeOutputs(folder, *outputs, workload, *wanted))
      return error;
  llvm::append_range(result.remarks, findWeakChecks(*wanted, workload));
  result.bitExact = *comparison == Comparison::BitExact;
  return judge(*outputs, workload, *wanted, options.tolerance, *comparison);
}

llvm::Expected<Comparison> Runner::chooseComparison(const Config &config,
                                                    RunResult &result) const {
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
  result.remarks.push_back(**op + " rounds as its math library does, so the "
                                  "outputs keep their tolerance in spite of "
                                  "sw.strict_fp");
  return Comparison::WithinTolerance;
}

llvm::Expected<KernelOutputs>
Runner::execute(const Program &program, const Config &config,
                const RunOptions &options,
                const SimulationOptions &simulationOptions, RunResult &result) {
  auto memory = program.createGlobalMemory(workload.inputs);
  if (!memory)
    return memory.takeError();
  llvm::Expected<Model> model = timed(result.seconds.modelBuild, [&] {
    return Model::load(config,
                       options.exact ? ModelKind::Exact : ModelKind::Strapped,
                       options.progress);
  });
  if (!model)
    return model.takeError();
  result.modelBuilt = model->wasBuilt();
  result.provenance.rtlHash = model->getRtlHash();
  result.provenance.modelKey = model->getKey();

  std::vector<TileSegment> segments;
  for (const Segment &segment : program.tileSegments)
    segments.push_back({segment.address, segment.bytes});
  auto simulation = timed(result.seconds.simulate, [&] {
    return simulate(*model, config, segments, *memory, simulationOptions);
  });
  if (!simulation)
    return simulation.takeError();
  result.cycles = simulation->cycles;
  result.activeTileCycles = simulation->activeTileCycles;
  result.counters = std::move(simulation->counters);
  result.tiles = std::move(simulation->tiles);

  if (simulation->haltCode)
    return fail(simulation->status, "{0}\n{1}",
                program.explainHalt(*simulation->haltCode),
                simulation->message);
  if (simulation->status != Status::Pass)
    return fail(simulation->status, "{0}", simulation->message);
  return program.readOutputs(*memory);
}

const Runner::ReferenceOutcome &Runner::getReference(Comparison comparison,
                                                     RunSeconds &seconds) {
  bool needsNoise =
      comparison == Comparison::WithinTolerance || workload.hasExpectedFiles();
  if (!reference || isEnvironmentFault(*reference) ||
      (needsNoise && referenceLacksNoise)) {
    llvm::Expected<Reference> computed = timed(seconds.reference, [&] {
      return computeReference(workload.kernel, workload.inputs,
                              {.timeLimit = getReferenceTimeLimit(workload),
                               .withNoise = needsNoise});
    });
    referenceLacksNoise = computed && !needsNoise;
    if (computed)
      reference = std::move(*computed);
    else
      reference = Failure::from(computed.takeError());
  }
  return *reference;
}

llvm::Error Runner::addReferenceFailure(llvm::Error error) const {
  Failure failure = Failure::from(std::move(error));
  const auto *cause = reference ? std::get_if<Failure>(&*reference) : nullptr;
  if (cause && isDesignFailure(failure.status))
    failure.text += "\nthe reference fails too: " + cause->text;
  return llvm::make_error<Failure>(failure);
}

} // namespace hilt
