// Where the trials of a sweep run: on this host, or on a cluster.
#pragma once

#include "harness/results/RunResult.h"

#include "tuner/Job.h"
#include <chrono>
#include <functional>

namespace hilt {

/// Is asked before a job simulates the run that `key` stands for. True if that
/// is needless, since another job has run its like or is doing so. The job then
/// ends with RunResult::wasSkipped, and the scheduler finds the twin, or
/// submits the job again as Mode::Simulate.
using TwinOracle = std::function<bool(const Job &job, const RunKey &key)>;

class TrialPool {
public:
  struct Finished {
    Job job;
    std::chrono::system_clock::time_point startedAt;
    /// A job that crashed, hung or was lost ends as Status::Error.
    RunResult result;
    /// Where it ran; empty for this host.
    std::string host = {};
  };

  struct News {
    /// Lines for the user.
    std::vector<std::string> notes;
    std::vector<Finished> finished;
  };

  /// Stops the jobs that are under way.
  virtual ~TrialPool() = default;

  /// "2 workers".
  virtual std::string describe() const = 0;

  /// How many jobs it can have under way.
  virtual size_t getCapacity() const = 0;

  /// Each submission gives one Finished. The job need not start before the next
  /// wait().
  virtual llvm::Error submit(const Job &job) = 0;

  /// Returns when there is news, a signal has arrived or the time is up. By the
  /// next call, the results of the last one are safe in the database.
  virtual llvm::Expected<News> wait(std::chrono::milliseconds timeout) = 0;

  /// Called when the sweep is finished and stored, so that nothing need be kept
  /// for resuming it.
  virtual void discardFiles() {}
};

} // namespace hilt
