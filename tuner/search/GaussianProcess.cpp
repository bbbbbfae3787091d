#include "tuner/search/GaussianProcess.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <cmath>
#include <numeric>

namespace hilt {
namespace {

/// The variances of the parts, relative to that of the surface.
enum Setting : uint8_t { Trend, Curves, Noise, FirstGroup };

/// The median of each setting before any sample, and last that of the groups.
constexpr std::array Priors{1.0, 1.0, 1e-3, 0.5};
/// The deviation of their logarithms.
constexpr double PriorSpread = 1.5;
/// The factor by which a setting moves in a step.
constexpr double Step = 2.5;

/// How quickly a curve may turn.
constexpr double Bends = 4;
/// The variance of a constant that is added to it all.
constexpr double Level = 4;
/// Before any sample, the surface has about this variance, and that belief
/// weighs as much as so many samples.
constexpr double PriorScale = 0.02;
constexpr double PriorSamples = 2;

double getPrior(size_t setting) {
  return Priors[std::min<size_t>(setting, FirstGroup)];
}

double dot(llvm::ArrayRef<double> shorter, llvm::ArrayRef<double> other) {
  return std::transform_reduce(shorter.begin(), shorter.end(), other.begin(),
                               0.0);
}

} // namespace

GaussianProcess::GaussianProcess(std::vector<unsigned> groups)
    : groups(std::move(groups)) {
  const size_t numGroups = *llvm::max_element(this->groups) + 1;
  for (size_t setting = 0; setting < FirstGroup + numGroups; ++setting)
    settings.push_back(getPrior(setting));
}

GaussianProcess::Pair GaussianProcess::compare(const Input &a,
                                               const Input &b) const {
  Pair pair{.trendProduct = dot(a.trends, b.trends)};
  pair.distances.resize(settings.size() - FirstGroup);
  for (auto [group, x, y] :
       llvm::zip_equal(groups, a.coordinates, b.coordinates))
    pair.distances[group] += (x - y) * (x - y);
  return pair;
}

double GaussianProcess::getCovariance(const Pair &pair) const {
  double squares = 0;
  double curves = 0;
  for (auto [group, distance] : llvm::enumerate(pair.distances)) {
    const double weight = settings[FirstGroup + group];
    squares += weight * distance;
    curves += weight / (1 + Bends * distance);
  }
  // Matérn's function of order 5/2.
  const double r = std::sqrt(5 * squares);
  return Level + settings[Trend] * pair.trendProduct +
         settings[Curves] * curves + (1 + r + r * r / 3) * std::exp(-r);
}

void GaussianProcess::solve(std::vector<double> &row) const {
  for (size_t i = 0; i < row.size(); ++i)
    row[i] = (row[i] - dot(llvm::ArrayRef(row).take_front(i), factor[i])) /
             factor[i][i];
}

double GaussianProcess::factorize(llvm::ArrayRef<Pair> pairs,
                                  llvm::ArrayRef<double> values) {
  factor.clear();
  whitened.clear();
  double logDeterminant = 0;
  for (const double value : values) {
    std::vector<double> row(factor.size());
    for (double &covariance : row)
      covariance = getCovariance(pairs.consume_front());
    solve(row);
    const double variance =
        std::max(getCovariance(pairs.consume_front()) - dot(row, row), 0.0) +
        settings[Noise];
    logDeterminant += std::log(variance);
    whitened.push_back((value - offset - dot(row, whitened)) /
                       std::sqrt(variance));
    row.push_back(std::sqrt(variance));
    factor.push_back(std::move(row));
  }

  const double count = PriorSamples + values.size();
  scale = (PriorSamples * PriorScale + dot(whitened, whitened)) / count;
  double penalty = logDeterminant + count * std::log(scale);
  for (auto [number, setting] : llvm::enumerate(settings))
    penalty += std::pow(std::log(setting / getPrior(number)) / PriorSpread, 2);
  return -penalty / 2;
}

void GaussianProcess::fit(std::vector<Input> samples,
                          llvm::ArrayRef<double> values, bool adapts) {
  inputs = std::move(samples);
  offset = values.empty() ? 0 : llvm::sum_of(values) / values.size();
  std::vector<Pair> pairs;
  for (size_t i = 0; i < inputs.size(); ++i)
    for (size_t j = 0; j <= i; ++j)
      pairs.push_back(compare(inputs[i], inputs[j]));

  double best = factorize(pairs, values);
  if (!adapts)
    return;
  for (double &setting : settings) {
    const double old = setting;
    for (const double tried : {old * Step, old / Step, old}) {
      setting = tried;
      if (tried == old)
        break;
      if (const double likelihood = factorize(pairs, values);
          likelihood > best) {
        best = likelihood;
        break;
      }
    }
  }
  factorize(pairs, values);
}

std::vector<double> GaussianProcess::project(const Input &input) const {
  std::vector<double> row;
  row.reserve(inputs.size() + 1);
  for (const Input &sample : inputs)
    row.push_back(getCovariance(compare(input, sample)));
  solve(row);
  return row;
}

void GaussianProcess::expect(const Input &input) {
  std::vector<double> row = project(input);
  row.push_back(std::sqrt(
      std::max(getCovariance(compare(input, input)) - dot(row, row), 0.0) +
      settings[Noise]));
  factor.push_back(std::move(row));
  whitened.push_back(0);
  inputs.push_back(input);
}

GaussianProcess::Estimate GaussianProcess::predict(const Input &input) const {
  const std::vector<double> row = project(input);
  const double variance =
      std::max(getCovariance(compare(input, input)) - dot(row, row), 0.0) +
      settings[Noise];
  return {offset + dot(row, whitened), std::sqrt(scale * variance)};
}

} // namespace hilt
