// Hashes that tell whether a trial or a sweep is one that was run before.
#pragma once

#include "tuner/Sweep.h"

namespace hilt {

/// Of its definition, but for the defaults and the costs.
std::string hashTarget(const Target &target);
std::string hashCosts(const Target &target);

/// Covers the kernel, the inputs and their seed, the target, the RTL's
/// contents, the build of hilt, the tolerance and the cycle limit. Names and
/// paths are left out.
std::string getCommonKey(const SweepWorkload &workload);

/// Covers all that decides a trial's result: that, and every parameter.
std::string getTrialKey(const SweepWorkload &workload, const Config &config);

/// `key`, made comparable with those of any other workload.
RunKey addCommonKey(const SweepWorkload &workload, RunKey key);

/// Equal only if both search alike, for the same trials under the same names.
/// Budgets are left out.
std::string getFingerprint(const SweepWorkload &workload);
std::string getFingerprint(const Sweep &sweep);

} // namespace hilt
