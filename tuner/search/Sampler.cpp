#include "tuner/search/Sampler.h"

#include "compiler/Support/Status.h"

namespace hilt {

/// Listing so many takes well under a second.
static constexpr uint64_t AlwaysListed = 20'000;
static constexpr uint64_t StepsToFirstPoint = 100'000;

llvm::Expected<llvm::BitVector> listPoints(const Space &space) {
  llvm::BitVector admitted(space.getSize());
  const Space::Filter *culprit = space.getFilters().begin();
  for (Point point = 0; point < space.getSize(); ++point) {
    llvm::Expected<const Space::Filter *> filter = space.findExcluding(point);
    if (!filter)
      return filter.takeError();
    if (*filter)
      culprit = std::max(culprit, *filter);
    else
      admitted.set(point);
  }
  if (admitted.none())
    return fail(Status::Invalid, "{0}: {1} leaves no point of the space",
                culprit->location, culprit->description);
  return admitted;
}

llvm::Expected<Sampler>
Sampler::create(Space space, const std::string &location, Random &random) {
  for (const Constraint &constraint : space.getTarget()->constraints)
    space.addFilter(Space::Filter::get(
        constraint.condition,
        "the target's constraint \"" + constraint.condition.getText() + "\"",
        location));
  Sampler sampler(std::move(space));
  for (const Space::Filter &filter : sampler.space.getFilters())
    sampler.dimensionsRead.push_back(sampler.space.getDimensionsOf(filter));

  const uint64_t size = sampler.space.getSize();
  if (size > AlwaysListed) {
    llvm::Expected<Attempt> first =
        sampler.repair(random, StepsToFirstPoint, std::nullopt);
    if (!first)
      return first.takeError();
    if (first->point)
      return sampler;
    if (size > MaxListedPoints)
      return fail(Status::Invalid,
                  "{0}: {1} leaves no point of the space, or too few to find "
                  "among its {2}",
                  first->obstacle->location, first->obstacle->description,
                  size);
  }
  if (llvm::Error error = sampler.list())
    return error;
  return sampler;
}

llvm::Error Sampler::list() {
  llvm::Expected<llvm::BitVector> admitted = listPoints(space);
  if (!admitted)
    return admitted.takeError();
  llvm::append_range(listed, admitted->set_bits());
  return llvm::Error::success();
}

std::optional<uint64_t> Sampler::getCount() const {
  return listed.empty() ? std::nullopt : std::optional(listed.size());
}

bool Sampler::admits(Point point) const {
  if (!listed.empty())
    return llvm::binary_search(listed, point);
  return llvm::expectedToOptional(space.findExcluding(point)) == nullptr;
}

std::optional<Point> Sampler::findUsed(uint64_t chip) const {
  const uint64_t perChip = space.getPointsPerChip();
  const auto found = used.lower_bound(chip * perChip);
  if (found == used.end() || *found / perChip != chip)
    return std::nullopt;
  return *found;
}

std::optional<Point> Sampler::drawNew(Random &random, Effort effort,
                                      std::optional<uint64_t> chip) {
  constexpr uint64_t StepsPerPoint = 20;
  if (!listed.empty())
    return drawListed(random, chip);
  const uint64_t steps = std::min<uint64_t>(
      llvm::to_underlying(effort),
      llvm::SaturatingMultiply(StepsPerPoint, chip ? space.getPointsPerChip()
                                                   : space.getSize()));
  const std::optional<Point> point =
      llvm::expectedToOptional(repair(random, steps, chip))
          .value_or(Attempt())
          .point;
  // The last few points are found only by going through all.
  if (point || chip || effort == Effort::Quick ||
      space.getSize() > MaxListedPoints || llvm::errorToBool(list()))
    return point;
  return drawListed(random, chip);
}

std::optional<Point> Sampler::drawListed(Random &random,
                                         std::optional<uint64_t> chip) const {
  llvm::ArrayRef<Point> points = listed;
  if (chip) {
    const auto onChip =
        std::ranges::equal_range(points, *chip, {}, [&](Point point) {
          return point / space.getPointsPerChip();
        });
    points = {onChip.begin(), onChip.end()};
  }
  if (chip ? llvm::all_of(points, [&](Point point) { return isUsed(point); })
           : used.size() == points.size())
    return std::nullopt;
  while (true)
    if (const Point point = points[random.below(points.size())]; !isUsed(point))
      return point;
}

/// Starts anywhere, and draws again a value that the first broken filter reads,
/// until none is broken. Filters over different parameters are so met one after
/// the other, and their odds add up rather than multiply.
llvm::Expected<Sampler::Attempt>
Sampler::repair(Random &random, uint64_t steps,
                std::optional<uint64_t> chip) const {
  const uint64_t perChip = space.getPointsPerChip();
  auto drawAny = [&] {
    return chip ? *chip * perChip + random.below(perChip)
                : random.below(space.getSize());
  };
  Attempt attempt{.obstacle = space.getFilters().begin()};
  for (Point point = drawAny(); steps > 0; --steps) {
    llvm::Expected<const Space::Filter *> broken = space.findExcluding(point);
    if (!broken)
      return broken.takeError();
    if (!*broken && !isUsed(point))
      return Attempt{.point = point};
    if (!*broken) {
      point = drawAny();
      continue;
    }
    attempt.obstacle = std::max(attempt.obstacle, *broken);
    const auto free = llvm::filter_to_vector(
        dimensionsRead[*broken - space.getFilters().begin()], [&](size_t each) {
          return (!chip || each >= space.getNumChipDimensions()) &&
                 space.getDimensions()[each].size() > 1;
        });
    if (free.empty())
      break;
    // Limits tend to leave one end of a wide range, and mostly the low one.
    const size_t dimension = free[random.below(free.size())];
    const uint64_t size = space.getDimensions()[dimension].size();
    const uint64_t way = random.below(8);
    point = space.withIndex(point, dimension,
                            way < 3   ? random.below(size)
                            : way < 7 ? random.belowScaled(size)
                                      : size - 1 - random.belowScaled(size));
  }
  return attempt;
}

} // namespace hilt
