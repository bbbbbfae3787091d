#include "db/queries/Tuned.h"

#include "db/Refutations.h"
#include "db/Spelling.h"
#include "db/queries/Ranking.h"
#include "db/queries/Winners.h"

namespace hilt::db {
namespace {

/// For workload ?1, the sweeps that have a pass and the provenances of its
/// single runs that passed, with whether each has the kernel ?2, the inputs ?3
/// and the path ?4 with the entry ?5. In a sweep, one trial stands for all of
/// its workload.
constexpr llvm::StringLiteral SelectSources = R"sql(
  WITH source (sweep, started_at, provenance) AS (
    SELECT id, started_at,
      (SELECT provenance FROM trial
       WHERE workload = ?1 AND trial.sweep = sweep.id AND status = 'pass')
    FROM sweep
    UNION ALL
    SELECT NULL, max(finished_at), provenance FROM trial
    WHERE workload = ?1 AND sweep IS NULL AND status = 'pass'
    GROUP BY provenance)
  SELECT sweep, started_at, kernel_hash, inputs_hash, kernel_hash = ?2,
    inputs_hash = ?3,
    details ->> 'kernel' = ?4 AND coalesce(details ->> 'entry', '') = ?5,
    (details ->> 'rtl_hash') || (details ->> 'hilt_build')
  FROM source JOIN provenance ON provenance.id = source.provenance)sql";

/// The passes of workload ?1 in sweep ?2, with the kernel ?3 and the inputs ?4,
/// on target ?5 and with the parameters whose paths and values ?6 has. Rows are
/// slow to read, so the settings in the index rule out most first.
constexpr llvm::StringLiteral SelectPinned = R"sql(
  WITH pin AS MATERIALIZED (SELECT key AS path, value FROM json_each(?6))
  SELECT id, cycles, area, energy, metrics ->> 'relative_rms_error',
    metrics ->> 'adc_clipped'
  FROM trial
  WHERE id IN (
      SELECT id FROM trial INDEXED BY trial_by_point
      WHERE workload = ?1 AND sweep IS ?2 AND status = 'pass'
        AND (?5 IS NULL OR target = ?5)
        AND NOT EXISTS (
          SELECT 1 FROM pin WHERE trim(settings -> path, '"') != value))
    AND provenance IN (
      SELECT id FROM provenance WHERE kernel_hash = ?3 AND inputs_hash = ?4)
    AND NOT EXISTS (
      SELECT 1 FROM pin WHERE trim(params -> path, '"') IS NOT value))sql";

/// Trials whose cycles compare.
struct TrialSource {
  std::string workload;
  std::optional<SweepId> sweep;
  std::string time;
  std::string kernelHash;
  std::string inputsHash;
  Likeness likeness;
  /// Of the RTL and of hilt.
  std::string build;
};

/// The latest sweep first, and single runs last.
llvm::Expected<std::vector<TrialSource>> listSources(Database &database,
                                                     const TunedQuery &query) {
  auto workloads = listWorkloads(database, std::nullopt);
  if (!workloads)
    return workloads.takeError();
  std::vector<TrialSource> sources;
  for (const std::string &workload : *workloads) {
    auto add = [&](const Statement &row) {
      const bool hasKernel = row.getInteger(4) == 1;
      if (!hasKernel && workload != query.workload && row.getInteger(6) != 1)
        return;
      sources.push_back({workload, row.getInteger(0), row.getText(1).str(),
                         row.getText(2).str(), row.getText(3).str(),
                         !hasKernel               ? Likeness::SameName
                         : row.getInteger(5) == 1 ? Likeness::SameInputs
                                                  : Likeness::SameKernel,
                         row.getText(7).str()});
    };
    if (llvm::Error error = database.getConnection().forEachRow(
            SelectSources,
            {workload, query.kernelHash, query.inputsHash, query.realPath,
             query.entry},
            add))
      return error;
  }
  std::ranges::sort(sources, std::greater(), [&](const auto &source) {
    return std::tuple(source.sweep.has_value(), source.time, source.sweep,
                      source.workload == query.workload, source.workload);
  });
  return sources;
}

using Pins = std::map<std::string, std::string>;

/// All pinned values, those of the hardware, and none.
std::vector<Pins> listPinnings(const TunedQuery &query) {
  std::vector<Pins> pinnings{query.pinned, query.pinned, {}};
  std::erase_if(pinnings[1],
                [](const auto &pin) { return !pin.first.starts_with("hw."); });
  pinnings.erase(llvm::unique(pinnings), pinnings.end());
  return pinnings;
}

bool fits(const TrialRecord &trial, const TunedQuery &query, const Pins &pins) {
  return query.target.value_or(trial.target) == trial.target &&
         llvm::all_of(pins, [&](const auto &pin) {
           const llvm::json::Value *value = trial.params.get(pin.first);
           return value && spell(*value) == pin.second;
         });
}

