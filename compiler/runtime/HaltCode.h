// What a program stores to RegHalt. Both the runtime and the compiler include
// this.
#pragma once

#include <stdint.h>

namespace hilt::runtime {

enum HaltCode : uint32_t {
  HaltDone = 0,
  HaltOutOfHeap = 1,
  HaltFailedCheck = 2,
  /// Plus the number of the `cf.assert` that failed.
  HaltFirstAssertion = 256,
};

} // namespace hilt::runtime

/// Ends this tile.
// NOLINTNEXTLINE(readability-identifier-naming): a symbol of the program.
extern "C" [[noreturn]] void hilt_halt(uint32_t code);
