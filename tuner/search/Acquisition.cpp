#include "tuner/search/Acquisition.h"

#include <cmath>

namespace hilt {

double toLog(double value) {
  constexpr double Tiny = 1e-8;
  return std::log(std::max(value, Tiny));
}

db::Score toLog(const db::Score &score) {
  db::Score logs;
  for (const db::Objective objective : db::AllObjectives)
    logs[objective] = toLog(score[objective]);
  return logs;
}

Acquisition::Acquisition(const db::Goal &goal, llvm::ArrayRef<db::Score> front)
    : objectives(goal.objectives) {
  for (auto [objective, limit] : goal.limits)
    // No design is beyond the limit on the area, so nearness to it is no risk.
    if (objective != db::Objective::Area)
      limits[objective] = toLog(limit);
  for (const db::Score &score : front)
    this->front.push_back(toLog(score));
}

double Acquisition::getLead(const db::Score &logs) const {
  // Until some design is within the limits, any that is counts as this.
  constexpr double FirstLead = 1;
  double lead = front.empty() ? FirstLead : INFINITY;
  for (const db::Score &rival : front) {
    double best = -INFINITY;
    for (const db::Objective objective : objectives)
      best = std::max(best, rival[objective] - logs[objective]);
    lead = std::min(lead, best);
  }
  for (auto [objective, limit] : limits)
    if (logs[objective] > limit)
      lead = std::min(lead, limit - logs[objective]);
  return lead;
}

/// Integrates over a normal distribution, in which all objectives are taken to
/// turn out well or badly together.
double Acquisition::rate(const Forecast &forecast) const {
  constexpr int Steps = 16;
  constexpr double StepSize = 0.25;
  auto getLeadAt = [&](double z) {
    db::Score logs;
    for (const db::Objective each : db::AllObjectives)
      logs[each] = std::max(forecast.least[each],
                            forecast.mean[each] + z * forecast.deviation[each]);
    return getLead(logs);
  };
  double sum = 0;
  for (int step = -Steps; step <= Steps; ++step) {
    const double z = step * StepSize;
    const double lead = getLeadAt(z);
    if (lead <= 0)
      return sum > 0 ? sum * forecast.chance : lead;
    sum += lead * std::exp(-z * z / 2);
  }
  return sum * forecast.chance;
}

} // namespace hilt
