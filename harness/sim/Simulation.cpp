#include "harness/sim/Simulation.h"

#include "compiler/Target/TileStatus.h"
#include "harness/sim/Diagnosis.h"
#include "harness/sim/GlobalMemory.h"
#include "harness/sim/Mesh.h"

#include "llvm/Support/MathExtras.h"

#include <unistd.h>

using namespace llvm;

namespace hilt {
namespace {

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
  if (needed <= present)
    return Error::success();
  return fail(Status::Error,
              "simulating {0} tiles of this size takes {1} MiB, but this "
              "machine has {2}",
              shape.getNumTiles(), needed / MiB, present / MiB);
}

/// Clocks the mesh until the run ends or `cycles` reaches `maxCycles`.
Status runUntil(Mesh &mesh, GlobalMemory &memory, uint64_t maxCycles,
                uint64_t &cycles) {
  while (cycles < maxCycles) {
    memory.step(cycles);
    Mesh::State state = mesh.step(cycles++);
    if (state.anyTrapped || memory.getFault())
      return Status::Trap;
    if (state.allHalted)
      return Status::Pass;
    if (state.allAsleep && memory.isIdle())
      return Status::Deadlock;
  }
  return Status::Timeout;
}

Status runToEnd(Mesh &mesh, GlobalMemory &memory,
                const SimulationOptions &options, uint64_t &cycles) {
  while (true) {
    uint64_t before = memory.getWrittenBytes();
    Status status = runUntil(mesh, memory,
                             SaturatingAdd(cycles, options.maxCycles), cycles);
    uint64_t written = memory.getWrittenBytes();
    if (status != Status::Timeout || written == before ||
        written > options.usefulWriteBytes)
      return status;
  }
}

} // namespace

Expected<SimulationResult> simulate(const Model &model, const Config &config,
                                    ArrayRef<TileSegment> segments,
                                    MutableArrayRef<uint8_t> globalMemory,
                                    const SimulationOptions &options) {
  MeshShape shape = config.getMesh();
  if (Error error = checkHostMemory(model, shape))
    return error;
  Stalls stalls(options.stallSeed);
  std::unique_ptr<Mesh> mesh = Mesh::create(
      model, shape, getStraps(config, globalMemory.size()), segments, stalls);
  SmallVector<Link> links;
  for (unsigned row = 0; row < shape.rows; ++row)
    links.push_back(mesh->getMemoryLink(row));
  GlobalMemory memory(globalMemory, getTiming(config), links, stalls);

  SimulationResult result;
  result.status = runToEnd(*mesh, memory, options, result.cycles);
  result.activeTileCycles = mesh->getActiveTileCycles();
  result.counters = sumCounters(*mesh, shape, result.cycles);
  if (options.perTile)
    for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile)
      result.tiles.push_back(
          {.x = tile % shape.columns,
           .y = tile / shape.columns,
           .counters = readCounters(*mesh, tile, result.cycles)});

  if (result.status == Status::Deadlock)
    result.fullStreams = findFullStreams(*mesh, shape);

  if (std::optional<uint32_t> address = memory.getFault())
    result.message = formatv("global memory was asked for the out-of-range "
                             "address {0:x8} in cycle {1}",
                             *address, result.cycles);
  else if (result.status == Status::Trap)
    describeTrap(*mesh, shape, result);
  else if (result.status == Status::Deadlock)
    result.message = formatv("nothing can move after cycle {0}:{1}",
                             result.cycles, describeWaits(*mesh, shape));
  else if (result.status == Status::Timeout)
    result.message = formatv("the run reached its limit of {0} cycles:{1}",
                             result.cycles, describeWaits(*mesh, shape));
  return result;
}

} // namespace hilt
