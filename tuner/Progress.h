// Shows how far a sweep has come.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace hilt {

/// On a terminal, a bar that is redrawn in place below any notes. Elsewhere, a
/// plain line now and then.
class Progress {
public:
  Progress(llvm::raw_ostream &os, uint64_t total);
  /// Removes the bar.
  ~Progress();

  /// `wasStored` means that it took no time, which the estimate allows for.
  void countTrial(Status status, bool wasStored);
  void note(const llvm::Twine &line);
  /// To be called often; it prints only when that is due.
  void refresh();

private:
  using Clock = std::chrono::steady_clock;

  std::string describe() const;
  void eraseBar();

  llvm::raw_ostream &os;
  bool onTerminal;
  bool barIsShown = false;
  Clock::time_point start = Clock::now();
  Clock::time_point lastPrint = start;

  uint64_t total;
  uint64_t done = 0;
  uint64_t stored = 0;
  uint64_t infeasible = 0;
  uint64_t failed = 0;
  /// Whether a trial has run whose time says something about the others'.
  bool canEstimate = false;
};

} // namespace hilt
