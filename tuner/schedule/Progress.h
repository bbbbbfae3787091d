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
  using Clock = std::chrono::steady_clock;

  /// The sweep ends after `total` trials or at `deadline`, and has at least one
  /// of the two.
  Progress(llvm::raw_ostream &os, std::optional<uint64_t> total,
           std::optional<Clock::time_point> deadline);
  /// Removes the bar.
  ~Progress();

  /// `wasStored` means that it took no time, which the estimate allows for.
  void countTrial(Status status, bool wasStored);
  void note(const llvm::Twine &line);
  /// Only the first few are shown: a broken kernel fails every trial alike.
  void noteFailure(const llvm::Twine &line);
  /// To be called often; it prints only when that is due.
  void refresh();

private:
  std::optional<std::chrono::duration<double>> estimateTimeLeft() const;
  double getShareDone() const;
  std::string describe() const;
  void eraseBar();

  llvm::raw_ostream &os;
  bool onTerminal;
  bool barIsShown = false;
  Clock::time_point start = Clock::now();
  Clock::time_point lastPrint = start;

  std::optional<uint64_t> total;
  std::optional<Clock::time_point> deadline;
  uint64_t done = 0;
  uint64_t stored = 0;
  uint64_t infeasible = 0;
  uint64_t failed = 0;
  uint64_t failuresNoted = 0;
  /// Whether a trial has run whose time says something about the others'.
  bool canEstimate = false;
};

} // namespace hilt
