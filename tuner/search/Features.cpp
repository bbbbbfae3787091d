#include "tuner/search/Features.h"

#include <cmath>
#include <numbers>

namespace hilt {

/// Values among which are the extremes of a dimension, with and without its 0.
static std::vector<ParameterValue> getSamples(const Space::Dimension &dimension,
                                              const Parameter &parameter) {
  std::vector<std::string> texts = dimension.values;
  if (texts.empty())
    for (const uint64_t index :
         {uint64_t{0}, uint64_t{1}, dimension.size() - 1})
      texts.push_back(dimension.getValue(index));
  std::vector<ParameterValue> samples;
  for (const std::string &text : texts)
    samples.push_back(llvm::cantFail(parameter.parseValue(text)));
  return samples;
}

Features::Features(const Space &space) {
  unsigned group = 0;
  for (const Space::Dimension &dimension : space.getDimensions()) {
    if (dimension.size() == 1)
      continue;
    const Parameter &parameter =
        *space.getTarget()->findSource(dimension.parameter);
    const std::vector<ParameterValue> samples =
        getSamples(dimension, parameter);
    const Axis axis{group++, dimension.parameter};
    switch (parameter.type) {
    case ParameterType::Integer:
      addScale(axis, samples, [](const ParameterValue &value) {
        return std::get<int64_t>(value);
      });
      if (llvm::is_contained(samples, ParameterValue(int64_t{0})))
        addCategory(axis, int64_t{0});
      break;
    case ParameterType::Mesh:
      addScale(axis, samples, [](const ParameterValue &value) -> int64_t {
        return std::get<MeshShape>(value).columns;
      });
      addScale(axis, samples, [](const ParameterValue &value) -> int64_t {
        return std::get<MeshShape>(value).rows;
      });
      break;
    case ParameterType::Boolean:
    case ParameterType::Choice:
      for (const ParameterValue &value : samples)
        addCategory(axis, value);
      break;
    }
  }
}

void Features::addScale(Axis axis, llvm::ArrayRef<ParameterValue> samples,
                        int64_t (*getSize)(const ParameterValue &)) {
  // Only a user's parameter can be negative.
  auto scale = [getSize](const ParameterValue &value) {
    const auto size = static_cast<double>(getSize(value));
    return size > 0 ? std::log(size) : -std::log1p(-size);
  };
  std::vector<double> logs;
  for (const ParameterValue &value : samples)
    if (getSize(value) != 0)
      logs.push_back(scale(value));
  const auto [low, high] = std::ranges::minmax(logs);
  if (low == high)
    return;
  axis.span = high - low;
  axes.push_back(std::move(axis));
  locators.emplace_back([=](const ParameterValue &value) {
    return getSize(value) == 0 ? 0.5 : (scale(value) - low) / (high - low);
  });
}

void Features::addCategory(Axis axis, ParameterValue value) {
  axes.push_back(std::move(axis));
  // Two categories are then as far apart as the ends of a scale.
  locators.emplace_back([own = std::move(value)](const ParameterValue &other) {
    return other == own ? std::numbers::sqrt2 / 2 : 0;
  });
}

std::vector<double> Features::locate(const Config &config) const {
  std::vector<double> coordinates;
  for (auto [axis, locator] : llvm::zip_equal(axes, locators))
    coordinates.push_back(locator(config.getValue(axis.parameter)));
  return coordinates;
}

} // namespace hilt
