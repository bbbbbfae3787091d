#include "tuner/search/Pressures.h"

#include <array>

namespace hilt {
namespace {

/// More of a parameter shortens the cycles that a counter counts.
struct Relief {
  llvm::StringLiteral parameter;
  llvm::StringLiteral counter;
  double sign = 1;
};

constexpr std::array Reliefs{
    Relief{"hw.lanes", "vector_busy_cycles"},
    Relief{"hw.lanes", "stream_empty_stalls", -1},
    Relief{"sw.vector_width", "vector_busy_cycles"},
    Relief{"sw.vector_width", "stream_empty_stalls", -1},
    Relief{"hw.spm_banks", "bank_conflict_stalls"},
    Relief{"hw.fifo_depth", "stream_full_stalls"},
    Relief{"hw.fifo_depth", "dma_credit_stalls"},
    Relief{"sw.stream_depth", "stream_full_stalls"},
    Relief{"sw.stream_depth", "dma_credit_stalls"},
    Relief{"hw.link_bytes", "network_stalls"},
    Relief{"hw.adc_count", "crossbar_busy_cycles"},
    Relief{"hw.adc_count", "crossbar_program_cycles", -1},
    Relief{"hw.crossbars", "crossbar_busy_cycles"},
};

/// The parameter that provides the resource of a Bottleneck.
constexpr std::array<std::pair<llvm::StringLiteral, llvm::StringLiteral>, 4>
    Providers{{{"global_memory", "hw.global_bytes"},
               {"memory_link", "hw.link_bytes"},
               {"dma", "hw.link_bytes"},
               {"vector_unit", "hw.lanes"}}};

} // namespace

double getPressure(const db::TrialRecord &trial, llvm::StringRef parameter) {
  // A bottleneck is busy for at least that share of the cycles.
  constexpr double BottleneckShare = 0.5;
  const auto tileCycles =
      static_cast<double>(trial.cycles.value_or(0) *
                          trial.activity.getInteger("columns").value_or(0) *
                          trial.activity.getInteger("rows").value_or(0));
  if (tileCycles == 0)
    return 0;
  auto getShare = [&](llvm::StringRef counter) {
    return trial.counters.getNumber(counter).value_or(0) / tileCycles;
  };
  if (parameter == "hw.global_latency")
    return -getShare("core_memory_stalls");

  double share = 0;
  for (const Relief &relief : Reliefs)
    if (llvm::is_contained({parameter, parameter.rsplit('.').first},
                           relief.parameter))
      share += relief.sign * getShare(relief.counter);
  for (const auto &[resource, provider] : Providers)
    if (trial.bottleneck == resource && parameter == provider)
      share = std::max(share, BottleneckShare);
  return std::clamp(share, 0.0, 1.0);
}

} // namespace hilt
