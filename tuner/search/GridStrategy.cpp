// Tries every point, in the order of their numbers.
#include "tuner/search/Sampler.h"
#include "tuner/search/Strategy.h"

namespace hilt {
namespace {

class GridStrategy final : public Strategy {
public:
  struct Grid {
    size_t workload;
    uint64_t pointsPerChip;
    llvm::BitVector admitted;
    /// Negative at the end.
    int next;
  };

  explicit GridStrategy(std::vector<Grid> grids) : grids(std::move(grids)) {}

  std::optional<uint64_t> getBudget() const override {
    uint64_t sum = 0;
    for (const Grid &grid : grids)
      sum += grid.admitted.count();
    return sum;
  }

  /// Chip by chip, so that a sweep that is cut short has whole ones.
  std::optional<Job> propose() override {
    Grid &grid = *std::ranges::min_element(grids, {}, [](const Grid &each) {
      return each.next < 0 ? UINT64_MAX : each.next / each.pointsPerChip;
    });
    if (grid.next < 0)
      return std::nullopt;
    return Job{grid.workload,
               static_cast<Point>(std::exchange(
                   grid.next, grid.admitted.find_next(grid.next)))};
  }

private:
  std::vector<Grid> grids;
};

void keepFirst(llvm::BitVector &bits, uint64_t count) {
  for (const unsigned bit : bits.set_bits())
    if (count-- == 0)
      return bits.resize(bit);
}

} // namespace

/// Filters all points now, so that a faulty constraint is found before any
/// trial runs.
llvm::Expected<std::unique_ptr<Strategy>>
createGridStrategy(const Problem &problem) {
  std::vector<GridStrategy::Grid> grids;
  for (const Problem::Member &member : problem.members) {
    const Space &space = *member.space;
    if (space.getSize() > MaxListedPoints)
      return fail(Status::Invalid,
                  "{0}: the space has {1} points; a grid takes at most {2}. To "
                  "sample it, give a budget, such as budget.trials = 200, and "
                  "no strategy",
                  member.location, space.getSize(), MaxListedPoints);
    llvm::Expected<llvm::BitVector> admitted = listPoints(space);
    if (!admitted)
      return admitted.takeError();
    keepFirst(*admitted, problem.trials.value_or(UINT64_MAX));
    const int first = admitted->find_first();
    grids.push_back({member.workload, space.getPointsPerChip(),
                     std::move(*admitted), first});
  }
  return std::make_unique<GridStrategy>(std::move(grids));
}

} // namespace hilt
