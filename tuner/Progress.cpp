#include "tuner/Progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace hilt {
namespace {

constexpr auto BarInterval = 100ms;
constexpr auto LineInterval = 30s;
constexpr size_t BarWidth = 20;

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

Progress::Progress(llvm::raw_ostream &os, uint64_t total)
    : os(os), onTerminal(os.is_displayed()), total(total) {}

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

void Progress::refresh() {
  Clock::duration quiet = Clock::now() - lastPrint;
  if (onTerminal ? barIsShown && quiet < BarInterval : quiet < LineInterval)
    return;
  lastPrint = Clock::now();
  if (!onTerminal) {
    os << describe() << '\n';
    return;
  }
  std::string bar(BarWidth * done / total, '#');
  bar.resize(BarWidth, '.');
  std::string line = "[" + bar + "] " + describe();
  os << '\r' << llvm::StringRef(line).take_front(getMaxLineLength())
     << "\x1b[K";
  barIsShown = true;
}

std::string Progress::describe() const {
  std::string text = llvm::formatv("{0}/{1} trials", done, total);
  if (failed > 0)
    text += llvm::formatv(", {0} failed", failed);
  if (infeasible > 0)
    text += llvm::formatv(", {0} infeasible", infeasible);
  std::chrono::duration<double> elapsed = Clock::now() - start;
  if (!canEstimate)
    return text + ", " + formatDuration(elapsed) + " so far";
  return text + ", " +
         formatDuration(elapsed / (done - stored) * (total - done)) + " left";
}

void Progress::eraseBar() {
  if (std::exchange(barIsShown, false))
    os << "\r\x1b[K";
}

} // namespace hilt
