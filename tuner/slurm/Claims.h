// Tells a task whether another has simulated the like of its job, or is at it.
//
//   RUN              the job that has claimed the run with this RunKey::run
//   FIFOS.fifos/JOB  the RunKey of each such job with this RunKey::fifos
//
// Either mistake costs only time, so nothing here fails: after a wrong yes the
// job is submitted again, and after a wrong no a run is simulated twice.
#pragma once

#include "tuner/pool/TrialPool.h"

namespace hilt::slurm {

class Claims {
public:
  explicit Claims(std::string folder) : folder(std::move(folder)) {}

  /// A TwinOracle. If the job has no twin, it claims the run.
  bool hasTwin(const Job &job, const RunKey &key);

  /// Is told how the job that last asked has ended. If a FIFO refused a push,
  /// its run does not stand for those with deeper ones after all.
  void settle(const RunResult &result);

private:
  bool hasShallowerTwin(llvm::StringRef job, const RunKey &key) const;
  std::string getFifoFolder(const RunKey &key) const;

  std::string folder;
  /// The file by which that job claims runs with deeper FIFOs.
  std::string fifoClaim;
};

} // namespace hilt::slurm
