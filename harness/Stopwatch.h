// Measures wall-clock time.
#pragma once

#include <chrono>

namespace hilt {

/// Calls `action`, and adds the time that it takes to `seconds`.
template <typename Action>
auto timed(double &seconds, Action action) {
  auto start = std::chrono::steady_clock::now();
  auto result = action();
  seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
          .count();
  return result;
}

} // namespace hilt