llvm::Expected<std::vector<Candidate>> listPinned(Database &database,
                                                  const TrialSource &source,
                                                  const TunedQuery &query,
                                                  const Pins &pins) {
  llvm::json::Object paths;
  for (const auto &[key, value] : pins) {
    // No parameter has a quote in its name, and no JSON path can.
    if (llvm::is_contained(key, '"'))
      return std::vector<Candidate>();
    paths["$.\"" + key + "\""] = value;
  }
  std::vector<Candidate> passes;
  auto add = [&](const Statement &row) { passes.push_back(toCandidate(row)); };
  if (llvm::Error error = database.getConnection().forEachRow(
          (SelectPinned + " AND NOT " + IsDiscredited).str(),
          {source.workload, orNull(source.sweep), source.kernelHash,
           source.inputsHash, orNull(query.target), toText(paths)},
          add))
    return error;
  return passes;
}

/// The goals that a workload is ranked by in turn, until one admits a pass.
std::vector<Goal> listGoals(const Standings &standings, bool isPinned) {
  Goal goal = standings.goal;
  if (standings.isChip) {
    goal = standings.goal.forWorkloadOfChip();
    if (standings.goal.limits.contains(Objective::Area))
      goal.limits[Objective::Area] = standings.goal.limits.at(Objective::Area);
  }
  std::vector goals{goal};
  std::erase_if(goal.limits,
                [](auto &limit) { return limit.first != Objective::Error; });
  if (isPinned)
    goals.push_back(goal);
  return goals;
}

llvm::Expected<std::optional<TunedTrial>>
findInSource(Database &database, const TrialSource &source,
             const TunedQuery &query, const Pins &pins) {
  Standings standings;
  if (source.sweep) {
    auto all = findStandings(
        database, {.sweep = source.sweep, .workload = source.workload});
    if (!all)
      return all.takeError();
    standings = std::move(all->front());
  }
  for (const Design &winner : standings.designs) {
    llvm::Expected<StoredTrial> trial =
        database.getTrial(winner.trials.front());
    if (!trial)
      return trial.takeError();
    llvm::Expected<bool> isWrong =
        isDiscredited(database.getConnection(), trial->id);
    if (!isWrong)
      return isWrong.takeError();
    if (!*isWrong && fits(trial->record, query, pins))
      return TunedTrial{std::move(*trial), source.likeness, standings.goal,
                        standings.isChip};
  }

  auto passes = listPinned(database, source, query, pins);
  if (!passes)
    return passes.takeError();
  for (const Goal &goal : listGoals(standings, !pins.empty())) {
    std::vector<Candidate> admitted = *passes;
    std::erase_if(admitted,
                  [&](auto &pass) { return !goal.admits(pass.score); });
    keepBest(admitted, goal, 1);
    if (admitted.empty())
      continue;
    llvm::Expected<StoredTrial> trial = database.getTrial(admitted.front().id);
    if (!trial)
      return trial.takeError();
    return TunedTrial{std::move(*trial), source.likeness, goal};
  }
  return std::nullopt;
}

/// `best` is from the first of `sources`. An earlier sweep that measured the
/// very same things takes its place if it did better by the same goal.
llvm::Expected<std::optional<TunedTrial>>
improve(Database &database, TunedTrial best,
        llvm::ArrayRef<TrialSource> sources, const TunedQuery &query,
        const Pins &pins) {
  auto getMeasure = [](const TrialSource &source) {
    return std::tie(source.kernelHash, source.inputsHash, source.build);
  };
  for (const TrialSource &source : sources.drop_front()) {
    if (best.isChip || !source.sweep || source.build.empty() ||
        getMeasure(source) != getMeasure(sources.front()))
      continue;
    auto other = findInSource(database, source, query, pins);
    if (!other)
      return other;
    if (!*other)
      continue;
    const Score score = (*other)->trial.record.getScore();
    if (best.goal.admits(score) &&
        isBetter(best.goal, {score}, {best.trial.record.getScore()}))
      best.trial = std::move((*other)->trial);
  }
  return best;
}

} // namespace

llvm::Expected<std::optional<TunedTrial>> findTuned(Database &database,
                                                    const TunedQuery &query) {
  auto sources = listSources(database, query);
  if (!sources)
    return sources.takeError();
  for (Likeness likeness :
       {Likeness::SameInputs, Likeness::SameKernel, Likeness::SameName})
    for (const Pins &pins : listPinnings(query))
      for (llvm::ArrayRef rest = *sources; !rest.empty();
           rest.consume_front()) {
        if (rest.front().likeness != likeness)
          continue;
        auto found = findInSource(database, rest.front(), query, pins);
        if (!found)
          return found;
        if (*found)
          return improve(database, std::move(**found), rest, query, pins);
      }
  return std::nullopt;
}

} // namespace hilt::db
