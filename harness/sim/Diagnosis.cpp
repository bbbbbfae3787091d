#include "harness/sim/Diagnosis.h"

#include "compiler/Target/RegisterMap.h"
#include "compiler/Target/TileStatus.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hilt {
namespace {

constexpr unsigned MaxTilesListed = 8;

/// What it means that a cycle counter is counting.
constexpr std::array<std::pair<status::Counter, StringLiteral>, 9> Waits{{
    {status::CoreWaitCycles, "the core waits for an event or a fence"},
    {status::CoreQueueStalls, "the core waits for room in a queue"},
    {status::CoreMemoryStalls, "the core waits for memory"},
    {status::VectorBusyCycles, "the vector unit is busy"},
    {status::CrossbarBusyCycles, "a crossbar is busy"},
    {status::StreamEmptyStalls, "a unit reads an empty stream"},
    {status::StreamFullStalls, "a unit writes a full stream"},
    {status::DmaCreditStalls, "a DMA channel has no credit"},
    {status::NetworkStalls, "a flit waits for a link"},
}};

/// By the exception codes of the RISC-V privileged specification.
StringRef nameException(unsigned cause) {
  switch (cause) {
  case 0:
    return "jump to the misaligned address";
  case 1:
    return "fetch from the out-of-range address";
  case 2:
    return "illegal instruction";
  case 4:
    return "load from the misaligned address";
  case 5:
    return "load from the out-of-range address";
  case 6:
    return "store to the misaligned address";
  case 7:
    return "store to the out-of-range address";
  default:
    return "breakpoint or environment call with value";
  }
}

StringRef nameUnit(uint32_t startRegister) {
  switch (startRegister) {
  case regmap::RegDmaStart:
    return "the DMA";
  case regmap::RegStreamOpen:
    return "a stream";
  case regmap::RegCrossbarStart:
    return "a crossbar";
  default:
    return "the vector unit";
  }
}

/// The unit whose port asks for `address`, and the probe that tells where its
/// descriptor was queued.
std::pair<StringRef, std::optional<status::Probe>>
findAccessor(Mesh &mesh, unsigned tile, uint32_t address) {
  auto asks = [&](auto... ports) {
    return any_of(std::array{ports...}, [&](status::MemoryPort port) {
      const auto access = mesh.probeAs<status::AccessStatus>(
          unsigned{status::ProbeAccesses} + port, tile);
      return access.valid && access.address == address;
    });
  };
  if (asks(status::VectorReadA, status::VectorReadB, status::VectorReadC,
           status::VectorWrite))
    return {"the vector unit", status::ProbeVectorPc};
  if (asks(status::CrossbarRead, status::CrossbarWrite))
    return {"a crossbar", status::ProbeCrossbarPc};
  if (asks(status::DmaRead))
    return {"the DMA", status::ProbeDmaPc};
  return {asks(status::NetworkWrite) ? "an arriving flit" : "a unit",
          std::nullopt};
}

std::string explainAccess(Mesh &mesh, unsigned tile, uint32_t address,
                          const ProgramNames &names) {
  const auto [unit, origin] = findAccessor(mesh, tile, address);
  StringRef link = "; its last work was for ";
  if (!origin)
    link = ", while the core was in ";
  else if (origin == status::ProbeVectorPc)
    link = ", for ";
  const uint32_t pc = mesh.probe(origin.value_or(status::ProbeTrapPc), tile);
  return formatv("{0} accessed the out-of-range address {1:x8}{2}", unit,
                 address, names.locateAfter(link, pc));
}

std::string explain(Mesh &mesh, unsigned tile, const ProgramNames &names) {
  const auto trap = mesh.probeAs<status::Trap>(status::ProbeTrap, tile);
  const uint32_t value = trap.value;
  const uint32_t pc = mesh.probe(status::ProbeTrapPc, tile);
  switch (trap.kind) {
  case status::TrapCore:
    return formatv("{0} {1:x8} at pc {2:x8}{3}", nameException(trap.cause),
                   value, pc, names.locateAfter(", in ", pc));
  case status::TrapHalt:
    return formatv("the program halted with code {0}", value);
  case status::TrapDescriptor:
    return formatv("{0} was given a descriptor that is out of range, or that "
                   "it cannot carry out{1}",
                   nameUnit(value), names.locateAfter(", in ", pc));
  default:
    return explainAccess(mesh, tile, value, names);
  }
}

} // namespace

