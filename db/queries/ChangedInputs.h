// Says why two trials may have different results.
#pragma once

#include "db/Database.h"

namespace hilt::db {

/// Something that decides results, and differs between two trials.
struct ChangedInput {
  bool operator==(const ChangedInput &) const = default;

  /// "kernel", "inputs", "seed", "hilt build", "target definition", "parameter
  /// default", "rtl", or the name of a run's option, such as "rtol".
  std::string what;
  /// The file of the RTL, or the values; may be empty.
  std::string detail;
};

/// Such as "rtl tile/fma.sv" or "seed 1 -> 2".
std::string toString(const ChangedInput &change);
llvm::json::Value toJSON(const ChangedInput &change);

struct TrialInputs {
  static llvm::Expected<TrialInputs> read(Database &database, TrialId id);

  TrialRecord trial;
  /// The hashes of the RTL's files, if they are known.
  llvm::json::Object rtlFiles;
};

/// What either trial does not record is taken to be unchanged.
std::vector<ChangedInput> findChangedInputs(const TrialInputs &before,
                                            const TrialInputs &after);
llvm::Expected<std::vector<ChangedInput>>
findChangedInputs(Database &beforeDatabase, TrialId before,
                  Database &afterDatabase, TrialId after);

} // namespace hilt::db
