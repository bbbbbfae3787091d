#include "db/queries/Winners.h"

#include "db/Refutations.h"
#include "db/queries/Ranking.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <cmath>

namespace hilt::db {
namespace {

/// The passes of workload ?1. Spelt exactly as in the index, which then holds
/// every value.
constexpr llvm::StringLiteral SelectPasses = R"sql(
  SELECT id, cycles, area, energy,
    CAST(iif(json_valid(metrics), metrics ->> 'relative_rms_error', NULL) AS REAL),
    CAST(iif(json_valid(metrics), metrics ->> 'adc_clipped', NULL) AS INTEGER),
    hardware
  FROM trial INDEXED BY trial_by_score
  WHERE workload = ?1 AND status = 'pass' AND )sql";

/// What follows SelectPasses for the single runs since sweep ?2 began, with the
/// kernel and the inputs of provenance ?3. A run that was merged in has a high
/// id however old it is.
constexpr llvm::StringLiteral AndRuns = R"sql(
  sweep IS NULL
  AND id > coalesce((SELECT after_trial FROM sweep WHERE id = ?2), 0)
  AND CAST(iif(sweep IS NULL, finished_at, NULL) AS TEXT) >=
      coalesce((SELECT started_at FROM sweep WHERE id = ?2), '')
  AND provenance IN (
    SELECT other.id FROM provenance AS latest
    JOIN provenance AS other USING (kernel_hash, inputs_hash)
    WHERE latest.id = ?3))sql";

/// The provenance of the latest of those runs that was simulated, or else of
/// the sweep, and whether the sweep had the same kernel and inputs. It has one
/// of each for a workload, so any of its trials stands for all.
constexpr llvm::StringLiteral SelectLatestInputs = R"sql(
  WITH of_sweep AS (
    SELECT provenance FROM trial WHERE workload = ?1 AND sweep = ?2 LIMIT 1)
  SELECT id, (kernel_hash, inputs_hash) IN (
    SELECT kernel_hash, inputs_hash FROM provenance WHERE id IN of_sweep)
  FROM provenance WHERE id = coalesce(
    (SELECT provenance FROM trial INDEXED BY run_by_time
     WHERE workload = ?1 AND sweep IS NULL AND cycles IS NOT NULL
       AND id > coalesce((SELECT after_trial FROM sweep WHERE id = ?2), 0)
       AND finished_at >=
           coalesce((SELECT started_at FROM sweep WHERE id = ?2), '')
     ORDER BY finished_at DESC, id DESC LIMIT 1),
    (SELECT provenance FROM of_sweep)))sql";

constexpr int HardwareColumn = 6;

/// Sees the fastest pass first, and says whether it wants more.
using PassVisitor = llvm::function_ref<bool(const Statement &)>;

llvm::Error visitPasses(Connection &connection, llvm::StringRef condition,
                        llvm::ArrayRef<Value> arguments, PassVisitor visit) {
  llvm::Expected<Statement> rows = connection.prepare(
      (SelectPasses + condition + " ORDER BY cycles").str(), arguments);
  if (!rows)
    return rows.takeError();
  while (true) {
    llvm::Expected<bool> hasRow = rows->step();
    if (!hasRow || !*hasRow || !visit(*rows))
      return hasRow.takeError();
  }
}

llvm::Error visitSweep(Connection &connection, const std::string &workload,
                       SweepId sweep, PassVisitor visit) {
  return visitPasses(connection, "sweep = ?2", {workload, sweep}, visit);
}

llvm::Error visitSweepAndRuns(Connection &connection,
                              const std::string &workload,
                              std::optional<SweepId> sweep, PassVisitor visit) {
  auto latest = connection.query(SelectLatestInputs, {workload, orNull(sweep)});
  if (!latest || latest->empty())
    return latest.takeError();
  const Value &provenance = latest->front()[0];
  const auto *isLikeSweep = std::get_if<int64_t>(&latest->front()[1]);
  if (sweep && isLikeSweep && *isLikeSweep != 0)
    if (llvm::Error error = visitSweep(connection, workload, *sweep, visit))
      return error;
  return visitPasses(connection, (AndRuns + " AND NOT " + IsDiscredited).str(),
                     {workload, orNull(sweep), provenance}, visit);
}

