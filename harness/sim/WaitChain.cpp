#include "harness/sim/WaitChain.h"

#include "compiler/Target/Flit.h"
#include "compiler/runtime/Launch.h"

#include "llvm/ADT/Sequence.h"

#include <array>
#include <map>

using namespace llvm;

namespace hilt {
namespace {

enum class Kind { Core, Dma, Vector, Crossbars, Interface, Router };

struct Unit {
  auto operator<=>(const Unit &) const = default;

  unsigned tile = 0;
  Kind kind = Kind::Core;
  unsigned channel = 0;
};

struct Wait {
  /// Has the unit as its subject.
  std::string text;
  /// Who could end the wait.
  std::optional<Unit> holder = std::nullopt;
};

/// Reads from the probes what one unit waits for.
class Inspector {
public:
  Inspector(Mesh &mesh, const ProgramNames &names) : mesh(mesh), names(names) {}

  Wait inspect(Unit unit) {
    switch (unit.kind) {
    case Kind::Core:
      return inspectCore(unit.tile);
    case Kind::Dma:
      return inspectChannel(unit);
    case Kind::Vector:
      return inspectPorts(unit, {status::VectorWrite, status::VectorReadA,
                                 status::VectorReadB, status::VectorReadC});
    case Kind::Crossbars:
      return inspectPorts(unit, {status::CrossbarWrite, status::CrossbarRead});
    case Kind::Interface:
      return inspectPorts(unit, {status::NetworkWrite});
    case Kind::Router:
      return inspectRouter(unit.tile);
    }
    llvm_unreachable("every kind is handled");
  }

  static std::string nameUnit(Unit unit) {
    constexpr std::array Names{
        "the core",   "DMA channel ",          "the vector unit",
        "a crossbar", "the network interface", "the router"};
    return Names[to_underlying(unit.kind)] +
           (unit.kind == Kind::Dma ? std::to_string(unit.channel) : "");
  }

  /// Where in the kernel the unit's work comes from, or nothing.
  std::string locate(Unit unit) {
    auto at = [&](StringRef prefix, status::Probe pc) {
      return names.locateAfter(prefix, mesh.probe(pc, unit.tile));
    };
    switch (unit.kind) {
    case Kind::Core:
      return at(", at ", status::ProbePc);
    case Kind::Vector:
      return at(", at ", status::ProbeVectorPc);
    case Kind::Dma:
      return at(", at or before ", status::ProbeDmaPc);
    case Kind::Crossbars:
      return at(", at or before ", status::ProbeCrossbarPc);
    default:
      return "";
    }
  }

  /// Whether the core has nothing left to do, or only to hear from the others.
  bool hasFinished(unsigned tile) {
    return mesh.getStatus(tile).halted ||
           getAwaitedEvent(tile) == runtime::WakeEvent ||
           getAwaitedEvent(tile) == runtime::JoinEvent;
  }

private:
  auto getTiles() const { return seq(mesh.getShape().getNumTiles()); }
  /// A mask of regmap::FenceBit.
  uint32_t getBusy(unsigned tile) {
    return Hi_32(mesh.probe(status::ProbeWaits, tile));
  }
  status::ChannelStatus getChannel(unsigned tile, unsigned channel) {
    return mesh.probeAs<status::ChannelStatus>(status::ProbeChannels + channel,
                                               tile);
  }
  status::StreamStatus getStream(unsigned tile, unsigned stream) {
    return mesh.probeAs<status::StreamStatus>(status::ProbeStreams + stream,
                                              tile);
  }
  std::optional<unsigned> getAwaitedEvent(unsigned tile) {
    const auto store =
        mesh.probeAs<status::StoreStatus>(status::ProbeStore, tile);
    const uint32_t event = (store.offset - regmap::RegWait) / 4;
    if (!store.valid || event >= regmap::NumEvents)
      return std::nullopt;
    return event;
  }

  /// The first unit of a mask of regmap::FenceBit.
  std::optional<Unit> findUnit(unsigned tile, uint32_t mask) {
    if (mask == 0)
      return std::nullopt;
    const unsigned bit = std::countr_zero(mask);
    if (bit < regmap::FenceVector)
      return Unit{tile, Kind::Dma, bit};
    if (bit == regmap::FenceCoreStores)
      return Unit{tile, Kind::Router};
    return Unit{tile,
                bit == regmap::FenceVector ? Kind::Vector : Kind::Crossbars};
  }

  std::optional<Unit>
  findChannel(unsigned tile, function_ref<bool(status::ChannelStatus)> test) {
    for (unsigned channel : seq(regmap::NumDmaChannels))
      if (status::ChannelStatus first = getChannel(tile, channel);
          first.queued && test(first))
        return Unit{tile, Kind::Dma, channel};
    return std::nullopt;
  }

