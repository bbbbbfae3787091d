// Runs trials in child processes, so that a crash costs one trial and no more.
#pragma once

#include "tuner/pool/TrialPool.h"

#include "compiler/Support/Tools.h"
#include <list>

namespace hilt {

/// Workers are forked when first needed, so the process must have no other
/// thread. Each serves job after job, and dies with the pool or its process.
class WorkerPool {
public:
  /// A worker's connection to this process.
  struct Parent {
    /// Lines written to it arrive at once.
    llvm::raw_ostream &notes;
    /// Asks the pool's oracle.
    llvm::function_ref<bool(const RunKey &)> hasTwin;
  };

  /// Runs in a worker.
  using Work = std::function<RunResult(Job job, const Parent &parent)>;

  struct Finished {
    Job job;
    std::chrono::system_clock::time_point startedAt;
    /// Status::Error if the worker died, with a message that says how.
    RunResult result;
    /// That ended the worker, or 0.
    int signal = 0;
  };

  struct News {
    std::vector<std::string> notes;
    std::vector<Finished> finished;
  };

  WorkerPool(unsigned size, Work work, TwinOracle hasTwin = nullptr);
  ~WorkerPool();

  bool isFull() const { return countBusy() == size; }
  bool isIdle() const { return countBusy() == 0; }

  /// The pool must not be full. A worker that takes longer than `timeLimit` is
  /// killed.
  llvm::Error submit(Job job,
                     std::optional<std::chrono::milliseconds> timeLimit = {});

  /// Returns when a worker has said something, a signal has arrived or the
  /// time is up.
  llvm::Expected<News> wait(std::chrono::milliseconds timeout);

private:
  class Worker;

  unsigned countBusy() const;

  unsigned size;
  Work work;
  TwinOracle hasTwin;
  /// The workers' TMPDIR, since one that is killed leaves its files.
  std::optional<TemporaryFolder> scratch;
  std::list<Worker> workers;
};

} // namespace hilt
