// The designs that a search may try, and those that it has.
#pragma once

#include "tuner/search/Sampler.h"
#include "tuner/search/Strategy.h"

#include <deque>

namespace hilt {

/// A point for each member of a problem, all on the same chip.
using Design = llvm::SmallVector<Point, 1>;

/// Turns designs into jobs, within the budget, and none of them twice.
class Designs {
public:
  static llvm::Expected<Designs> create(const Problem &problem);

  std::optional<uint64_t> getBudget() const { return budget; }
  Sampler &getSampler(size_t member) { return samplers[member]; }
  Random &getRandom() { return random; }

  /// Whether it has a point that is not used.
  bool isNew(const Design &design) const;
  std::optional<Design> drawNew(Sampler::Effort effort);
  /// One that is admitted and differs in a few values, if that is found at
  /// once.
  std::optional<Design> vary(Design design);

  /// Queues the point unless it was queued before. That makes it used.
  void add(size_t member, Point point);
  void add(const Design &design);
  /// Whether the budget has room for another design.
  bool hasRoom() const;
  std::optional<Job> takeJob();

private:
  explicit Designs(uint64_t seed) : random(seed) {}

  std::optional<Design> complete(size_t member, Point point,
                                 Sampler::Effort effort);

  Random random;
  std::vector<Sampler> samplers;
  /// As in Job, for each member.
  std::vector<size_t> workloads;
  std::optional<uint64_t> trialsEach;
  std::optional<uint64_t> budget;
  /// For each member.
  std::vector<std::set<Point>> added;
  std::deque<Job> queue;
};

} // namespace hilt
