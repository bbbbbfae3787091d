#include "harness/reference/Runtime.h"

#include "compiler/Support/Status.h"
#include "harness/reference/Checks.h"
#include "harness/reference/Perturbation.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"

#include <array>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hilt::reference {

namespace {
/// Only children write this, each its own copy.
struct ChildState {
  /// In memory shared with the parent, which can read it after a crash.
  Outcome *outcome;
  uint64_t maxWork;
  uint64_t heapBytes;
  Factors factors;
} child;
} // namespace

[[noreturn]] static void stop(Outcome::End end) {
  child.outcome->end = end;
  child.outcome->checksum = child.factors.checksum;
  std::_Exit(EXIT_SUCCESS);
}

static void onProgress(uint64_t site, uint64_t work) {
  child.outcome->site = site;
  child.outcome->work += work;
  if (child.outcome->work > child.maxWork)
    stop(Outcome::End::WorkLimit);
}

static void onAssert(uint64_t site, uint64_t holds) {
  if (holds != 0)
    return;
  child.outcome->site = site;
  stop(Outcome::End::FailedAssertion);
}

/// Gives zeros, so that even a read of undefined memory is repeatable.
static void *onMalloc(uint64_t bytes) {
  void *memory = bytes <= MaxHeapBytes ? std::calloc(1, bytes) : nullptr;
  child.heapBytes += malloc_usable_size(memory);
  if (!memory || child.heapBytes > MaxHeapBytes)
    stop(Outcome::End::HeapLimit);
  return memory;
}

static void onFree(void *memory) {
  child.heapBytes -= malloc_usable_size(memory);
  std::free(memory);
}

/// The host's libraries may lack this conversion. A bf16 is returned in the low
/// half of a float's register.
template <typename T>
static float roundToBFloat(T value) {
  llvm::APFloat number(value);
  bool isInexact = false;
  number.convert(llvm::APFloat::BFloat(), llvm::APFloat::rmNearestTiesToEven,
                 &isInexact);
  return llvm::bit_cast<float>(
      static_cast<uint32_t>(number.bitcastToAPInt().getZExtValue()));
}

std::vector<std::pair<llvm::StringRef, void *>> getRuntimeSymbols() {
  return {{ProgressFunction, reinterpret_cast<void *>(onProgress)},
          {AssertFunction, reinterpret_cast<void *>(onAssert)},
          {"malloc", reinterpret_cast<void *>(onMalloc)},
          {"free", reinterpret_cast<void *>(onFree)},
          {"__truncsfbf2", reinterpret_cast<void *>(roundToBFloat<float>)},
          {"__truncdfbf2", reinterpret_cast<void *>(roundToBFloat<double>)},
          {Factors::Symbol, &child.factors}};
}

static void prepareChild(const RunOptions &options, Outcome *outcome) {
  child.outcome = outcome;
  child.maxWork = options.limits.maxWork;
  child.factors.draw(options.amplitude, options.seed);

  // A crash is an answer: it needs no stack trace and no core file.
  for (int signal :
       {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGTRAP})
    std::signal(signal, SIG_DFL);
  prctl(PR_SET_DUMPABLE, 0);

  int64_t milliseconds = options.limits.timeLimit.count();
  itimerval timer = {.it_value = {.tv_sec = milliseconds / 1000,
                                  .tv_usec = milliseconds % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

static llvm::Error failToStart() {
  return fail(Status::Error, "cannot start the reference: {0}",
              llvm::sys::StrError());
}

llvm::Expected<Outcome>
runIsolated(const RunOptions &options,
            llvm::function_ref<void(std::FILE *)> run,
            llvm::function_ref<void(std::FILE *)> receive) {
  void *shared = mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return failToStart();
  llvm::scope_exit unmap([&] { munmap(shared, sizeof(Outcome)); });
  auto *outcome = new (shared) Outcome;

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return failToStart();
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE *)>;
  File reader(fdopen(ends[0], "r"), std::fclose);
  File writer(fdopen(ends[1], "w"), std::fclose);
  pid_t pid = reader && writer ? fork() : -1;
  if (pid < 0)
    return failToStart();
  if (pid == 0) {
    reader.reset();
    prepareChild(options, outcome);
    run(writer.get());
    writer.reset();
    stop(Outcome::End::Finished);
  }

  writer.reset();
  receive(reader.get());
  reader.reset();
  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, pid, &status, 0) < 0)
    return failToStart();
  if (WIFSIGNALED(status)) {
    outcome->signal = WTERMSIG(status);
    outcome->end = outcome->signal == SIGPROF ? Outcome::End::TimeLimit
                                              : Outcome::End::Signal;
  }
  return *outcome;
}

} // namespace hilt::reference
