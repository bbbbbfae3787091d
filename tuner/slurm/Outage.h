// A failure of the cluster that may pass.
#pragma once

#include "tuner/pool/TrialPool.h"

namespace hilt::slurm {

class Outage {
public:
  using Clock = std::chrono::steady_clock;

  void end() { since.reset(); }

  /// Tells the user once, and gives up when it has lasted for `patience`.
  llvm::Error endure(llvm::Error error, Clock::duration patience,
                     TrialPool::News &news) {
    const std::string cause = llvm::toString(std::move(error));
    if (!since)
      since = Clock::now();
    if (std::exchange(lastCause, cause) != cause)
      news.notes.push_back("waiting for the cluster: " + cause);
    if (Clock::now() - *since <= patience)
      return llvm::Error::success();
    return fail(Status::Error,
                "gave up waiting for the cluster: {0}; the same command "
                "resumes the sweep",
                cause);
  }

private:
  std::optional<Clock::time_point> since;
  std::string lastCause;
};

} // namespace hilt::slurm
