#include "db/report/Scale.h"

#include "db/Spelling.h"

#include <cmath>

namespace hilt::db::report {

/// An error that is not finite is stored as the largest double, which would
/// overflow the margins.
static constexpr double LargestPlotted = 1e30;

void Extent::add(double value) {
  if (!std::isfinite(value))
    return;
  value = std::clamp(value, -LargestPlotted, LargestPlotted);
  least = std::min(least, value);
  most = std::max(most, value);
}

Scale::Scale(Extent extent) {
  if (extent.isEmpty())
    return;
  isLog =
      !extent.isOrdinal && extent.least > 0 && extent.most > 10 * extent.least;
  low = transform(extent.least);
  high = transform(extent.most);
  const double margin =
      std::max((high - low) / 20, high == 0 ? 1 : std::abs(high) / 200);
  low -= margin;
  high += margin;
}

double Scale::transform(double value) const {
  return isLog ? std::log10(std::max(value, 0.0)) : value;
}

double Scale::place(double value) const {
  return std::clamp(100 * (transform(value) - low) / (high - low), 0.0, 100.0);
}

/// The least of 1, 2, 5, 10, 20, ... and their tenths that is at least `value`.
static double roundStep(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (double factor : {1, 2, 5})
    if (factor * power >= value)
      return factor * power;
  return 10 * power;
}

std::vector<double> Scale::getTicks(unsigned most) const {
  std::vector<double> ticks;
  auto add = [&](double value) {
    if (value >= 0 && transform(value) >= low && transform(value) <= high)
      ticks.push_back(roundTo(value, 12));
  };
  if (isLog)
    for (const std::vector<int> &factors : {std::vector{1, 2, 5}, {1, 3}}) {
      for (int power = std::floor(low); power <= high; ++power)
        for (int factor : factors)
          add(factor * std::pow(10, power));
      if (ticks.size() <= most)
        return ticks;
      ticks.clear();
    }
  const double step =
      std::max(roundStep((high - low) / most), isLog ? 1.0 : 0.0);
  for (auto n = static_cast<int64_t>(std::ceil(low / step)); n * step < high;
       ++n)
    add(isLog ? std::pow(10, n * step) : n * step);
  return ticks;
}

std::string spellCount(int64_t count) { return llvm::formatv("{0:N}", count); }

std::string spellCount(int64_t count, llvm::StringRef noun) {
  return spellCount(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string spellTick(double value) {
  for (auto [unit, suffix] : {std::pair(1e9, "G"), {1e6, "M"}, {1e3, "k"}})
    if (value >= unit && value < 1000 * unit)
      return spell(roundTo(value / unit, 6)) + suffix;
  return spell(roundTo(value, 6));
}

std::string spellScore(Objective objective, double value) {
  if (!std::isfinite(value))
    return "–";
  return objective == Objective::Cycles ? spellCount(std::llround(value))
                                        : spell(roundTo(value, 4));
}

std::string spellQuantity(Objective objective, double value) {
  static constexpr std::array Units{" cycles", " mm²", " µJ", " RMS error"};
  return spellScore(objective, value) + Units[llvm::to_underlying(objective)];
}

llvm::StringRef getLabel(Objective objective) {
  static constexpr std::array Labels{"cycles", "area (mm², estimate)",
                                     "energy (µJ, estimate)",
                                     "relative RMS error"};
  return Labels[llvm::to_underlying(objective)];
}

} // namespace hilt::db::report
