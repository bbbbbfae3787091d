#include "tuner/regression/Effects.h"

#include "tuner/regression/Executor.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

bool isBound(const Parameter &parameter) {
  return parameter.rtl.strap || parameter.rtl.isElaborated();
}

std::string spell(const Parameter &parameter, int64_t value) {
  return toString(parameter.type == ParameterType::Boolean
                      ? ParameterValue(value != 0)
                      : ParameterValue(value));
}

/// The farthest first, but none for which a strapped model must be larger.
llvm::SmallVector<std::string> listOtherValues(const Parameter &parameter,
                                               int64_t value) {
  if (parameter.type == ParameterType::Boolean)
    return {spell(parameter, !value)};
  const int64_t most = parameter.rtl.strap && parameter.rtl.isElaborated()
                           ? std::max(parameter.rtl.maximum, value)
                           : parameter.max;
  const int64_t twice = value <= most / 2 ? 2 * value : most;
  llvm::SetVector<int64_t> values(
      llvm::from_range, std::array{parameter.min, most, value / 2, twice,
                                   value - (value > parameter.min),
                                   value + (value < parameter.max)});
  values.remove(value);
  return llvm::to_vector(llvm::map_range(
      values, [&](int64_t other) { return spell(parameter, other); }));
}

std::optional<std::string> findDifference(const RunResult &before,
                                          const RunResult &after) {
  if (before.status != after.status)
    return "ends as " + toString(after.status).str();
  if (before.cycles != after.cycles)
    return llvm::formatv("takes {0} cycles, not {1}", after.cycles.value_or(0),
                         before.cycles.value_or(0));
  if (before.counters != after.counters)
    return "has other counters";
  return std::nullopt;
}

/// Runs in workers, from which only a RunResult comes back.
struct Prober {
  /// The first run with a difference is a mismatch, and none a pass.
  RunResult tryValue(const Setting &change, llvm::raw_ostream &log) {
    for (auto [run, before, executor] :
         llvm::zip_equal(plan, baseline, executors)) {
      if (before.isSkipped)
        continue;
      RunRequest request = run.request;
      request.options.progress = &log;
      request.settings = pinned.overriddenBy({.settings = run.request.settings})
                             .overriddenBy({.settings = {change}})
                             .settings;
      const RunResult after = executor.run(request, &run.request.settings);
      if (after.status == Status::Error || after.status == Status::Invalid)
        return {.status = after.status,
                .message =
                    llvm::formatv("at {0}, {1}", change.value, after.message)};
      if (after.status != Status::Infeasible)
        if (auto difference = findDifference(before.result, after))
          return {.status = Status::Mismatch,
                  .message = llvm::formatv("at {0}, '{1}' {2}", change.value,
                                           after.workload, *difference)};
    }
    return {};
  }

  /// Likewise. It is infeasible if the parameter has no other value.
  RunResult tryParameter(const Parameter &parameter, llvm::raw_ostream &log) {
    constexpr size_t MaxValues = 2;
    RunResult result{.status = Status::Infeasible,
                     .message = "no other value is feasible"};
    std::vector<std::string> same;
    for (const std::string &value :
         listOtherValues(parameter, config.getInteger(parameter.name))) {
      const Setting change{parameter.name, value};
      if (same.size() == MaxValues ||
          llvm::errorToBool(
              Config::create(
                  target, pinned.overriddenBy({.settings = {change}}).settings)
                  .takeError()))
        continue;
      result = tryValue(change, log);
      if (result.status == Status::Mismatch)
        return result;
      if (result.status == Status::Pass)
        same.push_back(value);
    }
    if (same.empty())
      return result;
    return {.message =
                "every run is the same at " + llvm::join(same, " and at ")};
  }

  const Config &config;
  std::shared_ptr<const Target> target;
  llvm::ArrayRef<PlannedRun> plan;
  llvm::ArrayRef<CaseResult> baseline;
  std::vector<Executor> executors;
  /// A default that followed the change would have an effect of its own.
  RunChoices pinned = {};
};

/// For one that neither the RTL nor hilt reads.
Effect judgeUnbound(const Target &target, const Parameter &parameter) {
  for (const Parameter &other : target.parameters)
    if (const auto *formula = std::get_if<Expression>(&other.defaultValue);
        formula && llvm::is_contained(formula->getNames(), parameter.name))
      return {parameter.name, Effect::Finding::Some,
              "the default of " + other.name + " follows it"};
  return {parameter.name, Effect::Finding::None,
          "it has no 'strap', 'verilog_parameter' or 'define'"};
}

} // namespace

llvm::Expected<std::vector<Effect>>
findEffects(const Config &config, llvm::ArrayRef<PlannedRun> plan,
            llvm::ArrayRef<CaseResult> baseline, const BatchOptions &options) {
  auto target = std::make_shared<const Target>(config.getTarget());
  auto builtIn = Target::load("pim");
  if (!builtIn)
    return builtIn.takeError();

  std::vector<Effect> effects;
  std::vector<size_t> bound;
  Prober prober{config, target, plan, baseline,
                std::vector<Executor>(plan.size())};
  for (const Parameter &parameter : target->parameters) {
    if (isBound(parameter)) {
      prober.pinned.settings.push_back(
          {parameter.name, toString(config.getValue(parameter.name))});
      bound.push_back(effects.size());
      effects.push_back({.parameter = parameter.name});
    } else if (!(*builtIn)->findParameter(parameter.name)) {
      effects.push_back(judgeUnbound(*target, parameter));
    }
  }

  if (llvm::Error error = runBatch(
          bound.size(), options,
          [&](size_t number, llvm::raw_ostream &log) {
            return prober.tryParameter(
                *target->findParameter(effects[bound[number]].parameter), log);
          },
          [&](const FinishedJob &job) {
            Effect &effect = effects[bound[job.number]];
            if (job.result.status == Status::Mismatch)
              effect.finding = Effect::Finding::Some;
            else if (job.result.status == Status::Pass)
              effect.finding = Effect::Finding::None;
            effect.evidence = job.result.message;
            return true;
          }))
    return error;
  return effects;
}

} // namespace hilt
