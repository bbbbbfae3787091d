// The folder through which a sweep and its Slurm tasks talk.
//
//   batches/BATCH.json      the jobs of each task of one array
//   results/JOB.BATCH.json  how one job ended
//   claims/                 see Claims.h
//   logs/                   the output of the tasks
//   task.sh                 what sbatch is given
//
// A batch or a result has one writer, appears whole and is never changed, so it
// needs no lock, and no host's cache can hold an older version of it.
#pragma once

#include "tuner/Sweep.h"
#include "tuner/pool/TrialPool.h"

namespace hilt::slurm {

/// A job, and the trial that the submitter means by it.
struct Order {
  /// Refuses a job that is not in the sweep.
  static llvm::Expected<Order> get(const Sweep &sweep, const Job &job);

  Job job;
  std::string trialKey;
};

/// Names a job in the spool, whichever retry it is.
std::string getJobName(const Job &job);

struct Batch {
  /// Which the command line may have changed.
  uint64_t searchSeed = 0;
  /// A task runs its jobs in this order.
  std::vector<std::vector<Order>> tasks;
};

/// Every error is Status::Error unless stated. Files that cannot be removed are
/// left.
class Spool {
public:
  /// The batches that have given a result, by the name of the job.
  using Listing = std::map<std::string, std::vector<std::string>>;

  /// The folder in `parent` for the sweep with that uid. One that cannot be
  /// made or used is Status::Invalid.
  static llvm::Expected<Spool> create(llvm::StringRef parent,
                                      llvm::StringRef uid);

  explicit Spool(std::string folder) : folder(std::move(folder)) {}

  const std::string &getFolder() const { return folder; }
  /// For sbatch: it runs its arguments, followed by the index of the task.
  std::string getScript() const;
  std::string getLogFolder() const { return getPath("logs"); }
  std::string getClaimFolder() const { return getPath("claims"); }

  /// Lasts as long as the stream. If another process has the lock, that is
  /// Status::Invalid.
  llvm::Expected<std::unique_ptr<llvm::raw_fd_ostream>> lock() const;

  /// Keeps the results and claims that an earlier submitter left.
  llvm::Error prepare() const;
  void remove() const;

  /// Whether any task has come as far as to say so, since prepare().
  bool wasReached() const;
  llvm::Error markReached() const;

  llvm::Error writeBatch(llvm::StringRef name, const Batch &batch) const;
  llvm::Expected<Batch> readBatch(llvm::StringRef name) const;
  void removeBatch(llvm::StringRef name) const;

  llvm::Error writeResult(const Order &order, llvm::StringRef batch,
                          const TrialPool::Finished &finished) const;
  llvm::Expected<Listing> listResults() const;
  llvm::Expected<TrialPool::Finished> readResult(const Order &order,
                                                 llvm::StringRef batch) const;
  void removeResult(llvm::StringRef job, llvm::StringRef batch) const;

  void removeLog(llvm::StringRef name) const;
  /// Moves it beside the folder, which it is to outlast, and says where it is.
  std::string keepLog(llvm::StringRef name) const;

private:
  std::string getPath(const llvm::Twine &name) const;
  void remove(const llvm::Twine &name) const;
  llvm::Error write(const llvm::Twine &name, llvm::StringRef text) const;

  std::string folder;
};

} // namespace hilt::slurm
