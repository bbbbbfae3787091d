#include "tuner/slurm/SlurmPool.h"

#include "harness/Hash.h"
#include "tuner/slurm/Cluster.h"
#include "tuner/slurm/Spool.h"

#include <poll.h>

#include "compiler/Support/Text.h"
#include "tuner/slurm/Outage.h"
#include <deque>
#include <random>
#include <set>

namespace hilt::slurm {
namespace {

using Clock = std::chrono::steady_clock;

/// A job ends as an error when this many tasks were lost while it was next.
constexpr unsigned MaxLosses = 3;
/// Results are collected, and arrays submitted, this often for each squeue.
constexpr int LooksPerPoll = 10;

class SlurmPool final : public TrialPool {
public:
  SlurmPool(const Sweep &sweep, const Options &options, Spool spool,
            std::unique_ptr<llvm::raw_fd_ostream> lock,
            std::vector<std::string> command)
      : sweep(sweep), options(options), spool(std::move(spool)),
        lock(std::move(lock)), command(std::move(command)),
        // Copies of a database have the same uids, but spools of their own.
        jobName("hilt-" + hashText(this->spool.getFolder()).substr(0, 12)),
        cluster(options, jobName, this->spool.getLogFolder()) {}

  ~SlurmPool() override { stop(); }

  std::string describe() const override {
    return llvm::formatv("up to {0} named {1}",
                         countOf(options.maxTasks, "Slurm task"), jobName);
  }

  size_t getCapacity() const override {
    return options.maxTasks * options.trialsPerTask;
  }

  llvm::Error submit(const Job &job) override {
    llvm::Expected<Order> order = Order::get(sweep, job);
    if (!order)
      return order.takeError();
    open[getJobName(job)] = {.order = std::move(*order)};
    queue.push_back(getJobName(job));
    return llvm::Error::success();
  }

  llvm::Expected<News> wait(std::chrono::milliseconds timeout) override {
    for (const auto &[job, batches] : std::exchange(delivered, {}))
      for (const std::string &batch : batches)
        spool.removeResult(job, batch);

    // A caller that cannot wait has more jobs, which belong in the same array.
    const Clock::time_point due =
        lastLook + options.pollInterval / (timeout.count() ? LooksPerPoll : 1);
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now());
    if (left.count() > 0)
      poll(nullptr, 0, static_cast<int>(std::min(left, timeout).count()));
    News news;
    if (Clock::now() < due)
      return news;

    // In this order, a task's results are looked for after it is known to have
    // ended, and no job is submitted whose result is there.
    for (auto step :
         {&SlurmPool::askSlurm, &SlurmPool::collect, &SlurmPool::submitQueue})
      if (llvm::Error error = (this->*step)(news))
        return error;
    lastLook = Clock::now();
    return news;
  }

  void discardFiles() override {
    stop();
    spool.remove();
  }

private:
  /// A job that has given no Finished yet.
  struct OpenJob {
    Order order;
    /// Empty while it is in the queue.
    std::string batch = {};
    unsigned losses = 0;
    /// Why its result file could not be used.
    std::string damage = {};
  };

  struct Task {
    std::string batch;
    /// Those that it owes, in the order in which it runs them.
    std::vector<std::string> jobs;
    /// When it was first seen to have ended, and how it did.
    std::optional<Clock::time_point> endedAt = {};
    std::string ending = {};
  };

  void stop() {
    if (!lock)
      return;
    if (llvm::Error error = cluster.cancelAll())
      llvm::errs() << llvm::formatv(
          "warning: {0}; `scancel --name={1}` ends the tasks that are left\n",
          llvm::toString(std::move(error)), jobName);
    lock.reset();
  }

  llvm::Error askSlurm(News &news) {
    if (Clock::now() < nextPoll)
      return llvm::Error::success();
    auto states = cluster.list();
    nextPoll = Clock::now() + options.pollInterval;
    if (!states)
      return listing.endure(states.takeError(), options.patience, news);
    listing.end();
    cancelStrays(*states, news);

    for (auto &[id, task] : tasks) {
      const auto listed = states->find(id);
      if (listed == states->end()) {
        noteEnd(task, "left the queue");
      } else if (const TaskState &state = listed->second; state.hasEnded()) {
        noteEnd(task, "ended as " + state.name);
      } else {
        task.endedAt.reset();
        if (state.isHeldBack() && reasonsTold.insert(state.reason).second)
          news.notes.push_back(llvm::formatv("Slurm task {0} is pending: {1}",
                                             id.toString(), state.reason));
      }
    }
    return llvm::Error::success();
  }

