// What a program of checks and the harness tell each other. Both include this,
// so an address on the tile is a plain word.
#pragma once

#include "compiler/Target/TileStatus.h"

namespace hilt::check {

/// The linker lists them between hilt_checks_begin and hilt_checks_end.
struct Entry {
  uint32_t name;
  uint32_t body;
  uint32_t variants;
};

/// The harness fills in hilt_briefing, in every scratchpad.
struct Briefing {
  uint32_t entry;
  uint32_t variant;
  uint32_t injectsStalls;
  uint32_t straps[status::NumStraps];
};

struct Bounds {
  uint32_t least;
  uint32_t most;
};

/// The program's one argument, which starts as zeros.
struct Report {
  static constexpr uint32_t Finished = 0x600dc0de;

  uint32_t finished;

  /// Of a comparison that failed.
  uint32_t failedLine;
  uint64_t got;
  uint64_t want;

  /// The status with which the run is to end, and a pattern for its message.
  uint32_t endingStatus;
  uint32_t endingPattern;
  uint32_t endingValue;

  /// One past the most, so that zeros ask for nothing.
  Bounds cycles;
  Bounds counters[status::NumCounters];
};

} // namespace hilt::check
