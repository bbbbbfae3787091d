// What the hardware counted in a run.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace hilt {

/// By their names in snake case.
using Counters = std::map<std::string, uint64_t>;

inline void addCounters(const Counters &counters, Counters &sums) {
  for (const auto &[name, count] : counters)
    sums[name] += count;
}

struct TileCounters {
  /// The tile's column and row.
  uint64_t x = 0;
  uint64_t y = 0;
  Counters counters;
};

} // namespace hilt