  /// A vector unit or a crossbar that has work, other than `waiter`.
  std::optional<Unit> findComputing(unsigned tile, Unit waiter) {
    uint32_t mask = 0;
    if (waiter != Unit{tile, Kind::Vector})
      mask |= 1 << regmap::FenceVector;
    if (waiter != Unit{tile, Kind::Crossbars})
      mask |= UINT32_MAX << regmap::FenceCrossbar;
    return findUnit(tile, getBusy(tile) & mask);
  }

  std::string nameFifo(unsigned tile, unsigned stream) {
    const unsigned tag = getStream(tile, stream).tag;
    const uint64_t levels = mesh.probe(status::ProbeLevels + stream, tile);
    const uint64_t level = Lo_32(levels), capacity = level + Hi_32(levels);
    if (capacity == 0)
      return formatv("FIFO {0} of {1}, which is not open", stream,
                     mesh.nameTile(tile));
    return formatv("FIFO {0} of {1}, which holds {2} of {3} bytes",
                   tag != 0 && tag <= names.streams.size()
                       ? "'" + names.streams[tag - 1] + "'"
                       : std::to_string(stream),
                   mesh.nameTile(tile), level, capacity);
  }

  /// If no unit has a descriptor for a FIFO, the core has yet to queue one.
  Wait awaitRoom(Unit waiter, unsigned tile, unsigned stream) {
    std::optional<Unit> consumer = findChannel(tile, [&](auto channel) {
      return channel.fromStream && channel.sourceStream == stream;
    });
    if (!consumer)
      consumer = findComputing(tile, waiter);
    return {"waits for room in " + nameFifo(tile, stream),
            consumer.value_or(Unit{tile})};
  }

  Wait awaitData(Unit waiter, unsigned stream) {
    Unit producer =
        findComputing(waiter.tile, waiter).value_or(Unit{waiter.tile});
    if (const auto opened = getStream(waiter.tile, stream);
        opened.hasProducer) {
      const unsigned tile =
          TilePosition{opened.producerX, opened.producerY}.getNumber(
              mesh.getShape());
      producer = tile < mesh.getShape().getNumTiles() ? Unit{tile} : producer;
      if ((getBusy(producer.tile) >> opened.producerChannel) & 1)
        producer = {producer.tile, Kind::Dma, opened.producerChannel};
    }
    return {"waits for data in " + nameFifo(waiter.tile, stream), producer};
  }

  Wait awaitNetwork(StringRef what) {
    for (unsigned tile : getTiles())
      if (mesh.probeAs<status::RouterStatus>(status::ProbeRouter, tile).waiting)
        return {("waits for " + what).str(), Unit{tile, Kind::Router}};
    return {("waits for " + what + ", but no router holds a flit").str()};
  }

  std::optional<Wait> findAccess(Unit unit,
                                 ArrayRef<status::MemoryPort> ports) {
    for (status::MemoryPort port : ports) {
      const auto access = mesh.probeAs<status::AccessStatus>(
          unsigned{status::ProbeAccesses} + port, unit.tile);
      if (!access.valid)
        continue;
      const uint32_t address = access.address;
      const uint32_t stream =
          (address - regmap::StreamBase) / regmap::StreamSpacing;
      if (stream >= regmap::NumStreams)
        return Wait{formatv("waits for the scratchpad at {0:x8}", address)};
      if (port >= status::CoreWrite)
        return awaitRoom(unit, unit.tile, stream);
      return awaitData(unit, stream);
    }
    return std::nullopt;
  }

  Wait inspectPorts(Unit unit, ArrayRef<status::MemoryPort> ports) {
    return findAccess(unit, ports)
        .value_or(Wait{"has work, but asks for nothing and does not finish"});
  }

  Wait inspectChannel(Unit unit) {
    const status::ChannelStatus channel = getChannel(unit.tile, unit.channel);
    const unsigned peer = TilePosition{static_cast<unsigned>(channel.xFirst),
                                       static_cast<unsigned>(channel.yFirst)}
                              .getNumber(mesh.getShape());
    if (channel.needsCredit && peer < mesh.getShape().getNumTiles())
      return awaitRoom(unit, peer, channel.destinationStream);
    if (channel.needsData)
      return awaitData(unit, channel.sourceStream);
    return awaitNetwork(channel.awaitsAnswers ? "an answer" : "the network");
  }

  Wait inspectRouter(unsigned tile) {
    constexpr std::array Sides{"west", "east", "north", "south", "local"};
    const auto router =
        mesh.probeAs<status::RouterStatus>(status::ProbeRouter, tile);
    if (!router.waiting)
      return {"holds no flit"};
    if (!router.withoutCredit)
      return {"holds a flit that it does not send"};
    const unsigned side =
        std::countr_zero(router.withoutCredit) / flit::NumChannels;
    Wait wait{formatv("has no credit for its {0} link", Sides[side])};
    if (side == flit::Local)
      wait.holder = Unit{tile, Kind::Interface};
    else if (std::optional<unsigned> far = mesh.getNeighbour(tile, side))
      wait.holder = Unit{*far, Kind::Router};
    return wait;
  }

