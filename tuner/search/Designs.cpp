#include "tuner/search/Designs.h"

#include "llvm/ADT/Sequence.h"

namespace hilt {

llvm::Expected<Designs> Designs::create(const Problem &problem) {
  Designs designs(problem.seed);
  designs.trialsEach = problem.trials;
  uint64_t budget = 0;
  bool isEndless = false;
  for (const Problem::Member &member : problem.members) {
    auto sampler =
        Sampler::create(*member.space, member.location, designs.random);
    if (!sampler)
      return sampler.takeError();
    const uint64_t count =
        std::min(sampler->getCount().value_or(member.space->getSize()),
                 problem.trials.value_or(UINT64_MAX));
    if (!problem.trials && count > MaxListedPoints) {
      if (!problem.isTimed)
        return fail(Status::Invalid,
                    "{0}: the space has {1} points, so the search needs a "
                    "budget, such as budget.trials = 200",
                    member.location, count);
      isEndless = true;
    }
    budget = llvm::SaturatingAdd(budget, count);
    designs.samplers.push_back(std::move(*sampler));
    designs.workloads.push_back(member.workload);
    designs.added.emplace_back();
  }
  if (!isEndless)
    designs.budget = budget;
  if (problem.members.size() > 1 && !designs.drawNew(Sampler::Effort::Thorough))
    return fail(Status::Invalid,
                "{0}: no chip meets the constraints of all workloads",
                problem.members.front().location);
  return designs;
}

bool Designs::isNew(const Design &design) const {
  return llvm::any_of(llvm::zip_equal(samplers, design), [](auto each) {
    return !std::get<0>(each).isUsed(std::get<1>(each));
  });
}

std::optional<Design> Designs::complete(size_t member, Point point,
                                        Sampler::Effort effort) {
  const uint64_t chip = point / samplers[member].getSpace().getPointsPerChip();
  Design design;
  for (auto [number, sampler] : llvm::enumerate(samplers)) {
    std::optional<Point> own =
        number == member ? point : sampler.drawNew(random, effort, chip);
    if (!own)
      own = sampler.findUsed(chip);
    if (!own)
      return std::nullopt;
    design.push_back(*own);
  }
  return design;
}

std::optional<Design> Designs::drawNew(Sampler::Effort effort) {
  // A chip that suits one member may suit no other.
  constexpr unsigned MaxChips = 200;
  const size_t first = random.below(samplers.size());
  for (const size_t offset : llvm::seq(samplers.size())) {
    const size_t member = (first + offset) % samplers.size();
    for (unsigned left = effort == Sampler::Effort::Quick ? 1 : MaxChips;
         left > 0; --left) {
      const std::optional<Point> point =
          samplers[member].drawNew(random, effort);
      if (!point)
        break;
      if (std::optional<Design> design = complete(member, *point, effort))
        return design;
    }
  }
  return std::nullopt;
}

std::optional<Design> Designs::vary(Design design) {
  constexpr uint64_t MaxChanges = 3;
  for (uint64_t left = 1 + random.below(MaxChanges); left > 0; --left) {
    const size_t member = random.below(samplers.size());
    const Space &space = samplers[member].getSpace();
    const auto varied = llvm::filter_to_vector(
        llvm::seq(space.getDimensions().size()),
        [&](size_t each) { return space.getDimensions()[each].size() > 1; });
    if (varied.empty())
      continue;
    const size_t dimension = varied[random.below(varied.size())];
    const uint64_t size = space.getDimensions()[dimension].size();
    const uint64_t old = space.getIndex(design[member], dimension);
    const bool goesDown = old == size - 1 || (old != 0 && random.below(2) == 0);
    const uint64_t index = goesDown
                               ? old - 1 - random.belowScaled(old)
                               : old + 1 + random.belowScaled(size - 1 - old);
    for (auto [number, sampler, point] : llvm::enumerate(samplers, design))
      if (number == member || dimension < space.getNumChipDimensions())
        point = sampler.getSpace().withIndex(point, dimension, index);
  }
  for (auto [sampler, point] : llvm::zip_equal(samplers, design))
    if (!sampler.admits(point))
      return std::nullopt;
  return design;
}

void Designs::add(size_t member, Point point) {
  samplers[member].markUsed(point);
  if (added[member].insert(point).second)
    queue.push_back({workloads[member], point});
}

void Designs::add(const Design &design) {
  for (auto [member, point] : llvm::enumerate(design))
    add(member, point);
}

bool Designs::hasRoom() const {
  return llvm::all_of(added, [&](const std::set<Point> &points) {
    return points.size() < trialsEach.value_or(UINT64_MAX);
  });
}

std::optional<Job> Designs::takeJob() {
  if (queue.empty())
    return std::nullopt;
  const Job job = queue.front();
  queue.pop_front();
  return job;
}

} // namespace hilt
