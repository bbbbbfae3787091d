// The configurations that a sweep may try for one workload.
#pragma once

#include "compiler/Target/Config.h"

#include <functional>
#include <string>
#include <vector>

namespace hilt {

/// The index of a point in its space.
using Point = uint64_t;

/// A product of lists of values. Points are numbered and never stored, so a
/// large space costs no more than a small one. The last dimension varies
/// fastest.
class Space {
public:
  struct Dimension {
    /// Evenly spaced integers.
    struct Range {
      int64_t first = 0;
      int64_t step = 1;
      uint64_t count = 0;
    };

    /// At least 1.
    uint64_t size() const {
      return values.empty() ? range.count : values.size();
    }
    /// As `--set` takes it.
    std::string getValue(uint64_t index) const;
    std::optional<uint64_t> find(llvm::StringRef value) const;

    std::string parameter;
    /// Empty if `range` gives them.
    std::vector<std::string> values;
    Range range = {};
  };

  /// A condition without which a point is not part of the sweep.
  struct Filter {
    static Filter get(Expression condition, std::string description,
                      std::string location);

    /// As in `the constraint "hw.lanes > 2"`.
    std::string description;
    /// "file:line:column".
    std::string location;
    /// The names that it reads, as an expression spells them.
    std::vector<std::string> names;
    std::function<llvm::Expected<bool>(const Config &)> holds;
  };

  explicit Space(std::shared_ptr<const Target> target)
      : target(std::move(target)) {}

  /// Refuses a parameter that has a dimension already, and more points than can
  /// be numbered.
  llvm::Error addDimension(Dimension dimension);
  void addFilter(Filter filter) { filters.push_back(std::move(filter)); }
  /// The dimensions so far are those of a chip that other spaces share.
  void endChip() { numChipDimensions = dimensions.size(); }

  const std::shared_ptr<const Target> &getTarget() const { return target; }
  llvm::ArrayRef<Dimension> getDimensions() const { return dimensions; }
  size_t getNumChipDimensions() const { return numChipDimensions; }
  llvm::ArrayRef<Filter> getFilters() const { return filters; }

  /// Counts the points that a filter excludes, too.
  uint64_t getSize() const { return size; }
  /// Point p lies on chip p / getPointsPerChip().
  uint64_t getPointsPerChip() const;

  /// Which value a point has in a dimension, and the point with another.
  uint64_t getIndex(Point point, size_t dimension) const;
  Point withIndex(Point point, size_t dimension, uint64_t index) const;

  std::vector<Setting> getSettings(Point point) const;
  /// May be infeasible.
  llvm::Expected<Config> getConfig(Point point) const;
  /// "hw.lanes=4 sw.chunks=2".
  std::string describe(Point point) const;
  /// The point that has these values in every dimension.
  std::optional<Point> find(const llvm::json::Object &params) const;

  /// The first filter that excludes the point, or null.
  llvm::Expected<const Filter *> findExcluding(Point point) const;
  /// The dimensions that a filter reads, also through defaults.
  std::vector<size_t> getDimensionsOf(const Filter &filter) const;

private:
  /// The product of the sizes of the dimensions from `first` on.
  uint64_t getSizeFrom(size_t first) const;

  std::shared_ptr<const Target> target;
  std::vector<Dimension> dimensions;
  size_t numChipDimensions = 0;
  std::vector<Filter> filters;
  uint64_t size = 1;
};

} // namespace hilt
