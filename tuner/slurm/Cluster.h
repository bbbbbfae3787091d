// Talks to Slurm, through sbatch, squeue and scancel.
#pragma once

#include "tuner/slurm/Options.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace hilt::slurm {

using ArrayId = uint64_t;

struct TaskId {
  auto operator<=>(const TaskId &) const = default;

  /// "1234_5", as Slurm's commands take it.
  std::string toString() const;
  /// Of the file with its output.
  std::string getLogName() const { return toString() + ".log"; }

  ArrayId array = 0;
  size_t index = 0;
};

struct TaskState {
  bool hasEnded() const;
  /// Whether it is pending for more than its turn.
  bool isHeldBack() const;

  /// "RUNNING", "NODE_FAIL".
  std::string name;
  std::string reason;
};

/// Sees only the jobs that have this user and one name.
class Cluster {
public:
  struct Array {
    ArrayId id = 0;
    size_t numTasks = 0;
  };

  static llvm::Error checkCommands();

  /// `logFolder` is absolute, and has no backslash, which would turn off the
  /// patterns in the names of the logs.
  Cluster(const Options &options, std::string jobName,
          llvm::StringRef logFolder);

  /// Submits `script`, which is a path and its arguments, as tasks 0, 1 and so
  /// on: `numTasks` of them, or fewer if the cluster's limits ask for that. A
  /// refusal is Status::Invalid. After Status::Error it is worth trying again,
  /// though the array may exist.
  llvm::Expected<Array> submit(llvm::ArrayRef<std::string> script,
                               size_t numTasks);

  /// A task that has ended is listed for some minutes, or not at all.
  llvm::Expected<std::map<TaskId, TaskState>> list() const;

  llvm::Error cancel(ArrayId array) const;
  llvm::Error cancelAll() const;

private:
  std::string jobName;
  std::vector<std::string> sbatch;
  /// Is lowered until sbatch accepts it.
  size_t maxArraySize = SIZE_MAX;
};

} // namespace hilt::slurm
