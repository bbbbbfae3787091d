#include "harness/Report.h"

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

std::string formatError(double value) {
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

void printGrids(const RunResult &result, llvm::raw_ostream &os) {
  if (!result.tiles.empty())
    for (const char *name : GridCounters)
      printGrid(name, result.tiles, os);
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
  os << "cycles busy or stalled, summed over the tiles\n";
  for (const auto &[name, count] : counters)
    if (countsCycles(name) && count != 0)
      printRow(name, count, os);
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
    printRow(name, formatError(value), os);
  };
  print("max_abs_error", metrics.maxAbsError);
  print("relative_rms_error", metrics.relativeRmsError);
  if (metrics.top1Agreement)
    print("top1_agreement", *metrics.top1Agreement);
}

/// XML 1.0 cannot hold most control characters, even escaped.
std::string escapeXml(llvm::StringRef text) {
  std::string valid = toUtf8(text);
  std::string escaped;
  for (llvm::StringRef rest = valid; !rest.empty();) {
    if (rest.consume_front("\uFFFE") || rest.consume_front("\uFFFF")) {
      escaped += "\uFFFD";
      continue;
    }
    auto byte = static_cast<unsigned char>(rest.front());
    if (llvm::StringRef("&<>\"\t\n\r").contains(rest.front()))
      escaped += llvm::formatv("&#{0};", unsigned{byte});
    else if (byte < ' ')
      escaped += "\uFFFD";
    else
      escaped += rest.front();
    rest = rest.drop_front();
  }
  return escaped;
}

double getSeconds(const CaseResult &item) {
  const RunSeconds &seconds = item.result.seconds;
  return seconds.compile + seconds.reference + seconds.modelBuild +
         seconds.simulate;
}

void printTestCase(const CaseResult &item, llvm::raw_ostream &os) {
  const RunResult &result = item.result;
  os << llvm::formatv(
      R"(    <testcase classname="{0}" name="{1}" time="{2:f3}">)",
      escapeXml(item.path), escapeXml(result.workload), getSeconds(item));
  if (result.status != Status::Pass)
    os << llvm::formatv(
        R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
        isDesignFailure(result.status) ? "failure" : "error",
        toString(result.status),
        escapeXml(llvm::StringRef(result.message).split('\n').first),
        escapeXml(result.message));
  os << "</testcase>\n";
}

} // namespace

void printSummary(const RunResult &result, llvm::raw_ostream &os) {
  os << llvm::formatv("{0}: {1} on {2}, {3} tiles\n", toString(result.status),
                      result.workload, result.target,
                      result.params.getString("hw.mesh").value_or(""));
  if (!result.message.empty())
    os << result.message << "\n";
  if (result.dataSets > 1)
    printRow("data_sets", result.dataSets, os);
  printRow("cycles", result.cycles.value_or(0), os);
  printRow("bound_cycles", result.boundCycles.value_or(0), os);
  if (result.bitExact)
    printRow("comparison", *result.bitExact ? "bit-exact" : "tolerance", os);
  if (const Metrics *metrics = findDesignedError(result))
    printMetrics(*metrics, os);
  if (result.status == Status::Pass)
    printSums(result.counters, os);
  printStreams(result.streams, os);
  printGrids(result, os);
}

void printCaseLine(const CaseResult &item, llvm::raw_ostream &os) {
  const RunResult &result = item.result;
  os << llvm::formatv("{0,-10} {1}", toString(result.status), item.path);
  if (result.status == Status::Pass) {
    os << llvm::formatv(" ({0} cycles, bound {1}", result.cycles.value_or(0),
                        result.boundCycles.value_or(0));
    if (result.dataSets > 1)
      os << ", " << result.dataSets << " data sets";
    if (result.bitExact.value_or(false))
      os << ", bit-exact";
    if (const Metrics *metrics = findDesignedError(result))
      os << ", relative RMS error " << formatError(metrics->relativeRmsError);
    os << ")\n";
  } else {
    os << "\n";
    for (llvm::StringRef line : llvm::split(result.message, '\n'))
      os << "  " << line << "\n";
  }
  printGrids(result, os);
}

Status getOverallStatus(llvm::ArrayRef<CaseResult> cases) {
  Status worst = Status::Pass;
  for (const CaseResult &item : cases)
    if (toExitCode(item.result.status) > toExitCode(worst))
      worst = item.result.status;
  return worst;
}

size_t countPassed(llvm::ArrayRef<CaseResult> cases) {
  return llvm::count_if(cases, [](const CaseResult &item) {
    return item.result.status == Status::Pass;
  });
}

llvm::json::Value toJSON(llvm::ArrayRef<CaseResult> cases) {
  llvm::json::Array runs;
  for (const CaseResult &item : cases) {
    runs.push_back(toJSON(item.result));
    runs.back().getAsObject()->try_emplace("path", toUtf8(item.path));
  }
  size_t passed = countPassed(cases);
  return llvm::json::Object{{"status", toString(getOverallStatus(cases))},
                            {"passed", passed},
                            {"failed", cases.size() - passed},
                            {"cases", std::move(runs)}};
}

void printJUnit(llvm::ArrayRef<CaseResult> cases, llvm::raw_ostream &os) {
  size_t failures = llvm::count_if(cases, [](const CaseResult &item) {
    return isDesignFailure(item.result.status);
  });
  std::string totals = llvm::formatv(
      R"(name="hilt" tests="{0}" failures="{1}" errors="{2}" time="{3:f3}")",
      cases.size(), failures, cases.size() - countPassed(cases) - failures,
      llvm::sum_of(llvm::map_range(cases, getSeconds), 0.0));
  os << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n<testsuites "
     << totals << ">\n  <testsuite " << totals << ">\n";
  for (const CaseResult &item : cases)
    printTestCase(item, os);
  os << "  </testsuite>\n</testsuites>\n";
}

} // namespace hilt
