// The parent sends a worker the bytes of a Job. The worker answers with lines
// of JSON: a string for each note, a RunKey in an array for each question,
// which the parent answers with a byte, and then the RunResult.
#include "tuner/pool/WorkerPool.h"

#include "llvm/Support/Errno.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace hilt {
namespace {

using llvm::sys::RetryAfterSignal;

llvm::Error failWithErrno(llvm::StringRef action) {
  return fail(Status::Error, "cannot {0}: {1}", action, llvm::sys::StrError());
}

void sendLine(llvm::raw_ostream &channel, const llvm::json::Value &message) {
  channel << message << '\n';
  channel.flush();
}

/// Sends each line that is written to it as a note.
class NoteStream final : public llvm::raw_ostream {
public:
  explicit NoteStream(llvm::raw_ostream &channel)
      : raw_ostream(/*unbuffered=*/true), channel(channel) {}

private:
  void write_impl(const char *data, size_t size) override {
    for (char c : llvm::StringRef(data, size)) {
      if (c == '\n')
        sendLine(channel, toUtf8(std::exchange(line, {})));
      else
        line += c;
    }
  }
  uint64_t current_pos() const override { return line.size(); }

  llvm::raw_ostream &channel;
  std::string line;
};

/// The life of a worker. It must not return or unwind into the copy of its
/// parent's stack, whose destructors would close the parent's database.
[[noreturn]] void serve(int socket, pid_t parent,
                        const WorkerPool::Work &work) noexcept {
  // It leads a group with the tools that it runs, and they all end together.
  setpgid(0, 0);
  std::signal(SIGHUP, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  if (getppid() != parent)
    _exit(EXIT_FAILURE);
  for (const int signal : {SIGINT, SIGTERM, SIGXFSZ})
    std::signal(signal, SIG_DFL);

  llvm::raw_fd_ostream channel(socket, /*shouldClose=*/false);
  NoteStream notes(channel);
  auto ask = [&](const RunKey &key) {
    sendLine(channel, llvm::json::Array{key});
    bool answer = false;
    RetryAfterSignal(-1, recv, socket, &answer, sizeof answer, 0);
    return answer;
  };
  Job job{};
  while (RetryAfterSignal(-1, recv, socket, &job, sizeof job, MSG_WAITALL) ==
         sizeof job)
    sendLine(channel, toFullJSON(work(job, {notes, ask})));
  _exit(EXIT_SUCCESS);
}

} // namespace

/// The parent's handle on a worker.
class WorkerPool::Worker {
public:
  Worker(pid_t process, int socket, const TwinOracle &hasTwin)
      : process(process), socket(socket), hasTwin(hasTwin) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() {
    if (isAlive())
      stop();
  }

  int getSocket() const { return socket; }
  bool isAlive() const { return process != 0; }
  bool isBusy() const { return current.has_value(); }

  void start(Job job, std::optional<std::chrono::milliseconds> limit) {
    timeLimit = limit;
    startTime = Clock::now();
    current = {.job = job, .startedAt = std::chrono::system_clock::now()};
    // If the worker has just died, receive() finds that out.
    RetryAfterSignal(-1, send, socket, &job, sizeof job, MSG_NOSIGNAL);
  }

  void stopIfLate(News &news) {
    if (!current || !timeLimit || Clock::now() - startTime < *timeLimit)
      return;
    stop();
    giveUp(news,
           llvm::formatv("the trial hung: it had not ended after {0:f1} s; "
                         "`trial_timeout` allows it more",
                         std::chrono::duration<double>(*timeLimit).count()));
  }

  /// Takes what the socket has, which must be readable.
  void receive(News &news) {
    std::array<char, 1 << 16> buffer;
    ssize_t count =
        RetryAfterSignal(-1, read, socket, buffer.data(), buffer.size());
    if (count <= 0)
      return giveUp(news, stop());
    inbox.append(buffer.data(), count);

    llvm::StringRef rest = inbox;
    while (rest.contains('\n')) {
      llvm::StringRef line;
      std::tie(line, rest) = rest.split('\n');
      if (llvm::Error error = deliver(line, news)) {
        stop();
        return giveUp(news, "the worker's answer is garbled: " +
                                llvm::toString(std::move(error)));
      }
    }
    inbox = rest.str();
  }

private:
  using Clock = std::chrono::steady_clock;

