#include "harness/sim/Simulation.h"

#include "compiler/Support/Files.h"
#include "harness/sim/Diagnosis.h"
#include "harness/sim/GlobalMemory.h"
#include "harness/sim/Mesh.h"
#include "harness/sim/Standstill.h"
#include "harness/sim/Timeline.h"
#include "harness/sim/WaitChain.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Threading.h"

#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace hilt {
namespace {

GlobalMemory::Timing getTiming(const Config &config) {
  auto get = [&](StringRef key) {
    return static_cast<uint32_t>(config.getInteger(key));
  };
  return {.latency = get("hw.global_latency"),
          .bytesPerCycle = get("hw.global_bytes"),
          .linkBytes = get("hw.link_bytes")};
}

/// Better a message now than the system killing the process later.
Error checkHostMemory(const Model &model, MeshShape shape) {
  constexpr uint64_t MiB = 1 << 20;
  uint64_t needed =
      model.getTable().instanceBytes *
      (model.getKind() == ModelKind::Exact ? 1 : shape.getNumTiles());
  uint64_t present = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0)
    present = std::min<uint64_t>(present, cap.rlim_cur);
  if (needed <= present)
    return Error::success();
  return fail(Status::Error,
              "simulating {0} tiles of this size takes {1} MiB, but this "
              "process may have {2}",
              shape.getNumTiles(), needed / MiB, present / MiB);
}

/// The harness copies flits by their size, so a user's top must keep to it.
Error checkPorts(const Model &model, const Config &config) {
  const Instance instance(model, "ports", 0);
  const HiltPorts &ports = instance.getPorts();
  const bool isFlat = model.getKind() == ModelKind::Exact;
  const size_t links = isFlat ? config.getMesh().rows : flit::NumDirections;
  const size_t flitBytes = sizeof(flit::FlitRoute) +
                           sizeof(flit::FlitOperands) +
                           config.getInteger("hw.link_bytes");
  if (!isFlat && (!ports.skipped || ports.networks[1].count != links))
    return fail(Status::Invalid,
                "'{0}' needs skipped_i and four neighbour links; see "
                "docs/own-rtl/tile.md",
                model.getTop());
  if (ports.networks[0].count != links ||
      ports.networks[0].flitBytes < flitBytes)
    return fail(Status::Invalid,
                "'{0}' has {1} links with flits of {2} bytes, but needs {3} "
                "with at least {4}; see docs/own-rtl/tile.md",
                model.getTop(), ports.networks[0].count,
                ports.networks[0].flitBytes, links, flitBytes);
  return Error::success();
}

/// Helpers spin, which is a waste unless each has many tiles.
unsigned chooseThreads(MeshShape shape) {
  constexpr unsigned TilesPerThread = 24;
  return std::clamp(shape.getNumTiles() / TilesPerThread, 1U,
                    heavyweight_hardware_concurrency().compute_thread_count());
}

/// Verilator's writer deletes whatever has the file's name, be it a link or a
/// device, and would not say that it cannot write. Returns the name to give it.
Expected<std::string> prepareWavesFile(StringRef path) {
  if (sys::fs::exists(path) && !sys::fs::is_regular_file(path))
    return fail(Status::Invalid, "cannot write {0}: waves need a regular file",
                path);
  if (Error error = writeFile(path, [](raw_ostream &) {}))
    return error;
  SmallString<128> real;
  if (std::error_code code = sys::fs::real_path(path, real))
    return fail(Status::Invalid, "cannot write {0}: {1}", path, code.message());
  return std::string(real);
}

SmallVector<Link> getMemoryLinks(Mesh &mesh) {
  SmallVector<Link> links;
  for (unsigned row = 0; row < mesh.getShape().rows; ++row)
    links.push_back(mesh.getMemoryLink(row));
  return links;
}

/// A mesh and its global memory, from reset to the end of a program.
class Run {
public:
  Run(const MeshSetup &setup, GlobalMemory::Timing timing,
      MutableArrayRef<uint8_t> bytes, const SimulationOptions &options)
      : options(options), mesh(Mesh::create(setup)),
        memory(bytes, timing, getMemoryLinks(*mesh), setup.stalls),
        standstill(*mesh),
        // The flat model is the measure of the other, so it skips nothing.
        skipsIdleTime(setup.model.getKind() != ModelKind::Exact &&
                      !options.watch.isOn()) {
    if (options.checkWrite)
      memory.setObserver([this](const GlobalWrite &write) {
        if (objection)
          return;
        objection = this->options.checkWrite(write);
        if (objection)
          *objection += locateSender(write);
      });
  }

  Error execute(ArrayRef<unsigned> watched);
  SimulationResult report();

private:
  void runToEnd();
  /// Clocks the mesh until the run ends or `cycles` reaches `limit`.
  Status runUntil(uint64_t limit);
  std::string explain(SimulationResult &result);
  std::string locateSender(const GlobalWrite &request);

  const SimulationOptions &options;
  std::unique_ptr<Mesh> mesh;
  GlobalMemory memory;
  Standstill standstill;
  bool skipsIdleTime;
  std::unique_ptr<Waves> waves;
  Timeline *timeline = nullptr;

  uint64_t cycles = 0;
  Status status = Status::Pass;
  std::optional<std::string> objection;
};

