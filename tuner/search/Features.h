// A point of a space, as numbers that a model can learn from.
#pragma once

#include "tuner/Space.h"

namespace hilt {

/// Sizes matter by their ratios, so integers and the sides of meshes lie on a
/// logarithmic scale, from 0 to 1 within their dimension. Choices, booleans and
/// the 0 that lets hilt choose are categories.
class Features {
public:
  struct Axis {
    /// Counts only the dimensions that have more than one value.
    unsigned group = 0;
    std::string parameter;
    /// The natural logarithm of its highest value over its lowest; 0 for a
    /// category.
    double span = 0;
  };

  explicit Features(const Space &space);

  llvm::ArrayRef<Axis> getAxes() const { return axes; }
  /// A coordinate for each axis.
  std::vector<double> locate(const Config &config) const;

private:
  using Locator = std::function<double(const ParameterValue &)>;

  void addScale(Axis axis, llvm::ArrayRef<ParameterValue> samples,
                int64_t (*getSize)(const ParameterValue &));
  void addCategory(Axis axis, ParameterValue value);

  std::vector<Axis> axes;
  std::vector<Locator> locators;
};

} // namespace hilt
