// One run of one point of a sweep.
#pragma once

#include "db/Trial.h"
#include "harness/RunOptions.h"
#include "tuner/Space.h"

namespace hilt {

struct Sweep;

struct Job {
  enum class Mode : uint8_t {
    /// Compiles, and simulates unless the pool's TwinOracle knows better.
    Trial,
    /// Simulates in any case.
    Simulate,
    /// The two runs that confirm a winner.
    Exact,
    Stalls,
  };

  auto operator<=>(const Job &) const = default;

  /// An index into the sweep's workloads.
  size_t workload = 0;
  Point point = 0;
  Mode mode = Mode::Trial;
  /// How often it has ended as Status::Error in this process.
  uint8_t retry = 0;
};

/// The job that would run a stored trial of `sweep`'s workload, if one would
/// have the same parameters. Its key may differ.
std::optional<Job> findJob(const Sweep &sweep, size_t workload,
                           const db::TrialRecord &trial);
/// Whether it has the same key too.
bool isTrialOf(const Sweep &sweep, const Job &job,
               const db::StoredTrial &trial);

/// The options of a job of Mode::Exact or Mode::Stalls, from those of a trial.
RunOptions getConfirmingOptions(const Sweep &sweep, const Job &job,
                                RunOptions options);

} // namespace hilt
