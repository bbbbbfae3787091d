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

/// Runs in a worker. A pass says that there is an effect, and the message
/// which.
RunResult probeEffect(const Parameter &parameter, const Config &config,
                      std::shared_ptr<const Target> target,
                      llvm::ArrayRef<PlannedRun> plan,
                      llvm::ArrayRef<CaseResult> baseline,
                      std::vector<Executor> &executors,
                      llvm::raw_ostream &log) {
  constexpr size_t MaxValues = 2;
  // A default that followed the change would have an effect of its own.
  RunChoices pinned;
  for (const Parameter &other : target->parameters)
    if (isBound(other))
      pinned.settings.push_back(
          {other.name, toString(config.getValue(other.name))});

  std::vector<std::string> tried;
  for (const std::string &value :
       listOtherValues(parameter, config.getInteger(parameter.name))) {
    const RunChoices change{.settings = {{parameter.name, value}}};
    if (tried.size() == MaxValues ||
        llvm::errorToBool(
            Config::create(target, pinned.overriddenBy(change).settings)
                .takeError()))
      continue;
    tried.push_back(value);
    for (auto [run, before, executor] :
         llvm::zip_equal(plan, baseline, executors)) {
      if (before.isSkipped)
        continue;
      RunRequest request = run.request;
      request.options.progress = &log;
      request.settings = pinned.overriddenBy({.settings = run.request.settings})
                             .overriddenBy(change)
                             .settings;
      const RunResult after = executor.run(request, &run.request.settings);
      if (after.status == Status::Error || after.status == Status::Invalid)
        return {.status = after.status,
                .message = llvm::formatv("at {0}: {1}", value, after.message)};
      if (after.status != Status::Infeasible)
        if (auto difference = findDifference(before.result, after))
          return {.message = llvm::formatv("at {0}, '{1}' {2}", value,
                                           after.workload, *difference)};
    }
  }
  if (tried.empty())
    return {.message = "no other value is feasible"};
  return {.status = Status::Mismatch,
          .message =
              "every run is the same at " + llvm::join(tried, " and at ")};
}

/// For one that neither the RTL nor hilt reads.
Effect judgeUnbound(const Target &target, const Parameter &parameter) {
  for (const Parameter &other : target.parameters)
    if (const auto *formula = std::get_if<Expression>(&other.defaultValue);
        formula && llvm::is_contained(formula->getNames(), parameter.name))
      return {parameter.name, true,
              "the default of " + other.name + " follows it"};
  return {parameter.name, false,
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
  for (const Parameter &parameter : target->parameters) {
    if (isBound(parameter)) {
      bound.push_back(effects.size());
      effects.push_back({.parameter = parameter.name});
    } else if (!(*builtIn)->findParameter(parameter.name)) {
      effects.push_back(judgeUnbound(*target, parameter));
    }
  }

  std::vector<Executor> executors(plan.size());
  if (llvm::Error error = runBatch(
          bound.size(), options,
          [&](size_t number, llvm::raw_ostream &log) {
            return probeEffect(
                *target->findParameter(effects[bound[number]].parameter),
                config, target, plan, baseline, executors, log);
          },
          [&](FinishedJob job) {
            Effect &effect = effects[bound[job.number]];
            effect.isFound = job.result.status == Status::Pass;
            effect.evidence = std::move(job.result.message);
            return true;
          }))
    return error;
  return effects;
}

} // namespace hilt