  static void noteEnd(Task &task, std::string ending) {
    if (task.endedAt)
      return;
    task.endedAt = Clock::now();
    task.ending = std::move(ending);
  }

  /// They are from a submitter that was killed, or from an sbatch whose answer
  /// was lost.
  void cancelStrays(const std::map<TaskId, TaskState> &states, News &news) {
    std::set<ArrayId> strays;
    for (const auto &[id, state] : states)
      if (!arrays.contains(id.array) && !state.hasEnded() &&
          state.name != "COMPLETING")
        strays.insert(id.array);
    for (const ArrayId array : strays)
      if (!llvm::errorToBool(cluster.cancel(array)))
        news.notes.push_back(llvm::formatv(
            "cancelled Slurm job {0}, which was left from earlier", array));
  }

  llvm::Error collect(News &news) {
    const Clock::time_point listedAt = Clock::now();
    llvm::Expected<Spool::Listing> results = spool.listResults();
    if (!results)
      return reading.endure(results.takeError(), options.patience, news);
    reading.end();
    for (const auto &[name, batches] : *results)
      if (open.contains(name) && takeResult(name, batches, news))
        delivered[name] = batches;
    std::erase_if(queue,
                  [&](const std::string &job) { return !open.contains(job); });

    for (auto next = tasks.begin(); next != tasks.end();) {
      const auto current = next++;
      auto &[id, task] = *current;
      std::erase_if(task.jobs, [&](const std::string &job) {
        return !open.contains(job);
      });
      if (task.jobs.empty())
        spool.removeLog(id.getLogName());
      else if (!task.endedAt || listedAt < *task.endedAt + options.fileDelay)
        continue;
      else if (llvm::Error error = recover(id, task, news))
        return error;
      const Task ended = std::move(task);
      tasks.erase(current);
      if (!llvm::is_contained(llvm::map_range(llvm::make_second_range(tasks),
                                              std::mem_fn(&Task::batch)),
                              ended.batch))
        spool.removeBatch(ended.batch);
    }
    return llvm::Error::success();
  }

  /// Any task's result will do, but an error counts only for the attempt that
  /// met it.
  bool takeResult(const std::string &name, llvm::ArrayRef<std::string> batches,
                  News &news) {
    OpenJob &job = open.at(name);
    for (const std::string &batch : batches) {
      llvm::Expected<Finished> finished = spool.readResult(job.order, batch);
      if (!finished) {
        job.damage = llvm::toString(finished.takeError());
      } else if (finished->result.status != Status::Error ||
                 batch == job.batch) {
        news.finished.push_back(std::move(*finished));
        open.erase(name);
        return true;
      }
    }
    return false;
  }

  /// Queues the jobs of a lost task again. Only the first can be to blame.
  llvm::Error recover(const TaskId &id, const Task &task, News &news) {
    OpenJob &suspect = open.at(task.jobs.front());
    std::string cause =
        llvm::formatv("Slurm task {0} {1}", id.toString(), task.ending);
    if (!suspect.damage.empty())
      cause += " (" + std::exchange(suspect.damage, {}) + ")";

    llvm::ArrayRef<std::string> again = task.jobs;
    if (++suspect.losses == MaxLosses) {
      cause += "; " + spool.keepLog(id.getLogName());
      if (!spool.wasReached())
        return fail(Status::Error,
                    "no task has got to work, for which the nodes must see {0} "
                    "and {1} under these paths: {2}",
                    command.front(), spool.getFolder(), cause);
      news.finished.push_back(
          {suspect.order.job, std::chrono::system_clock::now(),
           RunResult{.status = Status::Error,
                     .message = toUtf8(
                         llvm::formatv("the trial was lost {0} times: {1}",
                                       MaxLosses, cause)
                             .str())}});
      open.erase(again.consume_front());
    } else {
      news.notes.push_back(llvm::formatv("{0}; submitting {1} again", cause,
                                         countOf(again.size(), "trial")));
    }
    for (const std::string &job : llvm::reverse(again)) {
      open.at(job).batch.clear();
      queue.push_front(job);
    }
    return llvm::Error::success();
  }

