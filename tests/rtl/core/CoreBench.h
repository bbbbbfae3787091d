// Runs a program on the core's RTL, with plain memories around it.
#pragma once

#include "tests/rtl/core/Program.h"

#include <cstdint>
#include <ostream>
#include <vector>

namespace hilt::test {

/// The RISC-V mcause numbers.
enum class Cause : uint8_t {
  MisalignedFetch = 0,
  FetchFault = 1,
  IllegalInstruction = 2,
  Breakpoint = 3,
  MisalignedLoad = 4,
  LoadFault = 5,
  MisalignedStore = 6,
  StoreFault = 7,
  Ecall = 11,
};

struct Trap {
  Cause cause;
  uint32_t pc;
  uint32_t value;
  bool operator==(const Trap &) const = default;
};

std::ostream &operator<<(std::ostream &os, const Trap &trap);

/// How the data memory behaves. By default it never makes the core wait.
struct MemoryTiming {
  /// A request is answered after a random wait of at most this many cycles.
  int maxWait = 0;
  /// A load's data comes after a random number of cycles from 1 to this.
  int maxLatency = 1;
  uint32_t seed = 0;
};

struct CoreRun {
  Trap trap{};
  std::vector<uint8_t> data;
  int cycles = 0;
  int retired = 0;
  int fpOps = 0;
  int blockedCycles = 0;
};

/// Runs until the core traps. Only the program's own text and data are in
/// range. Fails the current test if the core breaks the contract of its ports.
CoreRun runOnCore(const Program &program, const MemoryTiming &timing = {});

} // namespace hilt::test
