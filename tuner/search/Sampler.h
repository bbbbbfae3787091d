// Finds the points of a space that its filters admit, however large it is.
#pragma once

#include "tuner/Space.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <random>
#include <set>

namespace hilt {

/// The most points that are ever looked at one by one.
constexpr uint64_t MaxListedPoints = 1'000'000;

/// Which points of a space of at most that size are admitted. If none is, the
/// error names the filter that takes the last.
llvm::Expected<llvm::BitVector> listPoints(const Space &space);

/// Gives the same numbers with every standard library.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint64_t below(uint64_t count) { return engine() % count; }
  /// Each number of bits is as likely as any other.
  uint64_t belowScaled(uint64_t count) {
    return below(((count - 1) >> below(std::bit_width(count))) + 1);
  }

private:
  std::mt19937_64 engine;
};

/// Leaves out the points that the target's constraints rule out, too.
class Sampler {
public:
  /// How hard to look for a point in a space that is not listed.
  enum class Effort { Quick = 30, Thorough = 20'000 };

  /// A space in which no point is found is Status::Invalid.
  static llvm::Expected<Sampler>
  create(Space space, const std::string &location, Random &random);

  const Space &getSpace() const { return space; }
  /// Of the admitted points, if the space is small enough to list them.
  std::optional<uint64_t> getCount() const;
  bool admits(Point point) const;

  void markUsed(Point point) { used.insert(point); }
  bool isUsed(Point point) const { return used.contains(point); }

  /// An admitted point that is not used, on `chip` if that is given. In a
  /// listed space, each is as likely as any other.
  std::optional<Point> drawNew(Random &random, Effort effort,
                               std::optional<uint64_t> chip = {});
  /// One on `chip` that is used.
  std::optional<Point> findUsed(uint64_t chip) const;

private:
  struct Attempt {
    std::optional<Point> point;
    /// The last in their order of the filters that were in the way.
    const Space::Filter *obstacle = nullptr;
  };

  explicit Sampler(Space space) : space(std::move(space)) {}

  llvm::Error list();
  std::optional<Point> drawListed(Random &random,
                                  std::optional<uint64_t> chip) const;
  llvm::Expected<Attempt> repair(Random &random, uint64_t steps,
                                 std::optional<uint64_t> chip) const;

  Space space;
  /// In order. Empty unless the space is listed.
  std::vector<Point> listed;
  /// For each filter.
  std::vector<std::vector<size_t>> dimensionsRead;
  /// All are admitted.
  std::set<Point> used;
};

} // namespace hilt
