// Chooses a run's target and parameters from what sweeps have found.
#pragma once

#include "harness/cases/CaseOptions.h"
#include "tuner/records/Recording.h"

namespace hilt {

/// The choices of the best known trial for `suite`, which was loaded with
/// `workload`. They override `ofCase`, and `given` overrides them. `remarks`
/// gains lines on where they come from. If nothing is known of the kernel, that
/// is Status::Invalid.
llvm::Expected<RunChoices>
chooseTuned(db::Database &database, const WorkloadOptions &workload,
            const Suite &suite, const RunChoices &ofCase,
            const RunChoices &given, std::vector<std::string> &remarks);

} // namespace hilt
