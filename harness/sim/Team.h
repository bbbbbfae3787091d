// Threads that share the tiles of one cycle.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <thread>
#include <vector>

namespace hilt {

/// A cycle lasts microseconds, which is less than a thread pool takes to hand
/// over a task, so the helpers spin between rounds. Each thread starts on a
/// share of its own, which keeps a tile in one core's cache, and then takes
/// from the others: a helper that gets no processor holds up nothing.
class Team {
public:
  /// `size` counts the caller's thread.
  explicit Team(unsigned size);
  ~Team();

  /// Calls `task` once on each number below `count`, and returns after all.
  void run(uint32_t count, llvm::function_ref<void(uint32_t)> task);

private:
  struct alignas(uint64_t) Range {
    uint32_t next;
    uint32_t end;
  };
  /// Fills a cache line.
  struct alignas(64) Share {
    std::atomic<Range> range;
  };

  void work(unsigned member);
  void help(unsigned member);

  std::vector<Share> shares;
  llvm::function_ref<void(uint32_t)> task;
  std::atomic<uint32_t> unfinished = 0;
  std::atomic<uint32_t> round = 0;
  std::atomic<bool> stopping = false;
  std::vector<std::jthread> helpers;
};

} // namespace hilt
