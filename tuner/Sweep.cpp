#include "tuner/Sweep.h"

#include "harness/sim/Model.h"
#include "tuner/Keys.h"
#include "tuner/WorkloadReader.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace hilt {
namespace {

/// Area is known without a run, so a limit on it makes the space smaller.
llvm::Error applyArea(const db::Goal &goal, SweepWorkload &workload) {
  const auto limit = goal.limits.find(db::Objective::Area);
  if (limit == goal.limits.end() &&
      !llvm::is_contained(goal.objectives, db::Objective::Area))
    return llvm::Error::success();
  const Target &target = *workload.space.getTarget();
  llvm::Expected<Config> first = workload.space.getConfig(0);
  if (!first)
    return first.takeError();
  if (!estimateArea(*first))
    return fail(Status::Invalid,
                "{0}: the goal needs an area, which target '{1}' cannot give; "
                "`hilt run --json` says why, under `costs`",
                workload.location, target.name);
  if (limit == goal.limits.end())
    return llvm::Error::success();

  Space::Filter filter{.description =
                           llvm::formatv("the limit of {0} mm² on the area",
                                         llvm::format("%g", limit->second)),
                       .location = workload.location,
                       .holds = [most = limit->second](const Config &config) {
                         return estimateArea(config).value_or(INFINITY) <= most;
                       }};
  for (const Parameter &parameter : target.parameters)
    if (isHardware(parameter))
      filter.names.push_back(parameter.name);
  workload.space.addFilter(std::move(filter));
  return llvm::Error::success();
}

/// Notes what the workload is after, starting from the sweep's `goal`.
llvm::Error addGoal(const toml::table &table, db::Goal goal,
                    SweepWorkload &workload, db::SweepGoals &goals) {
  if (!goals.chip && table.contains("weight"))
    return failAt(*table.get("weight"), "'weight' needs a [chip]");
  double weight = 1;
  if (llvm::Error error = readAtLeast<double>(table, "weight", 0, weight))
    return error;
  if (weight == 0)
    return failAt(*table.get("weight"), "'weight' must be above 0");
  if (llvm::Error error = readGoal(table, goal))
    return error;
  if (goals.chip)
    goals.weights[workload.name] = weight;
  else if (goals.workloads.try_emplace(workload.name, goal).first->second !=
           goal)
    return failAt(table,
                  "an earlier workload called '{0}' has another objective or "
                  "other limits",
                  workload.name);
  return applyArea(goal, workload);
}

/// `sweep` has the workloads before this one.
llvm::Error checkOnChip(const SweepWorkload &workload, const toml::table &table,
                        const Sweep &sweep) {
  for (const char *key : {"target", "objective", "limits"})
    if (const toml::node *node = table.get(key))
      return failAt(*node, "'{0}' is the chip's, so it belongs in [chip]", key);
  for (const SweepWorkload &other : sweep.workloads) {
    if (other.name == workload.name)
      return failAt(table, "the chip has a workload called '{0}' already",
                    workload.name);
    if (other.request.target != workload.request.target)
      return failAt(table,
                    "'{0}' would run on '{1}' and '{2}' on '{3}'; give [chip] "
                    "a 'target'",
                    other.name, other.request.target, workload.name,
                    workload.request.target);
  }
  return llvm::Error::success();
}

llvm::Error addRtlFiles(const SweepWorkload &workload, Sweep &sweep) {
  auto [entry, isNew] = sweep.rtlFiles.try_emplace(workload.provenance.rtlHash);
  if (!isNew)
    return llvm::Error::success();
  auto hashes = hashRtlFiles(*workload.space.getTarget());
  if (!hashes)
    return hashes.takeError();
  for (const auto &[name, hash] : *hashes)
    entry->second[toUtf8(name)] = hash;
  return llvm::Error::success();
}

/// Entries may share a name, to join several spaces or targets, if their
/// cycles can be compared.
llvm::Error checkDistinct(const SweepWorkload &workload, const toml::node &node,
                          llvm::ArrayRef<SweepWorkload> earlier) {
  for (const SweepWorkload &other : earlier) {
    if (other.name != workload.name)
      continue;
    if (other.provenance.kernelHash != workload.provenance.kernelHash ||
        other.provenance.inputsHash != workload.provenance.inputsHash)
      return failAt(node,
                    "an earlier workload with another kernel or other inputs "
                    "is called '{0}' too; give one of them a 'name'",
                    workload.name);
    if (getFingerprint(other) == getFingerprint(workload))
      return failAt(node, "workload '{0}' is given twice", workload.name);
  }
  return llvm::Error::success();
}

llvm::Expected<db::SweepRecord> readRecord(const toml::table &root,
                                           llvm::StringRef path) {
  db::SweepRecord record{.name = toUtf8(llvm::sys::path::stem(path))};
  if (llvm::Error error = readText(root, "name", record.name))
    return error;

  llvm::SmallString<128> realPath;
  if (std::error_code error = llvm::sys::fs::real_path(path, realPath))
    return fail(Status::Invalid, "{0}: {1}", path, error.message());
  record.file = toUtf8(realPath);
  auto text = llvm::MemoryBuffer::getFile(path);
  if (!text)
    return fail(Status::Invalid, "{0}: {1}", path, text.getError().message());
  record.definition = (*text)->getBuffer();
  return record;
}

/// The goal of the whole sweep, which is the chip's if there is one.
llvm::Expected<db::Goal> readSweepGoal(const toml::table &root,
                                       const toml::table *chip) {
  db::Goal goal;
  if (llvm::Error error = readGoal(root, goal))
    return error;
  if (!chip)
    return goal;
  if (llvm::Error error =
          checkKeys(*chip, {"target", "space", "set", "constraints",
                            "objective", "limits"}))
    return error;
  if (llvm::Error error = readGoal(*chip, goal))
    return error;
  return goal;
}

llvm::Error readWorkloads(const toml::table &root,
                          const EvaluatorFactory &createEvaluator,
                          Sweep &sweep) {
  const toml::table *chip = nullptr;
  if (llvm::Error error = readKey(root, "chip", chip))
    return error;
  llvm::Expected<db::Goal> goal = readSweepGoal(root, chip);
  if (!goal)
    return goal.takeError();
  if (chip)
    sweep.record.goals.chip = *goal;

  const toml::node *entries = root.get("workload");
  if (!entries || !entries->is_array_of_tables())
    return failAt(entries ? *entries : root,
                  "expected at least one [[workload]], in double brackets");
  for (const toml::node &entry : *entries->as_array()) {
    const toml::table &table = *entry.as_table();
    auto workload = readWorkload(table, chip, createEvaluator);
    if (!workload)
      return workload.takeError();
    if (chip)
      if (llvm::Error error = checkOnChip(*workload, table, sweep))
        return error;
    if (llvm::Error error =
            addGoal(table, *goal, *workload, sweep.record.goals))
      return error;
    if (llvm::Error error = checkDistinct(*workload, entry, sweep.workloads))
      return error;
    if (llvm::Error error = addRtlFiles(*workload, sweep))
      return error;
    sweep.workloads.push_back(std::move(*workload));
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Sweep> Sweep::load(llvm::StringRef path,
                                  const EvaluatorFactory &createEvaluator,
                                  const SweepOverrides &overrides) {
  llvm::Expected<toml::table> root = loadToml(path);
  if (!root)
    return root.takeError();
  if (llvm::Error error = checkKeys(
          *root, {"name", "strategy", "budget", "search_seed", "history",
                  "objective", "limits", "confirm", "retries", "trial_timeout",
                  "executor", "slurm", "chip", "workload"}))
    return error;
  Sweep sweep;
  if (llvm::Error error = readRecord(*root, path).moveInto(sweep.record))
    return error;
  SweepOptions &options = sweep.options;
  if (llvm::Error error = readSweepOptions(*root).moveInto(options))
    return error;
  overrides.applyTo(options);
  // Without a budget every point is tried, and the order does not matter.
  if (options.strategy.empty())
    options.strategy =
        options.budget.trials || options.budget.isTimed() ? "guided" : "grid";
  sweep.record.strategy = options.strategy;
  if (llvm::Error error = readWorkloads(*root, createEvaluator, sweep))
    return error;
  sweep.record.fingerprint = getFingerprint(sweep);
  return sweep;
}

} // namespace hilt
