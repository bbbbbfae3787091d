#include "tuner/schedule/Progress.h"

#include "llvm/Support/Process.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace hilt {
namespace {

constexpr auto BarInterval = 100ms;
constexpr auto LineInterval = 30s;
constexpr size_t BarWidth = 20;
constexpr uint64_t MaxFailuresShown = 10;

bool canRedraw(llvm::raw_ostream &os) {
  return os.is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb";
}

/// A line that wraps could not be redrawn.
size_t getMaxLineLength() {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  return (window.ws_col > 0 ? window.ws_col : 80) - 1;
}

std::string formatDuration(std::chrono::duration<double> duration) {
  auto seconds = static_cast<uint64_t>(duration.count());
  return llvm::formatv("{0}:{1,0+2}:{2,0+2}", seconds / 3600, seconds / 60 % 60,
                       seconds % 60);
}

} // namespace

Progress::Progress(llvm::raw_ostream &os, std::optional<uint64_t> total,
                   std::optional<Clock::time_point> deadline)
    : os(os), onTerminal(canRedraw(os)), total(total), deadline(deadline) {}

Progress::~Progress() { eraseBar(); }

void Progress::countTrial(Status status, bool wasStored) {
  ++done;
  if (wasStored)
    ++stored;
  else if (status != Status::Infeasible)
    canEstimate = true;
  if (status == Status::Infeasible)
    ++infeasible;
  else if (status != Status::Pass)
    ++failed;
}

void Progress::note(const llvm::Twine &line) {
  eraseBar();
  os << line << '\n';
}

void Progress::noteFailure(const llvm::Twine &line) {
  if (++failuresNoted <= MaxFailuresShown)
    note(line);
}

void Progress::refresh() {
  Clock::duration quiet = Clock::now() - lastPrint;
  if (onTerminal ? barIsShown && quiet < BarInterval : quiet < LineInterval)
    return;
  lastPrint = Clock::now();
  if (!onTerminal) {
    os << describe() << '\n';
    return;
  }
  std::string bar(static_cast<size_t>(BarWidth * getShareDone()), '#');
  bar.resize(BarWidth, '.');
  std::string line = "[" + bar + "] " + describe();
  os << '\r' << llvm::StringRef(line).take_front(getMaxLineLength())
     << "\x1b[K";
  barIsShown = true;
}

double Progress::getShareDone() const {
  using Seconds = std::chrono::duration<double>;
  const double ofTrials = total ? static_cast<double>(done) / *total : 0;
  const double ofTime =
      deadline ? Seconds(Clock::now() - start) / (*deadline - start) : 0;
  return std::clamp(std::max(ofTrials, ofTime), 0.0, 1.0);
}

std::optional<std::chrono::duration<double>>
Progress::estimateTimeLeft() const {
  std::optional<std::chrono::duration<double>> left;
  if (deadline)
    left = std::max(*deadline - Clock::now(), Clock::duration());
  if (!total || !canEstimate)
    return left;
  const std::chrono::duration<double> elapsed = Clock::now() - start;
  const auto needed =
      elapsed / (done - stored) * (*total - std::min(done, *total));
  return std::min(needed, left.value_or(needed));
}

std::string Progress::describe() const {
  std::string text = std::to_string(done) +
                     (total ? "/" + std::to_string(*total) : "") + " trials";
  if (failed > 0)
    text += llvm::formatv(", {0} failed", failed);
  if (infeasible > 0)
    text += llvm::formatv(", {0} infeasible", infeasible);
  if (const auto left = estimateTimeLeft())
    return text + ", " + formatDuration(*left) + " left";
  return text + ", " + formatDuration(Clock::now() - start) + " so far";
}

void Progress::eraseBar() {
  if (std::exchange(barIsShown, false))
    os << "\r\x1b[K";
}

} // namespace hilt
