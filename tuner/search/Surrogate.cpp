#include "tuner/search/Surrogate.h"

#include "tuner/search/Pressures.h"

#include "harness/results/Costs.h"
#include <cmath>

namespace hilt {

using db::Objective;

/// A fit takes time in the cube of this.
static constexpr size_t MaxSamples = 150;
static constexpr size_t MaxCachedSites = 100'000;
/// Whose counters are believed.
static constexpr size_t NumLeaders = 3;
/// How far cycles are expected to follow their bound, and the pressures.
static constexpr double TrustInBound = 0.5;
static constexpr double TrustInPressures = 0.5;

/// The last is that of the axis which sets outdated samples apart.
static std::vector<unsigned> getGroups(const Features &features) {
  std::vector<unsigned> groups;
  for (const Features::Axis &axis : features.getAxes())
    groups.push_back(axis.group);
  groups.push_back(groups.empty() ? 0 : groups.back() + 1);
  return groups;
}

Surrogate::Surrogate(Problem::Member member, const db::Goal &goal)
    : member(std::move(member)), features(*this->member.space),
      leading(goal.forWorkloadOfChip().objectives.front()),
      passes(getGroups(features)), pressures(features.getAxes().size()) {
  for (const Objective each : db::AllObjectives)
    if (each != Objective::Area && goal.involves(each))
      models.emplace(each, getGroups(features));
}

void Surrogate::add(Point point, const db::TrialRecord &trial,
                    bool isOutdated) {
  if (trial.status == Status::Error ||
      !(isOutdated ? outdated.insert(point).second
                   : known.emplace(point, samples.size()).second))
    return;
  Sample sample{point, isOutdated, trial.status == Status::Pass,
                toLog(trial.getScore())};
  for (const Features::Axis &axis : features.getAxes())
    sample.pressures.push_back(getPressure(trial, axis.parameter));
  anyFailed |= !sample.passed;
  samples.push_back(std::move(sample));
}

const Surrogate::Site &Surrogate::getSite(Point point) {
  auto [entry, isNew] = sites.try_emplace(point);
  if (!isNew)
    return entry->second;
  // The point is admitted, so it has a configuration.
  const Config config = llvm::cantFail(member.space->getConfig(point));
  return entry->second = {features.locate(config),
                          toLog(estimateArea(config).value_or(1)),
                          toLog(member.getBound(config).value_or(1))};
}

GaussianProcess::Input Surrogate::getInput(Point point, bool isOutdated) {
  constexpr double NightsApart = 0.5;
  const Site &site = getSite(point);
  GaussianProcess::Input input{.coordinates = site.coordinates};
  input.coordinates.push_back(isOutdated ? NightsApart : 0);
  for (const double coordinate : site.coordinates)
    input.trends.push_back(2 * (coordinate - 0.5));
  input.trends.push_back(site.logBound - centre.logBound);
  input.trends.push_back(site.logArea - centre.logArea);
  return input;
}

double Surrogate::getPriorMean(Objective objective, Point point) {
  if (objective != Objective::Cycles)
    return 0;
  const Site &site = getSite(point);
  double mean = TrustInBound * site.logBound;
  for (auto [axis, pressure, coordinate] :
       llvm::zip_equal(features.getAxes(), pressures, site.coordinates))
    mean -= TrustInPressures * pressure * axis.span * coordinate;
  return mean;
}

/// The best first. Of too many, the best and the latest are kept, and an even
/// spread of the others.
std::vector<const Surrogate::Sample *> Surrogate::chooseSamples() const {
  std::vector<const Sample *> all;
  llvm::append_range(all, llvm::make_pointer_range(samples));
  std::ranges::sort(all, {}, [&](const Sample *sample) {
    return std::pair(sample->logs[leading], sample);
  });
  if (all.size() <= MaxSamples)
    return all;
  constexpr size_t Third = MaxSamples / 3;
  const size_t stride = llvm::divideCeil(all.size(), Third);
  std::vector<const Sample *> chosen;
  for (auto [rank, sample] : llvm::enumerate(all))
    if (rank < Third || rank % stride == 0 ||
        std::cmp_less(&samples.back() - sample, Third))
      chosen.push_back(sample);
  return chosen;
}

void Surrogate::fit() {
  const std::vector<const Sample *> chosen = chooseSamples();
  const auto leaders = llvm::ArrayRef(chosen).take_front(NumLeaders);
  llvm::fill(pressures, 0);
  for (const Sample *leader : leaders)
    for (auto [mean, own] : llvm::zip_equal(pressures, leader->pressures))
      mean += own / leaders.size();
  centre = getSite(chosen.front()->point);

  // Each further sample says less about the settings.
  const bool adapts = samples.size() > numAtLastAdaption * 21 / 20;
  if (adapts)
    numAtLastAdaption = samples.size();
  auto fitModel = [&](GaussianProcess &model, auto getValue) {
    std::vector<GaussianProcess::Input> inputs;
    std::vector<double> values;
    for (const Sample *sample : chosen)
      if (const double value = getValue(*sample); std::isfinite(value)) {
        inputs.push_back(getInput(sample->point, sample->isOutdated));
        values.push_back(value);
      }
    model.fit(std::move(inputs), values, adapts);
  };
  for (auto &[objective, model] : models)
    fitModel(model, [&](const Sample &sample) {
      return sample.logs[objective] - getPriorMean(objective, sample.point);
    });
  if (anyFailed)
    fitModel(passes, [](const Sample &sample) { return sample.passed; });
}

void Surrogate::update(const std::set<Point> &pending) {
  if (sites.size() > MaxCachedSites)
    sites.clear();
  if (std::exchange(numFitted, samples.size()) != samples.size()) {
    fit();
    expected.clear();
  }
  for (const Point point : pending)
    if (expected.size() < MaxSamples && expected.insert(point).second)
      for (GaussianProcess &model : llvm::make_second_range(models))
        model.expect(getInput(point, /*isOutdated=*/false));
}

Forecast Surrogate::forecast(Point point) {
  constexpr double LeastChance = 0.01;
  Forecast result;
  for (const Objective objective : db::AllObjectives) {
    result.mean[objective] = result.deviation[objective] = 0;
    result.least[objective] = -INFINITY;
  }
  const Site &site = getSite(point);
  result.mean[Objective::Area] = site.logArea;
  result.least[Objective::Cycles] = site.logBound;

  const auto found = known.find(point);
  const Sample *own = found == known.end() ? nullptr : &samples[found->second];
  const GaussianProcess::Input input = getInput(point, /*isOutdated=*/false);
  for (auto &[objective, model] : models) {
    if (own && std::isfinite(own->logs[objective])) {
      result.mean[objective] = own->logs[objective];
      continue;
    }
    const auto [mean, deviation] = model.predict(input);
    result.mean[objective] = mean + getPriorMean(objective, point);
    result.deviation[objective] = deviation;
  }
  if (own)
    result.chance = own->passed;
  else if (anyFailed)
    result.chance =
        std::pow(std::clamp(passes.predict(input).mean, LeastChance, 1.0), 2);
  return result;
}

} // namespace hilt
