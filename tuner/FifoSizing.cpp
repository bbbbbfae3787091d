#include "tuner/FifoSizing.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace hilt {

std::vector<Setting>
FifoSizing::getSettings(llvm::ArrayRef<int64_t> depths) const {
  std::vector<Setting> settings;
  for (auto [name, depth] : llvm::zip_equal(names, depths))
    settings.push_back({getDepthKey(name), std::to_string(depth)});
  return settings;
}

namespace {

using Point = FifoSizing::Point;
using Depths = std::vector<int64_t>;
using Rerun = llvm::function_ref<RunResult(llvm::ArrayRef<Setting>)>;

/// Bisects the logarithm, since most streams need far less than they are given.
/// Few get by with just a word or two, so no guess drops more than three
/// fourths.
int64_t guess(int64_t least, int64_t enough) {
  return std::max(static_cast<int64_t>(std::sqrt(least * enough)), enough / 4);
}

/// A deeper FIFO never makes a graph deadlock, and hardly ever slows it. Each
/// depth can therefore be bisected while the others stand still.
class Search {
public:
  Search(const RunResult &first, Rerun rerun, const FifoSizingOptions &options)
      : rerun(rerun), slack(options.slack) {
    for (auto [number, stream] : llvm::enumerate(first.streams)) {
      sizing.names.push_back(stream.name);
      sizing.given.depths.push_back(stream.depth);
      safe.push_back(stream.safeDepth);
      bool isForced = false;
      for (const Setting &setting : options.settings)
        if (setting.key == getDepthKey(stream.name))
          isForced = setting.value != "0";
      if (!isForced)
        free.push_back(number);
    }
    sizing.given.cycles = first.cycles.value_or(0);
    runs.emplace(sizing.given.depths, first);
  }

  llvm::Expected<FifoSizing> run() {
    findSmallest();
    findFullRate();
    if (failure)
      return llvm::make_error<Failure>(std::move(*failure));
    return sizing;
  }

private:
  /// After a failure every run is that failure, so that all loops soon end.
  const RunResult &simulate(const Depths &depths) {
    auto [entry, isNew] = runs.try_emplace(depths);
    RunResult &result = entry->second;
    if (!isNew)
      return result;
    if (failure) {
      result.status = failure->status;
      return result;
    }
    const std::vector<Setting> settings = sizing.getSettings(depths);
    result = rerun(settings);
    sizing.simulations += result.cycles.has_value();
    if (!llvm::is_contained(
            {Status::Pass, Status::Deadlock, Status::Infeasible},
            result.status)) {
      std::string text = "with";
      for (const Setting &setting : settings)
        text += " --set " + setting.key + "=" + setting.value;
      failure.emplace(result.status, text + ": " + result.message);
    }
    return result;
  }

  std::optional<Point> measure(const Depths &depths) {
    const RunResult &result = simulate(depths);
    if (result.status != Status::Pass)
      return std::nullopt;
    return Point{depths, result.cycles.value_or(0)};
  }

  /// Lowers one depth of `best`, to `least` at most, for as long as a run
  /// finishes within `limit` cycles.
  void lower(Point &best, size_t stream, int64_t least, uint64_t limit) {
    Depths depths = best.depths;
    while (least < best.depths[stream]) {
      depths[stream] = guess(least, best.depths[stream]);
      if (std::optional<Point> point = measure(depths);
          point && point->cycles <= limit)
        best = std::move(*point);
      else
        least = depths[stream] + 1;
    }
  }

  /// Most streams need a single word. A deadlock tells which do not.
  void findSmallest() {
    Depths depths = sizing.given.depths;
    for (const size_t stream : free)
      depths[stream] = 1;
    for (bool hasGrown = true; hasGrown && !measure(depths);) {
      const RunResult &result = simulate(depths);
      hasGrown = false;
      for (const size_t stream : free)
        if (stream < result.streams.size() && result.streams[stream].blocks)
          hasGrown |=
              std::exchange(depths[stream], safe[stream]) < safe[stream];
    }
    sizing.smallest = measure(depths).value_or(sizing.given);
    for (const size_t stream : free)
      lower(sizing.smallest, stream, 1, UINT64_MAX);
  }

  uint64_t addSlack(uint64_t cycles) const {
    return cycles + static_cast<uint64_t>(slack * static_cast<double>(cycles));
  }

  /// Doubles the depths for as long as that helps and they fit.
  Point findFastest() {
    for (Point fastest = sizing.given;;) {
      Depths depths = fastest.depths;
      for (const size_t stream : free)
        depths[stream] *= 2;
      std::optional<Point> point = measure(depths);
      if (!point || addSlack(point->cycles) >= fastest.cycles)
        return fastest;
      fastest = std::move(*point);
    }
  }

  void findFullRate() {
    Point &best = sizing.fullRate = findFastest();
    const uint64_t limit = addSlack(best.cycles);
    // A stream that took all the slack would save a word or two by it, and
    // leave the later ones to pay many words for their last few cycles.
    for (auto [number, stream] : llvm::enumerate(free))
      lower(best, stream, sizing.smallest.depths[stream],
            best.cycles + (limit - best.cycles) / (free.size() - number));
  }

  Rerun rerun;
  double slack;
  FifoSizing sizing;
  Depths safe;
  /// The streams whose depths may change.
  std::vector<size_t> free;
  std::map<Depths, RunResult> runs;
  std::optional<Failure> failure;
};

} // namespace

llvm::Expected<FifoSizing> sizeFifos(const RunResult &first, Rerun rerun,
                                     const FifoSizingOptions &options) {
  if (first.streams.empty())
    return fail(Status::Invalid, "no op of '{0}' is streamed{1}",
                first.workload,
                first.params.getBoolean("sw.stream") == false
                    ? ", since sw.stream is set to false"
                    : "");
  return Search(first, rerun, options).run();
}

} // namespace hilt
