// Runs the jobs of a sweep as Slurm job arrays. docs/sweeps.md tells how.
#pragma once

#include "tuner/Sweep.h"
#include "tuner/pool/TrialPool.h"
#include "tuner/slurm/Options.h"

namespace hilt::slurm {

/// A task is started as `command` followed by the spool, the batch and the
/// index of its TaskRequest. The sweep's folder in `options.spool` is named by
/// `uid`, and only one process at a time can have a pool for it.
llvm::Expected<std::unique_ptr<TrialPool>>
createPool(const Sweep &sweep, llvm::StringRef uid, const Options &options,
           std::vector<std::string> command);

} // namespace hilt::slurm
