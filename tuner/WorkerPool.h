// Runs trials in child processes, so that a crash costs one trial and no more.
#pragma once

#include "harness/RunResult.h"
#include "tuner/Space.h"

#include <chrono>
#include <functional>
#include <list>

namespace hilt {

struct Job {
  /// An index into the sweep's workloads.
  size_t workload;
  Point point;
};

/// Workers are forked when first needed, so the process must have no other
/// thread. Each serves job after job, and dies with the pool or its process.
class WorkerPool {
public:
  /// Runs in a worker. Lines written to `notes` reach the parent at once.
  using Work = std::function<RunResult(Job job, llvm::raw_ostream &notes)>;

  struct Finished {
    Job job;
    std::chrono::system_clock::time_point startedAt;
    /// Nothing if the worker died; `crash` then says how.
    std::optional<RunResult> result;
    std::string crash;
    /// That ended the worker, or 0.
    int signal = 0;
  };

  struct News {
    std::vector<std::string> notes;
    std::vector<Finished> finished;
  };

  WorkerPool(unsigned size, Work work);
  ~WorkerPool();

  bool isFull() const { return countBusy() == size; }
  bool isIdle() const { return countBusy() == 0; }

  /// The pool must not be full.
  llvm::Error submit(Job job);

  /// Returns when a worker has said something, a signal has arrived or the
  /// time is up.
  llvm::Expected<News> wait(std::chrono::milliseconds timeout);

private:
  class Worker;

  unsigned countBusy() const;

  unsigned size;
  Work work;
  std::list<Worker> workers;
};

} // namespace hilt
