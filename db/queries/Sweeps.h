// Finds sweeps and their workloads.
#pragma once

#include "db/Database.h"

namespace hilt::db {

struct StoredSweep {
  SweepId id = 0;
  std::string name;
  std::string startedAt;
  bool finished = false;
  SweepGoals goals;
};

/// An id that the database lacks is Status::Invalid.
llvm::Expected<StoredSweep> getSweep(Database &database, SweepId id);

/// The sweeps that have the workload, or else all, from the first that started
/// to the last. After a merge, that is not the order of their ids.
llvm::Expected<std::vector<StoredSweep>>
listSweeps(Database &database, const std::optional<std::string> &workload = {});

/// The last that listSweeps() would give.
llvm::Expected<std::optional<StoredSweep>>
findLatestSweep(Database &database,
                const std::optional<std::string> &workload = {});

struct SweepFilter {
  std::optional<SweepId> sweep;
  std::optional<std::string> workload;
};

/// The filter's sweep, or else the latest that has its workload. If there is
/// none, or it lacks the workload, that is Status::Invalid.
llvm::Expected<StoredSweep> chooseSweep(Database &database,
                                        const SweepFilter &filter);

/// The workloads that have trials, by name: in one sweep or anywhere, and all
/// of them or `only` one. A sweep or a name that the database lacks is
/// Status::Invalid.
llvm::Expected<std::vector<std::string>>
listWorkloads(Database &database, std::optional<SweepId> sweep,
              const std::optional<std::string> &only = {});

} // namespace hilt::db
