// Checks a sweep's winners on the hardware as it would be built.
#pragma once

#include "tuner/schedule/Dispatcher.h"

namespace hilt {

struct Confirmations {
  /// Of the winners as they stand at the end. An earlier sweep may have
  /// confirmed them.
  uint64_t confirmed = 0;
  uint64_t unconfirmed = 0;
  /// Earlier winners, which have lost their pass.
  uint64_t refuted = 0;
  /// Whether hilt or its environment failed a check.
  bool hadError = false;
  double seconds = 0;
};

/// Each winner must take the same cycles on the exact model, and be right there
/// with stalls. One that fails makes way for the next best. Nothing if the
/// sweep is interrupted.
llvm::Expected<std::optional<Confirmations>>
confirmWinners(const Sweep &sweep, db::SweepId id, db::Database &database,
               TrialPool &pool, std::function<bool()> isInterrupted,
               llvm::raw_ostream &log);

} // namespace hilt
