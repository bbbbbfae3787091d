#include "harness/results/Report.h"

#include "harness/results/Color.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <array>

namespace hilt {
namespace {

bool countsCycles(llvm::StringRef counter) {
  return counter.ends_with("_cycles") || counter.ends_with("_stalls");
}

template <typename T>
void printRow(llvm::StringRef name, T value, llvm::raw_ostream &os) {
  os << llvm::formatv("  {0,-23} {1,12}\n", name, value);
}

std::string formatRounded(double value) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.4g", value);
  return text;
}

/// The counters that show how work is spread over a mesh.
constexpr std::array GridCounters{"vector_fp_ops",      "crossbar_macs",
                                  "core_fp_ops",        "core_instructions",
                                  "vector_busy_cycles", "global_bytes"};

/// Each count stands at its tile's place. A grid of zeros is left out.
void printGrid(const std::string &name, llvm::ArrayRef<TileCounters> tiles,
               llvm::raw_ostream &os) {
  auto counts = llvm::map_range(
      tiles, [&](const TileCounters &tile) { return tile.counters.at(name); });
  uint64_t largest = *llvm::max_element(counts);
  if (largest == 0)
    return;
  unsigned width = std::to_string(largest).size() + 2;
  os << name << ", by tile";
  for (auto [tile, count] : llvm::zip_equal(tiles, counts))
    os << (tile.x == 0 ? "\n" : "")
       << llvm::right_justify(std::to_string(count), width);
  os << "\n";
}

constexpr std::array ProgrammingCounters{"crossbar_weights",
                                         "crossbar_program_cycles"};

void printSums(Counters counters, llvm::raw_ostream &os) {
  Counters programming;
  for (const char *name : ProgrammingCounters)
    if (auto counter = counters.extract(name); counter && counter.mapped() != 0)
      programming.insert(std::move(counter));

  os << "work, summed over the tiles\n";
  for (const auto &[name, count] : counters)
    if (!countsCycles(name))
      printRow(name, count, os);
  if (!programming.empty())
    os << "weight programming, summed over the tiles\n";
  for (const auto &[name, count] : llvm::reverse(programming))
    printRow(name, count, os);
  const Counters stalls = getStalls(counters);
  for (const bool stalled : {false, true}) {
    os << (stalled ? "stall cycles by cause" : "cycles busy")
       << ", summed over the tiles\n";
    for (const auto &[name, count] : counters)
      if (countsCycles(name) && count != 0 && stalls.contains(name) == stalled)
        printRow(name, count, os);
  }
}

void printCosts(const Costs &costs, llvm::raw_ostream &os) {
  if (costs.area || costs.energy)
    os << "estimates\n";
  for (const auto &[name, value] : {std::pair("area_mm2", costs.area),
                                    std::pair("energy_uj", costs.energy)})
    if (value)
      printRow(name, formatRounded(*value), os);
}

void printStreams(llvm::ArrayRef<StreamInfo> streams, llvm::raw_ostream &os) {
  if (!streams.empty())
    os << "depths of streams, in words\n";
  for (const StreamInfo &stream : streams)
    os << llvm::formatv("  {0,-30} {1,5}{2}\n", stream.name, stream.depth,
                        stream.backed ? "  in the scratchpad" : "");
}

/// Other errors are within the tolerance, or else in the message.
const Metrics *findDesignedError(const RunResult &result) {
  return result.metrics &&
                 (result.metrics->quantized || result.metrics->adcClipped)
             ? &*result.metrics
             : nullptr;
}

void printMetrics(const Metrics &metrics, llvm::raw_ostream &os) {
  os << "error against the "
     << (metrics.quantized ? "float kernel" : "reference")
     << (metrics.adcClipped ? ", with ADCs that saturate\n" : "\n");
  auto print = [&](llvm::StringRef name, double value) {
    printRow(name, formatRounded(value), os);
  };
  print("max_abs_error", metrics.maxAbsError);
  print("relative_rms_error", metrics.relativeRmsError);
  if (metrics.top1Agreement)
    print("top1_agreement", *metrics.top1Agreement);
}

} // namespace

void printGrids(const RunResult &result, llvm::raw_ostream &os) {
  if (!result.tiles.empty())
    for (const char *name : GridCounters)
      printGrid(name, result.tiles, os);
}

void printSummary(const RunResult &result, llvm::raw_ostream &os) {
  inColor(os, result.status) << toString(result.status);
  os << llvm::formatv(": {0} on {1}, {2} tiles\n", result.workload,
                      result.target,
                      result.params.getString("hw.mesh").value_or(""));
  if (!result.message.empty())
    os << result.message << "\n";
  if (result.dataSets > 1)
    printRow("data_sets", result.dataSets, os);
  printRow("cycles", result.cycles.value_or(0), os);
  if (result.boundCycles)
    printRow("bound_cycles", *result.boundCycles, os);
  if (result.bitExact)
    printRow("comparison", *result.bitExact ? "bit-exact" : "tolerance", os);
  if (const Metrics *metrics = findDesignedError(result))
    printMetrics(*metrics, os);
  if (result.status == Status::Pass) {
    if (result.bottleneck)
      os << "bottleneck: " << result.bottleneck->resource << "; "
         << result.bottleneck->description << "\n";
    printSums(result.counters, os);
    printCosts(result.costs, os);
  }
  printStreams(result.streams, os);
  printGrids(result, os);
}

std::string describePass(const RunResult &result) {
  std::string text = llvm::formatv("({0} cycles", result.cycles.value_or(0));
  // Only checks have no bound.
  if (!result.boundCycles)
    return text + llvm::formatv(", {0} checks)", result.dataSets).str();
  text += llvm::formatv(", bound {0}", *result.boundCycles);
  if (result.dataSets > 1)
    text += llvm::formatv(", {0} data sets", result.dataSets);
  if (result.bitExact.value_or(false))
    text += ", bit-exact";
  if (const Metrics *metrics = findDesignedError(result))
    text += ", relative RMS error " + formatRounded(metrics->relativeRmsError);
  return text + ")" +
         (result.bottleneck ? " bottleneck: " + result.bottleneck->resource
                            : "");
}

} // namespace hilt
