#include "tuner/schedule/Dispatcher.h"
#include "compiler/Support/Text.h"

using namespace std::chrono_literals;

namespace hilt {

static constexpr auto PollInterval = 200ms;

std::string describeFailure(const Sweep &sweep, const Job &job, Status status,
                            llvm::StringRef message) {
  const SweepWorkload &workload = sweep.workloads[job.workload];
  return llvm::formatv("{0}: {1} with {2}: {3}", toString(status),
                       workload.name, workload.space.describe(job.point),
                       getHeadline(message));
}

Dispatcher::Ticket Dispatcher::add(const Job &job) {
  waiting.push_back(job);
  return tickets[job] = ++lastTicket;
}

Dispatcher::Ticket Dispatcher::getOldestTicket() const {
  return tickets.empty() ? lastTicket + 1
                         : *llvm::min_element(llvm::make_second_range(tickets));
}

llvm::Expected<std::vector<TrialPool::Finished>>
Dispatcher::collect(bool mayWait) {
  for (;
       !waiting.empty() && tickets.size() - waiting.size() < pool.getCapacity();
       waiting.pop_front())
    if (llvm::Error error = pool.submit(waiting.front()))
      return error;

  llvm::Expected<TrialPool::News> news =
      pool.wait(mayWait ? PollInterval : 0ms);
  if (!news)
    return news.takeError();
  for (const std::string &note : news->notes)
    progress.note(note);

  std::vector<TrialPool::Finished> ended;
  for (TrialPool::Finished &finished : news->finished) {
    const bool isError = finished.result.status == Status::Error;
    // What stops the sweep may have reached its jobs too.
    if (isError && isInterrupted())
      continue;
    auto entry = tickets.extract(finished.job);
    if (!entry)
      continue;
    if (!isError || finished.job.retry >= sweep.options.retries) {
      ended.push_back(std::move(finished));
      continue;
    }
    progress.noteFailure("trying again after " +
                         describeFailure(sweep, finished.job, Status::Error,
                                         finished.result.message));
    ++entry.key().retry;
    waiting.push_back(entry.key());
    tickets.insert(std::move(entry));
  }
  return ended;
}

} // namespace hilt
