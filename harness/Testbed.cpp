#include "harness/Testbed.h"

#include "harness/Stopwatch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hilt {

static void addCounters(const Counters &counters, Counters &sums) {
  for (const auto &[name, count] : counters)
    sums[name] += count;
}

static void addSimulation(const SimulationResult &simulation,
                          RunResult &totals) {
  totals.cycles = totals.cycles.value_or(0) + simulation.cycles;
  totals.activeTileCycles += simulation.activeTileCycles;
  addCounters(simulation.counters, totals.counters);
  if (totals.tiles.empty())
    totals.tiles = simulation.tiles;
  else
    for (auto [tile, sums] : llvm::zip(simulation.tiles, totals.tiles))
      addCounters(tile.counters, sums.counters);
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
                           .perTile = options.perTile};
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
  llvm::Expected<Model> loaded = timed(totals.seconds.modelBuild, [&] {
    return Model::load(config,
                       options.exact ? ModelKind::Exact : ModelKind::Strapped,
                       options.progress);
  });
  if (!loaded)
    return loaded.takeError();
  totals.modelBuilt = loaded->wasBuilt();
  totals.provenance.rtlHash = loaded->getRtlHash();
  totals.provenance.modelKey = loaded->getKey();
  return model.emplace(std::move(*loaded));
}

llvm::Expected<KernelOutputs> Testbed::run(const Program &program,
                                           llvm::ArrayRef<Tensor> inputs,
                                           std::optional<uint64_t> work,
                                           RunResult &totals) {
  auto memory = program.createGlobalMemory(inputs);
  if (!memory)
    return memory.takeError();
  llvm::Expected<const Model &> loaded = getModel(totals);
  if (!loaded)
    return loaded.takeError();

  std::vector<TileSegment> segments;
  for (const Segment &segment : program.tileSegments)
    segments.push_back({segment.address, segment.bytes});
  auto simulation = timed(totals.seconds.simulate, [&] {
    return simulate(*loaded, config, segments, *memory,
                    getSimulationOptions(program, work));
  });
  if (!simulation)
    return simulation.takeError();
  addSimulation(*simulation, totals);
  const std::string blame = addStreams(program, *simulation, totals);

  if (simulation->haltCode)
    return fail(simulation->status, "{0}\n{1}",
                program.explainHalt(*simulation->haltCode),
                simulation->message);
  if (simulation->status != Status::Pass)
    return fail(simulation->status, "{0}{1}", blame, simulation->message);
  return program.readOutputs(*memory);
}

} // namespace hilt
