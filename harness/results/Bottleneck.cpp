#include "harness/results/Bottleneck.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace hilt {
namespace {

/// Keeps the greatest load that it is offered.
struct Busiest {
  void offer(double busyCycles, llvm::StringRef name,
             const llvm::Twine &subject) {
    if (busyCycles <= cycles)
      return;
    cycles = busyCycles;
    resource = name;
    text = subject.str();
  }

  double cycles = -1;
  std::string resource;
  std::string text;
};

double getNumber(const Config &config, llvm::StringRef key) {
  const auto *value = std::get_if<int64_t>(&config.getValue(key));
  return value ? std::max<double>(*value, 1) : 1;
}

/// A unit that waits for a stream counts as busy, but does no work.
double getVectorCycles(const Counters &counters) {
  return static_cast<double>(counters.at("vector_busy_cycles")) -
         counters.at("stream_empty_stalls") - counters.at("stream_full_stalls");
}

double getCoreCycles(const Counters &counters, double cycles) {
  return cycles - counters.at("core_wait_cycles") -
         counters.at("core_queue_stalls") - counters.at("core_memory_stalls");
}

void offerTile(const Config &config, double cycles, const TileCounters &tile,
               Busiest &busiest) {
  auto get = [&](const char *name) -> double { return tile.counters.at(name); };
  auto offer = [&](double load, llvm::StringRef name, llvm::StringRef unit,
                   llvm::StringRef verb) {
    if (load > busiest.cycles)
      busiest.offer(load, name,
                    llvm::formatv("{0} of tile ({1}, {2}) {3}", unit, tile.x,
                                  tile.y, verb));
  };
  offer(std::max(getVectorCycles(tile.counters),
                 (get("vector_fp_ops") + get("vector_int_ops")) /
                     getNumber(config, "hw.lanes")),
        "vector_unit", "the vector unit", "works");
  offer(get("crossbar_busy_cycles") - get("crossbar_program_cycles"),
        "crossbars", "the crossbars", "multiply");
  offer(get("crossbar_program_cycles"), "weight_programming", "the crossbars",
        "are programmed");
  offer(getCoreCycles(tile.counters, cycles), "control_core", "the core",
        "runs");
  offer(get("core_memory_stalls"), "core_memory", "the core",
        "waits for its own loads and stores");
  offer((get("dma_bytes") - get("global_bytes")) /
            getNumber(config, "hw.link_bytes"),
        "dma", "the DMA", "sends");
  offer(get("bank_conflict_stalls"), "bank_conflicts", "the banks", "conflict");
}

} // namespace

Bottleneck Bottleneck::find(const Config &config, uint64_t cycles,
                            llvm::ArrayRef<TileCounters> tiles,
                            uint64_t linkBytes) {
  Busiest busiest;
  double globalBytes = 0;
  for (const TileCounters &tile : tiles) {
    offerTile(config, cycles, tile, busiest);
    globalBytes += tile.counters.at("global_bytes");
  }
  busiest.offer(globalBytes / getNumber(config, "hw.global_bytes"),
                "global_memory", "global memory is at its full rate");
  busiest.offer(linkBytes / getNumber(config, "hw.link_bytes"), "memory_link",
                "a link to global memory is full");

  const double share =
      std::min(busiest.cycles / std::max<double>(cycles, 1), 1.0);
  const std::string text =
      llvm::formatv("{0} in {1:P0} of the cycles", busiest.text, share);
  if (share < 0.5)
    return {"latency", share, "nothing is busy for long; at most, " + text};
  return {busiest.resource, share, text};
}

llvm::json::Object describeActivity(MeshShape mesh, uint64_t cycles,
                                    llvm::ArrayRef<TileCounters> tiles) {
  llvm::json::Object activity{{"columns", mesh.columns}, {"rows", mesh.rows}};
  auto add = [&](llvm::StringRef unit, auto getWork) {
    std::vector<int64_t> percentages;
    for (const TileCounters &tile : tiles)
      percentages.push_back(std::lround(std::clamp(
          100.0 * getWork(tile.counters) / std::max<double>(cycles, 1), 0.0,
          100.0)));
    if (llvm::sum_of(percentages) > 0)
      activity[unit.str()] = percentages;
  };
  add("core",
      [&](const Counters &each) { return getCoreCycles(each, cycles); });
  add("vector", getVectorCycles);
  add("crossbar",
      [](const Counters &each) { return each.at("crossbar_busy_cycles"); });
  return activity;
}

Counters getStalls(const Counters &counters) {
  Counters stalls = counters;
  std::erase_if(stalls, [](const auto &counter) {
    return !counter.first.ends_with("_stalls") &&
           counter.first != "core_wait_cycles";
  });
  return stalls;
}

} // namespace hilt
