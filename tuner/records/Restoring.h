// Turns a row of the database back into what a run is asked with.
#pragma once

#include "harness/cases/CaseOptions.h"
#include "tuner/records/Recording.h"

namespace hilt {

/// The name or the path that the trial's target was loaded from.
std::string getTargetSource(const db::TrialRecord &trial);

/// Loads `given`, or if that is empty the trial's own target.
llvm::Expected<std::shared_ptr<const Target>>
loadTargetOf(const db::StoredTrial &trial, llvm::StringRef given);

/// Settings that give each parameter the value it had in the trial, even if
/// they are applied over `underneath`: the trial's own, and one for each
/// default that has changed. `remarks` gains a line on those, and on parameters
/// that have come or gone.
std::vector<Setting> restoreSettings(
    const db::TrialRecord &trial, const std::shared_ptr<const Target> &target,
    llvm::ArrayRef<Setting> underneath, std::vector<std::string> &remarks);

/// The rest of the request: all but the target and the settings. What an older
/// hilt did not record has its default; the kernel's path is then empty.
llvm::Expected<RunRequest> restoreRequest(const db::TrialRecord &trial);

} // namespace hilt