Status Run::runUntil(uint64_t limit) {
  while (cycles < limit) {
    const bool isWatched = options.watch.covers(cycles);
    if (timeline && isWatched)
      timeline->sample(cycles);
    memory.step(cycles);
    const Mesh::State state =
        mesh->step(cycles++, isWatched ? waves.get() : nullptr);
    if (state.anyTrapped || memory.getFault())
      return Status::Trap;
    if (objection)
      return Status::Mismatch;
    if (state.allHalted)
      return Status::Pass;

    if (state.allAsleep) {
      const std::optional<uint64_t> next = memory.findNextEvent(cycles);
      if (!next)
        return Status::Deadlock;
      if (skipsIdleTime) {
        memory.skip(std::min(*next, limit) - cycles);
        cycles = std::min(*next, limit);
      }
    } else if (cycles >= standstill.getNextCheck() &&
               standstill.check(cycles) && !memory.findNextEvent(cycles)) {
      return Status::Deadlock;
    }
  }
  return !memory.findNextEvent(cycles) && standstill.prove() ? Status::Deadlock
                                                             : Status::Timeout;
}

void Run::runToEnd() {
  while (true) {
    const uint64_t before = memory.getWrittenBytes();
    status = runUntil(SaturatingAdd(cycles, options.maxCycles));
    const uint64_t written = memory.getWrittenBytes();
    if (status != Status::Timeout || written == before ||
        written > options.usefulWriteBytes)
      return;
  }
}

Error Run::execute(ArrayRef<unsigned> watched) {
  const Watch &watch = options.watch;
  if (!watch.wavesFile.empty()) {
    Expected<std::string> path = prepareWavesFile(watch.wavesFile);
    if (!path)
      return path.takeError();
    waves = mesh->openWaves(*path, watched);
  }
  if (watch.traceFile.empty()) {
    runToEnd();
    return Error::success();
  }
  return writeFile(watch.traceFile, [&](raw_ostream &os) {
    Timeline written(*mesh, watched, os);
    timeline = &written;
    runToEnd();
    std::exchange(timeline, nullptr)->finish();
  });
}

/// The request is a while old, so this is a hint and no more.
std::string Run::locateSender(const GlobalWrite &request) {
  const unsigned tile = request.tile.getNumber(mesh->getShape());
  if (tile >= mesh->getShape().getNumTiles())
    return "";
  return options.names.locateAfter(
      request.isFromCore ? "\n  its core is now in "
                         : "\n  its DMA's last work is for ",
      mesh->probe(request.isFromCore ? status::ProbePc : status::ProbeDmaPc,
                  tile));
}

std::string Run::explain(SimulationResult &result) {
  if (const std::optional<GlobalWrite> &fault = memory.getFault())
    return formatv("{0} asked global memory for the out-of-range address "
                   "{1:x8} in cycle {2}{3}",
                   fault->tile.getName(), fault->address, cycles,
                   locateSender(*fault));
  switch (status) {
  case Status::Mismatch:
    return *objection;
  case Status::Trap:
    return describeTrap(*mesh, options.names, result);
  case Status::Deadlock: {
    result.fullStreams = findFullStreams(*mesh);
    const std::string chain = describeWaitChain(*mesh, options.names);
    return formatv("nothing can move after cycle {0}:{1}", cycles,
                   chain.empty() ? describeWaits(*mesh, options.names) : chain);
  }
  case Status::Timeout:
    return formatv("the run reached its limit of {0} cycles:{1}", cycles,
                   describeWaits(*mesh, options.names));
  default:
    return "";
  }
}

SimulationResult Run::report() {
  SimulationResult result{.status = status,
                          .cycles = cycles,
                          .activeTileCycles = mesh->getActiveTileCycles(),
                          .busiestLinkBytes = memory.getBusiestLinkBytes()};
  result.tiles = readCounters(*mesh, cycles);
  for (const TileCounters &tile : result.tiles)
    addCounters(tile.counters, result.counters);
  result.message = explain(result);
  if (options.inspect)
    options.inspect(*mesh);
  return result;
}

} // namespace

SmallVector<uint32_t> getStraps(const Config &config, size_t globalBytes) {
  SmallVector<uint32_t> straps(status::NumStraps);
  straps[status::StrapMeshCols] = config.getMesh().columns;
  straps[status::StrapMeshRows] = config.getMesh().rows;
  straps[status::StrapGlobalBytes] = globalBytes;
  for (const Parameter &parameter : config.getTarget().parameters)
    if (parameter.rtl.strap)
      straps[*parameter.rtl.strap] = config.getInteger(parameter.name);
  return straps;
}

Expected<SimulationResult> simulate(const Model &model, const Config &config,
                                    ArrayRef<TileSegment> segments,
                                    MutableArrayRef<uint8_t> globalMemory,
                                    const SimulationOptions &options) {
  const MeshShape shape = config.getMesh();
  if (Error error = checkHostMemory(model, shape))
    return error;
  if (Error error = checkPorts(model, config))
    return error;
  Expected<std::vector<unsigned>> watched = options.watch.getTiles(shape);
  if (!watched)
    return watched.takeError();

  const SmallVector<uint32_t> straps = getStraps(config, globalMemory.size());
  Run run({.model = model,
           .shape = shape,
           .straps = straps,
           .segments = segments,
           .stalls = Stalls(options.stallSeed),
           .threads = options.threads ? options.threads : chooseThreads(shape)},
          getTiming(config), globalMemory, options);
  if (Error error = run.execute(*watched))
    return error;
  return run.report();
}

} // namespace hilt
