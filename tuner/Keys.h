// Hashes that tell whether a trial or a sweep is one that was run before.
#pragma once

#include "tuner/Sweep.h"

namespace hilt {

/// Covers all that decides a trial's result: the kernel, the inputs and their
/// seed, the target, every parameter, the RTL's contents, the build of hilt,
/// the tolerance and the cycle limit. Names and paths are left out.
std::string getTrialKey(const SweepWorkload &workload, const Config &config);

/// Equal only if both give the same trials under the same names.
std::string getFingerprint(const SweepWorkload &workload);
std::string getFingerprint(const Sweep &sweep);

} // namespace hilt