std::string nameCounter(unsigned counter) {
#define HILT_NAME(Name) #Name,
  constexpr std::array Names{HILT_COUNTER_LIST(HILT_NAME)};
#undef HILT_NAME
  return convertToSnakeFromCamelCase(Names[counter]);
}

std::vector<TileCounters> readCounters(Mesh &mesh, uint64_t cycles) {
  std::vector<TileCounters> tiles;
  std::vector<uint64_t> counting;
  for (unsigned tile = 0; tile < mesh.getShape().getNumTiles(); ++tile) {
    const auto [x, y] = TilePosition::get(tile, mesh.getShape());
    tiles.push_back({.x = x, .y = y});
    counting.push_back(mesh.probe(status::ProbeWaits, tile));
  }
  for (unsigned counter = 0; counter < status::NumCounters; ++counter) {
    const std::string name = nameCounter(counter);
    for (auto [number, tile] : enumerate(tiles)) {
      uint64_t count =
          mesh.probe(unsigned{status::ProbeCounters} + counter, number);
      // A tile that sleeps has yet to count how long it has waited.
      if ((counting[number] >> counter) & 1)
        count += mesh.getSkippedCycles(number, cycles);
      tile.counters[name] = count;
    }
  }
  return tiles;
}

std::string describeTrap(Mesh &mesh, const ProgramNames &names,
                         SimulationResult &result) {
  if (std::optional<Mesh::RtlFailure> failure = mesh.findRtlFailure())
    return formatv("the RTL{0} stopped in cycle {1}: {2}",
                   failure->tile ? " of " + mesh.nameTile(*failure->tile) : "",
                   result.cycles, StringRef(failure->text).trim());
  for (unsigned tile = 0; tile < mesh.getShape().getNumTiles(); ++tile) {
    if (!mesh.getStatus(tile).trapped)
      continue;
    if (const auto trap = mesh.probeAs<status::Trap>(status::ProbeTrap, tile);
        trap.kind == status::TrapHalt)
      result.haltCode = uint32_t{trap.value};
    return formatv("{0} trapped in cycle {1}: {2}", mesh.nameTile(tile),
                   result.cycles, explain(mesh, tile, names));
  }
  return "a tile reported a trap, and took it back";
}

std::set<unsigned> findFullStreams(Mesh &mesh) {
  std::set<unsigned> tags;
  for (unsigned number = 0; number < regmap::NumStreams; ++number)
    for (unsigned tile = 0; tile < mesh.getShape().getNumTiles(); ++tile)
      if (const auto stream = mesh.probeAs<status::StreamStatus>(
              status::ProbeStreams + number, tile);
          stream.full && stream.tag != 0)
        tags.insert(stream.tag);
  return tags;
}

std::string describeWaits(Mesh &mesh, const ProgramNames &names) {
  std::string text;
  unsigned running = 0;
  for (unsigned tile = 0; tile < mesh.getShape().getNumTiles(); ++tile) {
    if (mesh.getStatus(tile).halted || ++running > MaxTilesListed)
      continue;
    uint64_t counting = mesh.probe(status::ProbeWaits, tile);
    SmallVector<StringRef> causes;
    for (auto [counter, cause] : Waits)
      if ((counting >> counter) & 1)
        causes.push_back(cause);
    text +=
        formatv("\n  {0}: {1}{2}", mesh.nameTile(tile),
                causes.empty() ? "the core is running" : join(causes, "; "),
                names.locateAfter(", at ", mesh.probe(status::ProbePc, tile)));
  }
  if (running > MaxTilesListed)
    text += formatv("\n  and {0} more tiles", running - MaxTilesListed);
  return text;
}

} // namespace hilt
