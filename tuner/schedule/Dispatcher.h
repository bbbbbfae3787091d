// Keeps a pool busy, and runs a job again if its environment failed it.
#pragma once

#include "tuner/Sweep.h"
#include "tuner/pool/TrialPool.h"
#include "tuner/schedule/Progress.h"

#include <deque>

namespace hilt {

class Dispatcher {
public:
  /// Counts the jobs that were added.
  using Ticket = uint64_t;

  Dispatcher(const Sweep &sweep, TrialPool &pool, Progress &progress,
             std::function<bool()> isInterrupted)
      : sweep(sweep), pool(pool), progress(progress),
        isInterrupted(std::move(isInterrupted)) {}

  bool hasRoom() const { return tickets.size() < pool.getCapacity(); }
  bool isIdle() const { return tickets.empty(); }

  /// It waits here if there is no room.
  Ticket add(const Job &job);
  Ticket getLastTicket() const { return lastTicket; }
  /// collect() has given every job before it.
  Ticket getOldestTicket() const;

  /// Starts what it can, and gives the jobs that have ended for good.
  llvm::Expected<std::vector<TrialPool::Finished>> collect(bool mayWait);

private:
  const Sweep &sweep;
  TrialPool &pool;
  Progress &progress;
  std::function<bool()> isInterrupted;

  /// Of the jobs that have not ended, be they waiting or in the pool.
  std::map<Job, Ticket> tickets;
  std::deque<Job> waiting;
  Ticket lastTicket = 0;
};

/// "STATUS: heat3d with hw.lanes=2: the first line of the message".
std::string describeFailure(const Sweep &sweep, const Job &job, Status status,
                            llvm::StringRef message);

} // namespace hilt
