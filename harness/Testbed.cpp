#include "harness/Testbed.h"

#include "harness/Stopwatch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hilt {

static std::vector<TileSegment> getSegments(const Program &program) {
  std::vector<TileSegment> segments;
  for (const Segment &segment : program.tileSegments)
    segments.push_back({segment.address, segment.bytes});
  return segments;
}

static std::optional<std::string> objectToStray(const Program &program,
                                                const GlobalWrite &write) {
  const std::optional<std::string> place =
      program.findStrayWrite(write.address, write.bytes);
  if (!place)
    return std::nullopt;
  return llvm::formatv(
      "stray write: {0} wrote {1} bytes at {2:x8} in cycle {3}, {4}",
      write.tile.getName(), write.bytes, write.address, write.cycle, *place);
}

void Testbed::addSimulation(const SimulationResult &simulation,
                            RunResult &totals) {
  totals.cycles = totals.cycles.value_or(0) + simulation.cycles;
  totals.activeTileCycles += simulation.activeTileCycles;
  addCounters(simulation.counters, totals.counters);
  linkBytes += simulation.busiestLinkBytes;
  if (tiles.empty())
    tiles = simulation.tiles;
  else
    for (auto [tile, sums] : llvm::zip(simulation.tiles, tiles))
      addCounters(tile.counters, sums.counters);
  totals.bottleneck =
      Bottleneck::find(config, *totals.cycles, tiles, linkBytes);
  totals.activity = describeActivity(config.getMesh(), *totals.cycles, tiles);
  if (options.perTile)
    totals.tiles = tiles;
}

/// Returns a line for each stream that is to blame for a deadlock.
static std::string addStreams(const Program &program,
                              const SimulationResult &simulation,
                              RunResult &totals) {
  std::string blame;
  for (auto [number, stream] : llvm::enumerate(program.streams)) {
    auto known =
        std::ranges::find(totals.streams, stream.name, &StreamInfo::name);
    StreamInfo &total = known != totals.streams.end()
                            ? *known
                            : totals.streams.emplace_back(stream);
    total.depth = std::max(total.depth, stream.depth);
    total.safeDepth = std::max(total.safeDepth, stream.safeDepth);
    total.backed |= stream.backed;
    if (stream.depth >= stream.safeDepth ||
        !simulation.fullStreams.contains(number + 1))
      continue;
    total.blocks = true;
    blame += llvm::formatv("the FIFO '{0}' is full at its depth of {1}; "
                           "{2}={3} is safe\n",
                           stream.name, stream.depth, getDepthKey(stream.name),
                           stream.safeDepth);
  }
  return blame;
}

/// The default limit allows for a control core that does all of the kernel's
/// work, and waits for global memory at every step. A design that stops moving
/// is found long before, as a deadlock.
///
/// Small blocks with wide halos can read and compute many times what the
/// reference does. They write no more than it, so writing counts as progress.
SimulationOptions
Testbed::getSimulationOptions(const Program &program,
                              std::optional<uint64_t> work) const {
  constexpr uint64_t LeastCycleLimit = 10'000'000;
  constexpr uint64_t CyclesPerStep = 200;
  constexpr uint64_t CyclesPerHop = 8;
  SimulationOptions result{.maxCycles =
                               options.maxCycles.value_or(LeastCycleLimit),
                           .stallSeed = options.stallSeed,

                           .threads = options.threads,
                           .watch = watch,
                           .checkWrite = [&program](const GlobalWrite &write) {
                             return objectToStray(program, write);
                           }};
  for (const StreamInfo &stream : program.streams)
    result.names.streams.push_back(stream.name);
  if (options.maxCycles || !work)
    return result;

  MeshShape mesh = config.getMesh();
  uint64_t step = CyclesPerStep + CyclesPerHop * (mesh.columns + mesh.rows) +
                  2 * config.getInteger("hw.global_latency");
  // The reference need not copy the words that the program has to.
  uint64_t steps = *work + program.globalMemoryBytes / sizeof(uint32_t);
  result.maxCycles =
      std::max(LeastCycleLimit, llvm::SaturatingMultiply(steps, step));
  result.usefulWriteBytes = steps * sizeof(uint64_t);
  return result;
}

llvm::Expected<const Model &> Testbed::getModel(RunResult &totals) {
  if (model)
    return *model;
  if (llvm::Error error = watch.getTiles(config.getMesh()).takeError())
    return error;
  ModelExtra extra = ModelExtra::None;
  if (!watch.wavesFile.empty())
    extra = ModelExtra::Waves;
  else if (!options.profileFile.empty())
    extra = ModelExtra::Profiling;
  llvm::Expected<Model> loaded = timed(totals.seconds.modelBuild, [&] {
    return Model::load(config, options.getModelKind(), options.progress, extra);
  });
  if (!loaded)
    return loaded.takeError();
  totals.modelBuilt = loaded->wasBuilt();
  totals.provenance.rtlHash = loaded->getRtlHash();
  totals.provenance.modelKey = loaded->getKey();
  return model.emplace(std::move(*loaded));
}

llvm::Expected<SimulationResult>
Testbed::execute(const Program &program, llvm::MutableArrayRef<uint8_t> bytes,
                 const SimulationOptions &setup, RunResult &totals) {
  llvm::Expected<const Model &> loaded = getModel(totals);
  if (!loaded)
    return loaded.takeError();
  auto simulation = timed(totals.seconds.simulate, [&] {
    return simulate(*loaded, config, getSegments(program), bytes, setup);
  });
  if (simulation)
    addSimulation(*simulation, totals);
  if (simulation && watch.isOn() && simulation->cycles <= watch.firstCycle)
    totals.remarks.push_back(llvm::formatv(
        "nothing was recorded, since the run took only {0} cycles",
        simulation->cycles));
  if (loaded->getTable().writeProfile)
    loaded->getTable().writeProfile(options.profileFile.c_str());
  return simulation;
}

llvm::Error
Testbed::replay(const Program &program, llvm::ArrayRef<Tensor> inputs,
                llvm::function_ref<void(const GlobalWrite &)> observe) {
  auto bytes = program.createGlobalMemory(inputs);
  if (!bytes)
    return bytes.takeError();
  return simulate(*model, config, getSegments(program), *bytes,
                  {.maxCycles = UINT64_MAX,
                   .stallSeed = options.stallSeed,
                   .threads = options.threads,
                   .checkWrite =
                       [&](const GlobalWrite &write) {
                         observe(write);
                         return std::nullopt;
                       }})
      .takeError();
}

llvm::Expected<KernelOutputs>
Testbed::run(const Program &program, llvm::ArrayRef<Tensor> inputs,
             std::optional<uint64_t> work, RunResult &totals,
             std::function<std::string(uint32_t pc)> locate) {
  memory = std::vector<uint8_t>();
  if (llvm::Error error = program.createGlobalMemory(inputs).moveInto(memory))
    return error;
  SimulationOptions setup = getSimulationOptions(program, work);
  setup.names.locate = std::move(locate);
  auto simulation = execute(program, memory, setup, totals);
  if (!simulation)
    return simulation.takeError();
  const std::string blame = addStreams(program, *simulation, totals);

  if (simulation->haltCode)
    return fail(simulation->status, "{0}\n{1}",
                program.explainHalt(*simulation->haltCode),
                simulation->message);
  if (simulation->status != Status::Pass)
    return fail(simulation->status, "{0}{1}", blame, simulation->message);
  return program.readOutputs(memory);
}

} // namespace hilt
