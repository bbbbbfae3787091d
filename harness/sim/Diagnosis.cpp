#include "harness/sim/Diagnosis.h"

#include "compiler/Target/RegisterMap.h"
#include "compiler/Target/TileStatus.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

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

std::string nameTile(unsigned tile, MeshShape shape) {
  return formatv("tile ({0}, {1})", tile % shape.columns, tile / shape.columns);
}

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

std::string explain(status::Trap trap, uint64_t pc) {
  uint32_t value = trap.value;
  switch (trap.kind) {
  case status::TrapCore:
    return formatv("{0} {1:x8} at pc {2:x8}", nameException(trap.cause), value,
                   pc);
  case status::TrapHalt:
    return formatv("the program halted with code {0}", value);
  case status::TrapDescriptor:
    return formatv("{0} was given a descriptor that is out of range, or that "
                   "it cannot carry out",
                   nameUnit(value));
  default:
    return formatv("a unit accessed the out-of-range address {0:x8}", value);
  }
}

} // namespace

Counters readCounters(Mesh &mesh, unsigned tile, uint64_t cycles) {
  Counters counters;
  uint64_t counting = mesh.probe(status::ProbeWaits, tile);
  auto read = [&](StringRef name, status::Counter counter) {
    uint64_t count =
        mesh.probe(unsigned{status::ProbeCounters} + counter, tile);
    // A tile that sleeps has yet to count how long it has waited.
    if ((counting >> counter) & 1)
      count += mesh.getSkippedCycles(tile, cycles);
    counters[convertToSnakeFromCamelCase(name)] = count;
  };
#define READ_COUNTER(Name) read(#Name, status::Name);
  HILT_COUNTER_LIST(READ_COUNTER)
#undef READ_COUNTER
  return counters;
}

Counters sumCounters(Mesh &mesh, MeshShape shape, uint64_t cycles) {
  Counters sums;
  for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile)
    for (const auto &[name, count] : readCounters(mesh, tile, cycles))
      sums[name] += count;
  return sums;
}

void describeTrap(Mesh &mesh, MeshShape shape, SimulationResult &result) {
  for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile) {
    if (!std::bit_cast<status::TileStatus>(mesh.getStatus(tile)).trapped)
      continue;
    auto trap =
        std::bit_cast<status::Trap>(mesh.probe(status::ProbeTrap, tile));
    result.message = formatv(
        "{0} trapped in cycle {1}: {2}", nameTile(tile, shape), result.cycles,
        explain(trap, mesh.probe(status::ProbeTrapPc, tile)));
    if (trap.kind == status::TrapHalt)
      result.haltCode = uint32_t{trap.value};
    return;
  }
}

std::set<unsigned> findFullStreams(Mesh &mesh, MeshShape shape) {
  std::set<unsigned> tags;
  for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile)
    for (unsigned number = 0; number < regmap::NumStreams; ++number) {
      auto stream = std::bit_cast<status::StreamStatus>(static_cast<uint16_t>(
          mesh.probe(status::ProbeStreams + number, tile)));
      if (stream.full && stream.tag != 0)
        tags.insert(stream.tag);
    }
  return tags;
}

std::string describeWaits(Mesh &mesh, MeshShape shape) {
  std::string text;
  unsigned running = 0;
  for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile) {
    if (std::bit_cast<status::TileStatus>(mesh.getStatus(tile)).halted ||
        ++running > MaxTilesListed)
      continue;
    uint64_t counting = mesh.probe(status::ProbeWaits, tile);
    SmallVector<StringRef> causes;
    for (auto [counter, cause] : Waits)
      if ((counting >> counter) & 1)
        causes.push_back(cause);
    text +=
        formatv("\n  {0}: {1}", nameTile(tile, shape),
                causes.empty() ? "the core is running" : join(causes, "; "));
  }
  if (running > MaxTilesListed)
    text += formatv("\n  and {0} more tiles", running - MaxTilesListed);
  return text;
}

} // namespace hilt