/// Like Goal::admits(), but notes what it could not judge.
bool admit(const Goal &goal, const Score &score, Standings &standings) {
  if (goal.admits(score))
    return true;
  for (Objective each : AllObjectives)
    if (std::isinf(score[each]) && goal.involves(each))
      standings.unknown.insert(each);
  return false;
}

void select(std::vector<Candidate> &candidates, const Standings &standings,
            unsigned count) {
  if (standings.isFront)
    keepFront(candidates, standings.goal);
  else
    keepBest(candidates, standings.goal, count);
}

llvm::Error rankTrials(Connection &connection, const BestOptions &options,
                       Standings &standings) {
  std::vector<Candidate> passes;
  // Where cycles rank, none that is slower than `count` others can be chosen.
  const bool cyclesRank =
      !standings.isFront &&
      standings.goal.objectives.front() == Objective::Cycles;
  double slowest = 0;
  auto visit = [&](const Statement &row) {
    standings.hasEntrants = true;
    const Candidate pass = toCandidate(row);
    if (!admit(standings.goal, pass.score, standings))
      return true;
    const double cycles = pass.score[Objective::Cycles];
    if (passes.size() < options.count)
      slowest = std::max(slowest, cycles);
    else if (cyclesRank && cycles > slowest)
      return false;
    passes.push_back(pass);
    return true;
  };
  const std::string &workload = standings.workloads.front();
  if (llvm::Error error =
          options.sweep
              ? visitSweep(connection, workload, *options.sweep, visit)
              : visitSweepAndRuns(connection, workload, standings.sweep, visit))
    return error;
  select(passes, standings, options.count);
  for (const Candidate &pass : passes)
    standings.designs.push_back({{pass.id}, pass.score});
  return llvm::Error::success();
}

/// What each of `workloads` may run on each chip: a row for a chip.
llvm::Expected<std::vector<Choices>>
tabulateChips(Connection &connection, SweepId sweep,
              llvm::ArrayRef<std::string> workloads, Standings &standings) {
  const Goal goal = standings.goal.forWorkloadOfChip();
  llvm::StringMap<size_t, llvm::BumpPtrAllocator> rows;
  std::vector<Choices> table;
  for (size_t column = 0; column < workloads.size(); ++column) {
    auto visit = [&](const Statement &row) {
      const Candidate pass = toCandidate(row);
      const llvm::StringRef hardware = row.getText(HardwareColumn);
      if (hardware.empty() || !admit(goal, pass.score, standings))
        return true;
      auto [start, isNew] = rows.try_emplace(hardware, table.size());
      if (isNew)
        table.resize(table.size() + workloads.size());
      offer(table[start->second + column], pass, goal);
      return true;
    };
    if (llvm::Error error =
            visitSweep(connection, workloads[column], sweep, visit))
      return error;
  }
  return table;
}

llvm::Error rankChips(Database &database, const StoredSweep &sweep,
                      unsigned count, Standings &standings) {
  auto workloads = listWorkloads(database, sweep.id);
  if (!workloads)
    return workloads.takeError();
  // A sweep that was cut short may not have come to all of them.
  auto hasAll = [&](const auto &byWorkload) {
    return llvm::all_of(byWorkload, [&](const auto &entry) {
      return llvm::is_contained(*workloads, entry.first);
    });
  };
  if (!hasAll(sweep.goals.workloads) || !hasAll(sweep.goals.weights))
    return llvm::Error::success();
  auto table =
      tabulateChips(database.getConnection(), sweep.id, *workloads, standings);
  if (!table)
    return table.takeError();
  std::vector<double> weights;
  for (const std::string &workload : *workloads)
    weights.push_back(sweep.goals.getWeight(workload));

  // The id of a chip is where its lineup starts in `trials`.
  std::vector<Candidate> chips;
  std::vector<TrialId> trials;
  const Goal goal = standings.goal.forWorkloadOfChip();
  for (size_t start = 0; start < table->size(); start += weights.size()) {
    const auto row = llvm::ArrayRef(*table).slice(start, weights.size());
    for (auto &[chip, ids] : getLineups(row, weights, goal)) {
      standings.hasEntrants = true;
      if (!admit(standings.goal, chip.score, standings))
        continue;
      chip.id = static_cast<int64_t>(trials.size());
      chips.push_back(chip);
      llvm::append_range(trials, ids);
    }
  }

  select(chips, standings, count);
  for (const Candidate &chip : chips) {
    Design &design = standings.designs.emplace_back(Design{{}, chip.score});
    for (auto [column, workload] : llvm::enumerate(*workloads))
      if (llvm::is_contained(standings.workloads, workload))
        design.trials.push_back(trials[chip.id + column]);
  }
  return llvm::Error::success();
}

