#include "db/Goal.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"

#include <cmath>

namespace hilt::db {

namespace json = llvm::json;

static constexpr std::array<llvm::StringRef, AllObjectives.size()> Names{
    "cycles", "area", "energy", "error"};

llvm::StringRef toString(Objective objective) {
  return Names[llvm::to_underlying(objective)];
}

llvm::Expected<Objective> parseObjective(llvm::StringRef name) {
  for (Objective objective : AllObjectives)
    if (toString(objective) == name)
      return objective;
  return fail(Status::Invalid, "unknown objective '{0}'; {1}", name,
              suggest(name, Names));
}

Score combine(llvm::ArrayRef<Score> scores, llvm::ArrayRef<double> weights) {
  if (scores.size() == 1)
    return scores.front();
  Score chip;
  for (Objective objective : AllObjectives) {
    double logs = 0;
    double greatest = 0;
    for (auto [score, weight] : llvm::zip_equal(scores, weights)) {
      logs += weight * std::log(score[objective]);
      greatest = std::max(greatest, score[objective]);
    }
    const bool isMean =
        objective == Objective::Cycles || objective == Objective::Energy;
    chip[objective] = isMean && std::isfinite(greatest)
                          ? std::exp(logs / llvm::sum_of(weights))
                          : greatest;
  }
  return chip;
}

bool Goal::admits(const Score &score) const {
  auto isKnown = [&](Objective each) { return std::isfinite(score[each]); };
  auto isMet = [&](const auto &limit) {
    return score[limit.first] <= limit.second;
  };
  return llvm::all_of(objectives, isKnown) && llvm::all_of(limits, isMet);
}

bool Goal::involves(Objective objective) const {
  return llvm::is_contained(objectives, objective) ||
         limits.contains(objective);
}

bool Goal::isAsGood(const Score &a, const Score &b) const {
  return llvm::all_of(objectives,
                      [&](Objective each) { return a[each] <= b[each]; });
}

Goal Goal::forWorkloadOfChip() const {
  Goal goal{.objectives = objectives};
  llvm::erase(goal.objectives, Objective::Area);
  for (const Objective each : {Objective::Cycles, Objective::Energy})
    if (limits.contains(each) && !llvm::is_contained(objectives, each))
      goal.objectives.push_back(each);
  if (goal.objectives.empty())
    goal.objectives = {Objective::Cycles};
  if (auto limit = limits.find(Objective::Error); limit != limits.end())
    goal.limits.insert(*limit);
  return goal;
}

Goal SweepGoals::getGoal(const std::string &workload) const {
  const auto found = workloads.find(workload);
  return found == workloads.end() ? Goal() : found->second;
}

double SweepGoals::getWeight(const std::string &workload) const {
  const auto found = weights.find(workload);
  return found == weights.end() ? 1 : found->second;
}

json::Value toJSON(const Goal &goal) {
  json::Array objectives;
  for (Objective objective : goal.objectives)
    objectives.push_back(toString(objective));
  json::Object limits;
  for (auto [objective, limit] : goal.limits)
    limits[toString(objective)] = limit;
  return json::Object{{"objectives", std::move(objectives)},
                      {"limits", std::move(limits)}};
}

template <typename T>
static json::Object toObject(const std::map<std::string, T> &values) {
  json::Object object;
  for (const auto &[name, value] : values)
    object[name] = value;
  return object;
}

json::Value toJSON(const SweepGoals &goals) {
  return json::Object{{"workloads", toObject(goals.workloads)},
                      {"weights", toObject(goals.weights)},
                      {"chip", goals.chip}};
}

bool fromJSON(const json::Value &value, Goal &goal, json::Path path) {
  std::vector<std::string> objectives;
  std::map<std::string, double> limits;
  json::ObjectMapper object(value, path);
  if (!object || !object.map("objectives", objectives) ||
      !object.map("limits", limits))
    return false;
  goal = {.objectives = {}};
  for (const std::string &name : objectives)
    if (auto objective = llvm::expectedToOptional(parseObjective(name)))
      goal.objectives.push_back(*objective);
  for (const auto &[name, limit] : limits)
    if (auto objective = llvm::expectedToOptional(parseObjective(name)))
      goal.limits[*objective] = limit;
  if (!objectives.empty() && goal.objectives.size() == objectives.size() &&
      goal.limits.size() == limits.size())
    return true;
  path.report("expected the names of objectives");
  return false;
}

bool fromJSON(const json::Value &value, SweepGoals &goals, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.mapOptional("workloads", goals.workloads) &&
         object.mapOptional("weights", goals.weights) &&
         object.mapOptional("chip", goals.chip);
}

} // namespace hilt::db
