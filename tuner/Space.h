// The configurations that a sweep may try for one workload.
#pragma once

#include "compiler/Target/Config.h"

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
    std::string parameter;
    /// At least one, each as `--set` takes it.
    std::vector<std::string> values;
  };

  /// A condition without which a point is not part of the sweep.
  struct Filter {
    Expression condition;
    /// "file:line:column".
    std::string location;
  };

  explicit Space(std::shared_ptr<const Target> target)
      : target(std::move(target)) {}

  /// Refuses a parameter that has a dimension already, and more points than can
  /// be numbered.
  llvm::Error addDimension(Dimension dimension);
  void addFilter(Filter filter) { filters.push_back(std::move(filter)); }

  const std::shared_ptr<const Target> &getTarget() const { return target; }
  llvm::ArrayRef<Dimension> getDimensions() const { return dimensions; }
  llvm::ArrayRef<Filter> getFilters() const { return filters; }

  /// Counts the points that a filter excludes, too.
  uint64_t getSize() const { return size; }

  std::vector<Setting> getSettings(Point point) const;
  /// May be infeasible.
  llvm::Expected<Config> getConfig(Point point) const;
  /// "hw.lanes=4 sw.chunks=2".
  std::string describe(Point point) const;

  /// The first filter that excludes the point, or null.
  llvm::Expected<const Filter *> findExcluding(Point point) const;

private:
  std::shared_ptr<const Target> target;
  std::vector<Dimension> dimensions;
  std::vector<Filter> filters;
  uint64_t size = 1;
};

} // namespace hilt