  Wait awaitEvent(unsigned tile, unsigned event, uint32_t count) {
    if (event == runtime::WakeEvent || event == runtime::JoinEvent) {
      Wait wait{"waits for the other tiles"};
      for (unsigned other : reverse(getTiles()))
        if (!hasFinished(other))
          wait.holder = Unit{other};
      return wait;
    }
    Wait wait{formatv("waits for a count of {0} on event {1}", count, event),
              findChannel(
                  tile, [&](auto first) { return first.doneEvent == event; })};
    const auto [x, y] = TilePosition::get(tile, mesh.getShape());
    for (unsigned sender : getTiles())
      if (!wait.holder)
        wait.holder = findChannel(sender, [&](auto first) {
          return first.arrivalEvent == event && first.xFirst <= x &&
                 x <= first.xLast && first.yFirst <= y && y <= first.yLast;
        });
    if (!wait.holder)
      wait.holder = findComputing(tile, Unit{tile});
    if (!wait.holder)
      wait.holder = findUnit(tile, getBusy(tile));
    if (!wait.holder)
      wait.text += ", which no unit is about to signal";
    return wait;
  }

  Wait inspectCore(unsigned tile) {
    if (mesh.getStatus(tile).halted)
      return {"has halted"};
    const auto store =
        mesh.probeAs<status::StoreStatus>(status::ProbeStore, tile);
    const uint32_t data = store.data;
    if (std::optional<unsigned> event = getAwaitedEvent(tile))
      return awaitEvent(tile, *event, data);
    switch (store.valid ? store.offset : uint32_t{regmap::RegTileX}) {
    case regmap::RegFence:
      return {"waits at a fence", findUnit(tile, getBusy(tile) & data)};
    case regmap::RegHalt:
      return {"waits to halt", findUnit(tile, getBusy(tile))};
    case regmap::RegDmaStart:
      return {"waits for room in a queue",
              Unit{tile, Kind::Dma,
                   std::bit_cast<regmap::DmaControl>(data).channel}};
    case regmap::RegVectorStart:
      return {"waits for room in a queue", Unit{tile, Kind::Vector}};
    case regmap::RegCrossbarStart:
      return {"waits for room in a queue", Unit{tile, Kind::Crossbars}};
    default:
      break;
    }
    if (auto wait = findAccess({tile}, {status::CoreWrite, status::CoreRead}))
      return *wait;
    if ((mesh.probe(status::ProbeWaits, tile) >> status::CoreMemoryStalls) & 1)
      return awaitNetwork("global memory");
    return {"does not finish its instruction"};
  }

  Mesh &mesh;
  const ProgramNames &names;
};

/// Units, each of which waits for the next.
struct Chain {
  std::vector<std::pair<Unit, Wait>> steps;
  /// Where in `steps` the last one's holder stands.
  std::optional<size_t> cycleStart;
};

/// One that closes a cycle, or else the longest.
Chain findChain(Inspector &inspector, unsigned numTiles) {
  constexpr size_t MaxStarts = 64;
  std::map<Unit, Wait> waits;
  auto follow = [&](Unit start) {
    Chain chain;
    std::map<Unit, size_t> places;
    std::optional<Unit> unit = start;
    for (; unit && places.emplace(*unit, places.size()).second;
         unit = waits[*unit].holder) {
      if (!waits.contains(*unit))
        waits[*unit] = inspector.inspect(*unit);
      chain.steps.emplace_back(*unit, waits[*unit]);
    }
    if (unit)
      chain.cycleStart = places[*unit];
    return chain;
  };

  const auto starts =
      to_vector(make_filter_range(seq(numTiles), [&](unsigned tile) {
        return !inspector.hasFinished(tile);
      }));
  Chain best = follow({starts.empty() ? 0 : starts.front()});
  for (unsigned tile : ArrayRef(starts).take_front(MaxStarts))
    if (Chain chain = follow({tile});
        !best.cycleStart &&
        (chain.cycleStart || chain.steps.size() > best.steps.size()))
      best = std::move(chain);
  return best;
}

} // namespace

std::string describeWaitChain(Mesh &mesh, const ProgramNames &names) {
  constexpr size_t MaxLines = 40;
  if (mesh.probe(status::ProbePc, 0) == 0)
    return "";
  Inspector inspector(mesh, names);
  const auto [steps, cycleStart] =
      findChain(inspector, mesh.getShape().getNumTiles());

  std::string text;
  for (size_t i = steps.size() - std::min(steps.size(), MaxLines);
       i < steps.size(); ++i) {
    const auto &[unit, wait] = steps[i];
    text += formatv("\n  {0}. {1}: {2} {3}", i + 1, mesh.nameTile(unit.tile),
                    Inspector::nameUnit(unit), wait.text);
    const bool isCulprit = i + 1 == steps.size() && !cycleStart;
    if (unit.kind == Kind::Core || isCulprit)
      text += inspector.locate(unit);
  }
  if (cycleStart)
    text += formatv("\n  and so for {0} again", *cycleStart + 1);
  return text;
}

} // namespace hilt
