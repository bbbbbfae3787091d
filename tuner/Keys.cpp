#include "tuner/Keys.h"

#include "harness/Hash.h"

namespace hilt {

namespace json = llvm::json;

std::string hashTarget(const Target &target) {
  json::Object parameters;
  for (const Parameter &parameter : target.parameters)
    parameters[parameter.name] = json::Array{
        parameter.describeValues(), parameter.rtl.strap,
        parameter.rtl.parameter, parameter.rtl.maximum, parameter.rtl.define};
  json::Object fixed;
  for (const auto &[name, value] : target.rtl.parameters)
    fixed[name] = value;
  for (const auto &[name, value] : target.rtl.defines)
    fixed["`" + name] = toUtf8(value);
  json::Array constraints;
  for (const Constraint &constraint : target.constraints)
    constraints.push_back(constraint.condition.getText());
  return hashJSON(json::Array{toUtf8(target.name), std::move(parameters),
                              std::move(constraints), target.rtl.tileTop,
                              target.rtl.meshTop, std::move(fixed)});
}

std::string hashCosts(const Target &target) {
  return hashJSON(describeCosts(target));
}

std::string getCommonKey(const SweepWorkload &workload) {
  const Provenance &source = workload.provenance;
  const RunOptions &options = workload.request.options;
  return hashJSON(json::Array{
      source.kernelHash, source.inputsHash, source.seed, source.rtlHash,
      source.hiltBuild, options.exact, options.stallSeed, options.maxCycles,
      options.tolerance.rtol, options.tolerance.atol,
      options.tolerance.noiseFactor, hashTarget(*workload.space.getTarget())});
}

std::string getTrialKey(const SweepWorkload &workload, const Config &config) {
  return hashJSON(json::Array{workload.commonKey, config.toJSON()});
}

RunKey addCommonKey(const SweepWorkload &workload, RunKey key) {
  for (std::string *part : {&key.run, &key.fifos})
    if (!part->empty())
      *part = hashTexts({workload.commonKey, *part});
  return key;
}

std::string getFingerprint(const SweepWorkload &workload) {
  const Space &space = workload.space;
  json::Object values;
  for (const Parameter &parameter : space.getTarget()->parameters)
    values[parameter.name] = parameter.describeDefault();
  for (const auto &[parameter, list, range] : space.getDimensions())
    values[parameter] = json::Array{list, range.first, range.step, range.count};
  json::Array filters;
  for (const Space::Filter &filter : space.getFilters())
    filters.push_back(filter.description);
  return hashJSON(json::Array{workload.name, workload.commonKey,
                              std::move(values), std::move(filters),
                              hashCosts(*space.getTarget())});
}

std::string getFingerprint(const Sweep &sweep) {
  json::Array parts{sweep.record.name, sweep.record.strategy,
                    sweep.options.searchSeed, sweep.record.goals};
  for (const SweepWorkload &workload : sweep.workloads)
    parts.push_back(getFingerprint(workload));
  return hashJSON(std::move(parts));
}

} // namespace hilt
