// What a kernel calls while it runs on the host, and the process it runs in.
#pragma once

#include "harness/reference/Reference.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>

namespace hilt::reference {

/// The most memory that a run may have allocated at once.
constexpr uint64_t MaxHeapBytes = uint64_t{4} << 30;

struct RunOptions {
  ReferenceOptions limits;
  /// See Factors::draw().
  double amplitude = 0;
  uint64_t seed = 0;
};

/// How far a run got.
struct Outcome {
  enum class End {
    Signal,
    Finished,
    FailedAssertion,
    WorkLimit,
    TimeLimit,
    HeapLimit
  };
  End end = End::Signal;
  int signal = 0;
  /// That of the failed assertion, or else of the latest progress.
  uint64_t site = 0;
  uint64_t work = 0;
  /// See Factors::checksum.
  uint64_t checksum = 0;
};

/// The names that compiled code leaves undefined, and their addresses.
std::vector<std::pair<llvm::StringRef, void *>> getRuntimeSymbols();

/// Calls `run` in a child process, so that every run starts from the same
/// globals, and a wild access or a leak ends with it. Meanwhile `receive` reads
/// what it writes. An error is the host's fault, never the kernel's.
llvm::Expected<Outcome>
runIsolated(const RunOptions &options,
            llvm::function_ref<void(std::FILE *)> run,
            llvm::function_ref<void(std::FILE *)> receive);

} // namespace hilt::reference
