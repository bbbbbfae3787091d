// For checks.cpp, a program that tests the hardware directly. See
// docs/own-rtl/testing.md.
#pragma once

#include "compiler/runtime/CheckProtocol.h"
#include "compiler/runtime/HaltCode.h"
#include "compiler/runtime/Registers.h"

/// Defines a check, which every tile of a freshly reset mesh runs.
#define HILT_CHECK(name) HILT_CHECK_EACH(name, 1)

/// One that runs `count` times, each time after a reset, with `variant` from 0.
#define HILT_CHECK_EACH(name, count)                                           \
  static void name(uint32_t variant);                                          \
  [[gnu::used, gnu::section(".hilt.checks")]] static const hilt::check::Check  \
      name##Entry{#name, name, count};                                         \
  static void name([[maybe_unused]] uint32_t variant)

/// Variables that nothing initialises, in each scratchpad or in global memory.
#define HILT_LOCAL [[gnu::section(".bss.hilt.spm"), gnu::aligned(512)]] static
#define HILT_GLOBAL                                                            \
  [[gnu::section(".bss.hilt.global"), gnu::aligned(64)]] static

extern "C" {
[[gnu::used,
  gnu::section(".data.hilt.briefing")]] inline volatile hilt::check::Briefing
    hilt_briefing;
extern volatile hilt::check::Report hilt_argument_0;
}

namespace hilt::check {

/// An Entry, with its types.
struct Check {
  const char *name;
  void (*body)(uint32_t variant);
  uint32_t variants;
};

/// The value of a parameter, as the harness means it.
inline uint32_t getStrap(uint32_t strap) { return hilt_briefing.straps[strap]; }

inline uint32_t getAddress(const volatile void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

[[noreturn, gnu::noinline]] inline void fail(uint64_t got, uint64_t want,
                                             uint32_t line) {
  hilt_argument_0.got = got;
  hilt_argument_0.want = want;
  hilt_argument_0.failedLine = line;
  runtime::fence(1 << regmap::FenceCoreStores);
  hilt_halt(runtime::HaltFailedCheck);
}

inline void expectEqual(uint64_t got, uint64_t want,
                        uint32_t line = __builtin_LINE()) {
  if (got != want)
    fail(got, want, line);
}

[[gnu::noinline]] inline void
expectEnding(const char *status, const char *pattern, uint32_t value) {
  hilt_argument_0.endingStatus = getAddress(status);
  hilt_argument_0.endingPattern = getAddress(pattern);
  hilt_argument_0.endingValue = value;
  runtime::fence(1 << regmap::FenceCoreStores);
}

/// The run must end so, with a message that holds `pattern`. In that, "*"
/// stands for any text, and "{x}" and "{d}" for `value` as an address and in
/// decimal.
inline void expectTrap(const char *pattern, uint32_t value = 0) {
  expectEnding("trap", pattern, value);
}
inline void expectDeadlock(const char *pattern, uint32_t value = 0) {
  expectEnding("deadlock", pattern, value);
}

inline void setBounds(volatile Bounds &bounds, uint32_t least, uint32_t most) {
  bounds.least = least;
  // It must not wrap around to 0, which would ask for nothing.
  bounds.most = most == UINT32_MAX ? most : most + 1;
}

/// On a counter's sum over the tiles at the end. Only tile (0, 0) calls these.
/// Bounds on cycles are not checked if stalls are injected.
inline void expectCounter(status::Counter counter, uint32_t least,
                          uint32_t most) {
  setBounds(hilt_argument_0.counters[counter], least, most);
}
inline void expectCounter(status::Counter counter, uint32_t count) {
  expectCounter(counter, count, count);
}
inline void expectCycles(uint32_t least, uint32_t most) {
  setBounds(hilt_argument_0.cycles, least, most);
}

} // namespace hilt::check

extern "C" {
extern const hilt::check::Check hilt_checks_begin[];

[[gnu::used]] inline void hilt_main() {
  hilt_checks_begin[hilt_briefing.entry].body(hilt_briefing.variant);
  if (hilt::runtime::isLeader())
    hilt_argument_0.finished = hilt::check::Report::Finished;
}

/// In place of the runtime's, which runs `entry` on one tile only.
[[gnu::used]] inline void hilt_run_tile(void (*entry)()) { entry(); }
}