  /// Spreads the start of the queue over the tasks that there is room for. A
  /// job that was lost gets one to itself, and so all of the time limit.
  Batch planBatch() const {
    const size_t room = options.maxTasks - tasks.size();
    const size_t share = std::min<size_t>(llvm::divideCeil(queue.size(), room),
                                          options.trialsPerTask);
    Batch batch{.searchSeed = sweep.options.searchSeed};
    size_t placesLeft = 0;
    for (const std::string &name : queue) {
      const OpenJob &job = open.at(name);
      if (placesLeft == 0 || job.losses > 0) {
        if (batch.tasks.size() == room)
          break;
        batch.tasks.emplace_back();
        placesLeft = job.losses > 0 ? 1 : share;
      }
      batch.tasks.back().push_back(job.order);
      --placesLeft;
    }
    return batch;
  }

  llvm::Error submitQueue(News &news) {
    while (!queue.empty() && tasks.size() < options.maxTasks &&
           Clock::now() >= nextSubmission) {
      llvm::Error error = submitBatch(planBatch());
      if (!error) {
        submitting.end();
        continue;
      }
      // Options that were accepted once are not at fault.
      const Failure failure = Failure::from(std::move(error));
      if (failure.status == Status::Invalid && arrays.empty())
        return fail(Status::Invalid, "Slurm refuses the sweep's jobs: {0}",
                    failure.text);
      nextSubmission = Clock::now() + options.pollInterval;
      // It may be our own tasks that fill the user's share of the queue.
      return submitting.endure(
          fail(Status::Error, "{0}", failure.text),
          tasks.empty() ? options.patience : Clock::duration::max(), news);
    }
    return llvm::Error::success();
  }

  llvm::Error submitBatch(const Batch &batch) {
    const std::string name = llvm::utohexstr(random(), /*LowerCase=*/true);
    if (llvm::Error error = spool.writeBatch(name, batch))
      return error;
    std::vector<std::string> script{spool.getScript()};
    llvm::append_range(script, command);
    llvm::append_values(script, spool.getFolder(), name);
    auto array = cluster.submit(script, batch.tasks.size());
    if (!array) {
      spool.removeBatch(name);
      return array.takeError();
    }

    arrays.insert(array->id);
    for (size_t index = 0; index < array->numTasks; ++index) {
      Task &task = tasks[{array->id, index}] = {.batch = name};
      for (const Order &order : batch.tasks[index]) {
        open.at(task.jobs.emplace_back(getJobName(order.job))).batch = name;
        queue.pop_front();
      }
    }
    return llvm::Error::success();
  }

  const Sweep &sweep;
  const Options options;
  const Spool spool;
  /// Null once the pool has stopped.
  std::unique_ptr<llvm::raw_fd_ostream> lock;
  const std::vector<std::string> command;
  const std::string jobName;
  Cluster cluster;
  /// Names batches, which must differ from those of any earlier submitter.
  std::mt19937_64 random{std::random_device()()};

  /// By name. Each is either in the queue or owed by one task.
  std::map<std::string, OpenJob> open;
  std::deque<std::string> queue;
  std::map<TaskId, Task> tasks;
  /// All that this pool has submitted.
  std::set<ArrayId> arrays;
  /// Their files are needed until the caller has stored them.
  Spool::Listing delivered;

  Clock::time_point lastLook =
      Clock::now() - options.pollInterval / LooksPerPoll;
  Clock::time_point nextPoll;
  Clock::time_point nextSubmission;
  Outage listing;
  Outage reading;
  Outage submitting;
  std::set<std::string> reasonsTold;
};

} // namespace

llvm::Expected<std::unique_ptr<TrialPool>>
createPool(const Sweep &sweep, llvm::StringRef uid, const Options &options,
           std::vector<std::string> command) {
  if (llvm::Error error = Cluster::checkCommands())
    return error;
  llvm::Expected<Spool> spool = Spool::create(options.spool, uid);
  if (!spool)
    return spool.takeError();
  auto lock = spool->lock();
  if (!lock)
    return lock.takeError();
  if (llvm::Error error = spool->prepare())
    return error;
  return std::make_unique<SlurmPool>(sweep, options, std::move(*spool),
                                     std::move(*lock), std::move(command));
}

} // namespace hilt::slurm
