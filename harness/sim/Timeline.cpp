#include "harness/sim/Timeline.h"

#include "compiler/Target/RegisterMap.h"

using namespace llvm;

namespace hilt {

/// No cycle counter has this bit.
static constexpr unsigned CoreRuns = status::CoreInstructions;
static constexpr unsigned FirstBusyBit = 32;
static constexpr unsigned MaxCrossbars = 32 - regmap::FenceCrossbar;

Timeline::Timeline(Mesh &mesh, ArrayRef<unsigned> numbers, raw_ostream &os)
    : mesh(mesh), json(os) {
  addTrack("core", {{CoreRuns, "runs"},
                    {status::CoreWaitCycles, "waits for an event or a fence"},
                    {status::CoreQueueStalls, "waits for a queue"},
                    {status::CoreMemoryStalls, "waits for memory"}});
  addTrack("vector unit", {{status::VectorBusyCycles, "computes"}});
  for (unsigned channel = 0; channel < regmap::NumDmaChannels; ++channel)
    addTrack(formatv("DMA channel {0}", channel).str(),
             {{FirstBusyBit + regmap::FenceDma + channel, "moves"}});
  for (unsigned crossbar = 0; crossbar < MaxCrossbars; ++crossbar)
    addTrack(formatv("crossbar {0}", crossbar).str(),
             {{FirstBusyBit + regmap::FenceCrossbar + crossbar, "works"}});
  for (auto [counter, cause] :
       {std::pair{status::CrossbarProgramCycles, "weight programming"},
        {status::StreamEmptyStalls, "stall: empty stream"},
        {status::StreamFullStalls, "stall: full stream"},
        {status::DmaCreditStalls, "stall: no credit"},
        {status::NetworkStalls, "stall: network"},
        {status::BankConflictStalls, "stall: bank conflict"}})
    addTrack(cause, {{counter, cause}});

  json.objectBegin();
  json.attributeBegin("traceEvents");
  json.arrayBegin();
  for (unsigned number : numbers) {
    tiles.push_back({number, 0, std::vector<uint64_t>(activities.size())});
    writeName("process_name", tiles.back(), 0, mesh.nameTile(number));
  }
}

void Timeline::addTrack(StringRef name,
                        ArrayRef<std::pair<unsigned, StringRef>> states) {
  for (auto [bit, state] : states)
    activities.push_back(
        {bit, static_cast<unsigned>(tracks.size()), state.str()});
  tracks.push_back(name.str());
}

/// Perfetto takes 0 for the idle task, and wants threads to differ across
/// processes.
static void writeIds(json::OStream &json, unsigned tile, unsigned track) {
  constexpr unsigned IdsPerTile = 100;
  json.attribute("pid", IdsPerTile * (tile + 1));
  json.attribute("tid", IdsPerTile * (tile + 1) + track + 1);
}

void Timeline::writeName(StringRef kind, const Tile &tile, unsigned track,
                         StringRef name) {
  json.object([&] {
    json.attribute("ph", "M");
    json.attribute("name", kind);
    writeIds(json, tile.number, track);
    json.attributeObject("args", [&] { json.attribute("name", name); });
  });
}

void Timeline::update(Tile &tile, uint64_t bits, uint64_t cycle) {
  const uint64_t changed = std::exchange(tile.bits, bits) ^ bits;
  if (changed == 0)
    return;
  for (auto [activity, since] : zip_equal(activities, tile.since)) {
    if (((changed >> activity.bit) & 1) == 0)
      continue;
    const uint64_t start = std::exchange(since, cycle);
    if ((bits >> activity.bit) & 1)
      continue;
    if (((tile.namedTracks >> activity.track) & 1) == 0)
      writeName("thread_name", tile, activity.track, tracks[activity.track]);
    tile.namedTracks |= uint64_t{1} << activity.track;
    json.object([&] {
      json.attribute("ph", "X");
      json.attribute("name", activity.name);
      writeIds(json, tile.number, activity.track);
      json.attribute("ts", start);
      json.attribute("dur", cycle - start);
    });
  }
}

void Timeline::sample(uint64_t cycle) {
  constexpr uint64_t CoreWaits = 1 << status::CoreWaitCycles |
                                 1 << status::CoreQueueStalls |
                                 1 << status::CoreMemoryStalls;
  for (Tile &tile : tiles) {
    const status::TileStatus state = mesh.getStatus(tile.number);
    if (std::exchange(tile.wasAsleep, state.asleep) && state.asleep)
      continue;
    const uint64_t waits = mesh.probe(status::ProbeWaits, tile.number);
    const bool runs = (waits & CoreWaits) == 0 && !state.halted;
    update(tile, waits | uint64_t{runs} << CoreRuns, cycle);
  }
  endCycle = cycle + 1;
}

void Timeline::finish() {
  for (Tile &tile : tiles)
    update(tile, 0, endCycle);
  json.arrayEnd();
  json.attributeEnd();
  json.objectEnd();
}

} // namespace hilt
