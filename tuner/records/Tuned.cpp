#include "tuner/records/Tuned.h"

#include "db/Spelling.h"
#include "db/queries/Tuned.h"
#include "tuner/records/Restoring.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

llvm::Expected<db::TunedQuery> makeQuery(const WorkloadOptions &workload,
                                         const Suite &suite,
                                         const RunChoices &given) {
  db::TunedQuery query{.kernelHash = suite.kernelHash,
                       .inputsHash = suite.inputsHash,
                       .workload = toUtf8(suite.name),
                       .realPath = toStoredPath(workload.path),
                       .entry = toUtf8(workload.entry)};
  for (const Setting &setting : given.settings)
    query.pinned[toUtf8(setting.key)] = toUtf8(setting.value);
  if (given.target.empty())
    return query;
  auto target = Target::load(given.target);
  if (!target)
    return target.takeError();
  query.target = toUtf8((*target)->name);
  return query;
}

std::string describeOrigin(const db::TunedTrial &tuned) {
  const auto &[id, sweep, key, trial] = tuned.trial;
  return llvm::formatv(
      "tuned as trial {0} of {1}, {2} cycles on {3}, the best {4}in {5}: {6}",
      id, sweep ? "sweep " + std::to_string(*sweep) : "the single runs",
      trial.cycles.value_or(0), trial.target, tuned.isChip ? "chip " : "",
      db::spellGoal(tuned.goal),
      trial.settings.empty() ? "the defaults"
                             : db::spellSettings(trial.settings));
}

/// Why the run may not be like the trial.
void addCaveats(const db::TunedTrial &tuned, const db::TunedQuery &query,
                Quantization quantization, std::vector<std::string> &remarks) {
  const db::TrialRecord &trial = tuned.trial.record;
  const llvm::StringRef quantize =
      trial.provenance.getString("quantize").value_or("none");
  if (quantize != toString(quantization))
    remarks.push_back("that trial had --quantize " + quantize.str());
  else if (tuned.likeness == db::Likeness::SameName)
    remarks.push_back("the kernel has changed since that trial of '" +
                      trial.workload + "'");
  else if (tuned.likeness == db::Likeness::SameKernel)
    remarks.emplace_back("that trial had other inputs");

  std::vector<std::string> untried;
  for (const auto &[key, value] : query.pinned)
    if (const llvm::json::Value *own = trial.params.get(key);
        !own || db::spell(*own) != value)
      untried.push_back(key + "=" + value);
  if (!untried.empty())
    remarks.push_back("no trial had " + llvm::join(untried, " ") +
                      "; the other parameters stay as tuned without that");
}

/// If one setting of the trial cannot work with those that are given, as a
/// vector width with fewer lanes, it gives way. The compiler's go first.
void dropConflict(const std::shared_ptr<const Target> &target,
                  const RunChoices &given, RunChoices &tuned,
                  std::vector<std::string> &remarks) {
  auto isFeasible = [&](const RunChoices &choices) {
    return !llvm::errorToBool(
        Config::create(target, choices.overriddenBy(given).settings)
            .takeError());
  };
  if (given.settings.empty() || isFeasible(tuned))
    return;
  std::ranges::sort(tuned.settings, std::greater(), &Setting::key);
  for (auto [index, setting] : llvm::enumerate(tuned.settings)) {
    RunChoices without = tuned;
    without.settings.erase(without.settings.begin() + index);
    if (!isFeasible(without))
      continue;
    remarks.push_back(llvm::formatv(
        "{0}={1} cannot work with what is set here, and is left out",
        setting.key, setting.value));
    tuned = std::move(without);
    return;
  }
}

} // namespace

llvm::Expected<RunChoices>
chooseTuned(db::Database &database, const WorkloadOptions &workload,
            const Suite &suite, const RunChoices &ofCase,
            const RunChoices &given, std::vector<std::string> &remarks) {
  llvm::Expected<db::TunedQuery> query = makeQuery(workload, suite, given);
  if (!query)
    return query.takeError();
  auto found = db::findTuned(database, *query);
  if (!found)
    return found.takeError();
  if (!*found)
    return fail(Status::Invalid,
                "--tuned: {0} has no trial of '{1}'{2} that passed and met its "
                "sweep's goal; `hilt tune` records some",
                database.getConnection().getPath(), suite.name,
                query->target ? " on " + *query->target : "");
  const db::TunedTrial &tuned = **found;
  auto target = loadTargetOf(tuned.trial, given.target);
  if (!target)
    return target.takeError();

  remarks.push_back(db::escapeControls(describeOrigin(tuned)));
  addCaveats(tuned, *query, workload.quantization, remarks);
  const RunChoices ofTrial{.target = getTargetSource(tuned.trial.record),
                           .settings =
                               restoreSettings(tuned.trial.record, *target,
                                               ofCase.settings, remarks)};
  RunChoices choices = ofCase.overriddenBy(ofTrial);
  dropConflict(*target, given, choices, remarks);
  return choices.overriddenBy(given);
}

} // namespace hilt