  llvm::Error answer(llvm::StringRef question) {
    auto keys = llvm::json::parse<std::vector<RunKey>>(question);
    if (!keys)
      return keys.takeError();
    for (const RunKey &key : *keys) {
      const bool has = current && hasTwin && hasTwin(current->job, key);
      RetryAfterSignal(-1, send, socket, &has, sizeof has, MSG_NOSIGNAL);
    }
    return llvm::Error::success();
  }

  llvm::Error deliver(llvm::StringRef line, News &news) {
    if (line.starts_with('['))
      return answer(line);
    if (line.starts_with('"'))
      return llvm::json::parse<std::string>(line).moveInto(
          news.notes.emplace_back());
    auto result = llvm::json::parse<RunResult>(line);
    if (!result)
      return result.takeError();
    finish(news, std::move(*result));
    return llvm::Error::success();
  }

  void giveUp(News &news, std::string cause) {
    finish(news, {.status = Status::Error, .message = std::move(cause)});
  }

  void finish(News &news, RunResult result) {
    if (!current)
      return;
    current->result = std::move(result);
    news.finished.push_back(std::move(*current));
    current.reset();
  }

  /// Ends the process if it still runs, and says how it ended.
  std::string stop() {
    kill(process, SIGKILL);
    killpg(process, SIGKILL);
    int status = 0;
    RetryAfterSignal(-1, waitpid, std::exchange(process, 0), &status, 0);
    close(socket);
    if (WIFSIGNALED(status) && current)
      current->signal = WTERMSIG(status);
    if (WIFSIGNALED(status))
      return llvm::formatv("the worker died of signal {0} ({1})",
                           WTERMSIG(status), strsignal(WTERMSIG(status)));
    return llvm::formatv("the worker exited with status {0}",
                         WEXITSTATUS(status));
  }

  pid_t process;
  int socket;
  const TwinOracle &hasTwin;
  /// The start of a line whose end has yet to arrive.
  std::string inbox;
  std::optional<Finished> current;
  Clock::time_point startTime;
  std::optional<std::chrono::milliseconds> timeLimit;
};

WorkerPool::WorkerPool(unsigned size, Work work, TwinOracle hasTwin)
    : size(size), work(std::move(work)), hasTwin(std::move(hasTwin)) {}

WorkerPool::~WorkerPool() = default;

unsigned WorkerPool::countBusy() const {
  return llvm::count_if(workers, std::mem_fn(&Worker::isBusy));
}

llvm::Error
WorkerPool::submit(Job job,
                   std::optional<std::chrono::milliseconds> timeLimit) {
  auto idle = llvm::find_if_not(workers, std::mem_fn(&Worker::isBusy));
  if (idle != workers.end()) {
    idle->start(job, timeLimit);
    return llvm::Error::success();
  }

  if (!scratch) {
    llvm::Expected<TemporaryFolder> folder =
        TemporaryFolder::create("hilt-workers");
    if (!folder)
      return folder.takeError();
    scratch.emplace(std::move(*folder));
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return failWithErrno("connect to a worker");
  auto [ours, theirs] = ends;
  pid_t parent = getpid();
  pid_t child = fork();
  if (child < 0) {
    llvm::Error error = failWithErrno("start a worker");
    llvm::for_each(ends, close);
    return error;
  }
  if (child == 0) {
    close(ours);
    setenv("TMPDIR", scratch->getPath().c_str(), /*overwrite=*/1);
    serve(theirs, parent, work);
  }
  close(theirs);
  workers.emplace_back(child, ours, hasTwin).start(job, timeLimit);
  return llvm::Error::success();
}

llvm::Expected<WorkerPool::News>
WorkerPool::wait(std::chrono::milliseconds timeout) {
  std::vector<pollfd> sockets;
  for (const Worker &worker : workers)
    sockets.push_back({.fd = worker.getSocket(), .events = POLLIN});
  if (poll(sockets.data(), sockets.size(), static_cast<int>(timeout.count())) <
          0 &&
      errno != EINTR)
    return failWithErrno("wait for the workers");

  News news;
  for (auto [worker, socket] : llvm::zip_equal(workers, sockets))
    if (socket.revents != 0)
      worker.receive(news);
    else
      worker.stopIfLate(news);
  workers.remove_if([](const Worker &worker) { return !worker.isAlive(); });
  return news;
}

} // namespace hilt
