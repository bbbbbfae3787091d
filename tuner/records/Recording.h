// Turns the result of a run into a row of the database.
#pragma once

#include "db/Database.h"
#include "harness/Runner.h"

#include <chrono>

namespace hilt {

/// What was asked for, as far as a RunResult does not say. It is stored so that
/// the run can be repeated.
struct RunRequest {
  WorkloadOptions workload;
  /// A built-in target's name, the path of a target file, or empty for the
  /// default.
  std::string target;
  /// These three are known for the trials of a sweep. An empty host is this
  /// one.
  std::string targetHash;
  std::string costsHash;
  std::string host;
  std::vector<Setting> settings;
  RunOptions options;
  std::chrono::system_clock::time_point startedAt =
      std::chrono::system_clock::now();
};

/// As the provenance has it: the real path, but that a link to a file keeps its
/// own name and folder, which give its format and the place of further files.
std::string toStoredPath(llvm::StringRef path);

/// The values of `settings`, with the types that they have in `params`.
llvm::json::Object toJSON(llvm::ArrayRef<Setting> settings,
                          const llvm::json::Object &params);

/// Notes in the provenance where the files are, and the options.
void setRequest(db::TrialRecord &record, const RunRequest &request);
void setCosts(db::TrialRecord &record, Costs costs);

db::TrialRecord toRecord(const RunRequest &request, const RunResult &result);

} // namespace hilt