/// A chip that the sweep did not ask for has the goal that its workloads share.
Goal getStoredGoal(const SweepGoals &goals, const std::string &workload,
                   bool isChip) {
  if (goals.chip && (isChip || !goals.workloads.contains(workload)))
    return *goals.chip;
  if (isChip && !llvm::all_equal(llvm::make_second_range(goals.workloads)))
    return {};
  return goals.getGoal(workload);
}

void setGoal(Standings &standings, const SweepGoals &goals,
             const BestOptions &options) {
  Goal &goal = standings.goal;
  goal = getStoredGoal(goals, standings.workloads.front(), standings.isChip);
  if (!options.objectives.empty())
    goal.objectives = options.objectives;
  else if (options.selection == Selection::Front && goal.objectives.size() == 1)
    goal.objectives = {Objective::Cycles, Objective::Area};
  for (auto [objective, limit] : options.limits)
    goal.limits[objective] = limit;
  std::erase_if(goal.limits,
                [](const auto &limit) { return std::isinf(limit.second); });
  standings.isFront =
      options.selection != Selection::Best && goal.objectives.size() > 1;
}

llvm::Expected<std::optional<StoredSweep>>
findSweep(Database &database, const BestOptions &options,
          const std::string &workload) {
  if (options.sweep)
    return getSweep(database, *options.sweep);
  return findLatestSweep(database, workload);
}

} // namespace

llvm::Expected<std::vector<Standings>>
findStandings(Database &database, const BestOptions &options) {
  auto workloads = listWorkloads(database, options.sweep, options.workload);
  if (!workloads)
    return workloads.takeError();

  std::vector<Standings> all;
  std::vector<StoredSweep> sweeps;
  for (const std::string &workload : *workloads) {
    auto found = findSweep(database, options, workload);
    if (!found)
      return found.takeError();
    StoredSweep sweep = found->value_or(StoredSweep());
    const bool isChip =
        *found && options.chip.value_or(sweep.goals.chip.has_value());
    auto chip = llvm::find_if(all, [&](const Standings &other) {
      return other.isChip && other.sweep == sweep.id;
    });
    if (chip != all.end()) {
      chip->workloads.push_back(workload);
      continue;
    }
    all.push_back({.workloads = {workload},
                   .sweep = *found ? std::optional(sweep.id) : std::nullopt,
                   .isChip = isChip});
    sweeps.push_back(std::move(sweep));
  }

  for (auto [standings, sweep] : llvm::zip_equal(all, sweeps)) {
    setGoal(standings, sweep.goals, options);
    if (llvm::Error error =
            standings.isChip
                ? rankChips(database, sweep, options.count, standings)
                : rankTrials(database.getConnection(), options, standings))
      return error;
  }
  return all;
}

llvm::Expected<std::vector<TrialId>> findWinners(Database &database,
                                                 SweepId sweep) {
  auto all =
      findStandings(database, {.sweep = sweep, .selection = Selection::ByGoal});
  if (!all)
    return all.takeError();
  llvm::SetVector<TrialId, std::vector<TrialId>> ids;
  for (const Standings &standings : *all)
    for (const Design &design : standings.designs)
      ids.insert_range(design.trials);
  return ids.takeVector();
}

} // namespace hilt::db
