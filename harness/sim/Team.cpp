#include "harness/sim/Team.h"

namespace hilt {

/// Fewer numbers than this for each thread are not worth handing over.
static constexpr uint32_t LeastShare = 3;
static constexpr unsigned SpinsBeforeSleep = 200;

Team::Team(unsigned size) : shares(std::max(size, 1U)) {
  for (unsigned member = 1; member < size; ++member)
    helpers.emplace_back([this, member] { help(member); });
}

Team::~Team() {
  stopping = true;
  ++round;
  round.notify_all();
}

void Team::run(uint32_t count, llvm::function_ref<void(uint32_t)> newTask) {
  const auto size = std::min<uint32_t>(shares.size(), count / LeastShare);
  if (size <= 1) {
    for (uint32_t number = 0; number < count; ++number)
      newTask(number);
    return;
  }
  task = newTask;
  unfinished = count;
  for (uint32_t member = 0; member < size; ++member)
    shares[member].range = {count * member / size, count * (member + 1) / size};
  ++round;
  round.notify_all();
  work(0);
  while (unfinished != 0)
    std::this_thread::yield();
}

void Team::work(unsigned member) {
  for (size_t turn = 0; turn < shares.size(); ++turn) {
    std::atomic<Range> &share = shares[(member + turn) % shares.size()].range;
    uint32_t done = 0;
    // The owner takes from the front, and the others from the back.
    for (Range range = share; range.next < range.end;) {
      const Range rest = turn == 0 ? Range{range.next + 1, range.end}
                                   : Range{range.next, range.end - 1};
      if (!share.compare_exchange_weak(range, rest))
        continue;
      task(turn == 0 ? range.next : rest.end);
      ++done;
      range = rest;
    }
    if (done != 0)
      unfinished -= done;
  }
}

void Team::help(unsigned member) {
  for (uint32_t seen = 0; !stopping;) {
    for (unsigned spin = 0; spin < SpinsBeforeSleep && round == seen; ++spin)
      std::this_thread::yield();
    round.wait(seen);
    seen = round;
    work(member);
  }
}

} // namespace hilt
