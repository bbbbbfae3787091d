// When a search ends.
#pragma once

#include "llvm/Support/Error.h"

#include <chrono>
#include <optional>

namespace hilt {

/// A time of day on the local clock.
struct ClockTime {
  /// "06:30" or "06:30:15".
  static llvm::Expected<ClockTime> parse(llvm::StringRef text);

  /// Its first occurrence after `now`.
  std::chrono::system_clock::time_point
  getNext(std::chrono::system_clock::time_point now) const;

  int hour = 0;
  int minute = 0;
  int second = 0;
};

/// "90s", "45m", "1.5h" or "1h30m", of at most a year.
llvm::Expected<std::chrono::milliseconds> parseDuration(llvm::StringRef text);

/// The first limit that is reached ends the search.
struct Budget {
  bool isTimed() const { return duration || until; }
  /// Of a search that starts now.
  std::optional<std::chrono::steady_clock::time_point> getDeadline() const;

  /// For each workload.
  std::optional<uint64_t> trials;
  std::optional<std::chrono::milliseconds> duration;
  std::optional<ClockTime> until;
};

} // namespace hilt
