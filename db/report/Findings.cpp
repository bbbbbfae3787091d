#include "db/report/Findings.h"

#include "llvm/ADT/SetVector.h"

namespace hilt::db::report {
namespace {

constexpr size_t MaxNights = 60;
constexpr size_t MaxFrontRows = 12;
constexpr size_t MaxFailuresEach = 10;

constexpr llvm::StringLiteral CountByStatus = R"sql(
  SELECT status, count(*) FROM trial INDEXED BY trial_by_cycles
  WHERE workload = ?1 AND sweep IS ?2 GROUP BY status)sql";

/// The statuses take turns, so that a rare kind of failure is shown too.
constexpr llvm::StringLiteral SelectFailed = R"sql(
  SELECT id FROM trial INDEXED BY trial_by_cycles
  WHERE workload = ?1 AND sweep IS ?2 AND status NOT IN ('pass', 'infeasible')
  ORDER BY row_number() OVER (PARTITION BY status ORDER BY id DESC), id)sql";

class Gatherer {
public:
  Gatherer(Database &database, Findings &findings)
      : database(database), only(findings.workload), findings(findings) {
    if (findings.sweep)
      sweep = findings.sweep->id;
  }

  llvm::Error gather() {
    if (llvm::Error error = compare())
      return error;
    auto all = findStandings(
        database,
        {.sweep = sweep, .workload = only, .selection = Selection::ByGoal});
    if (!all)
      return all.takeError();
    for (const Standings &standings : *all) {
      if (standings.isChip)
        if (llvm::Error error = addChip(standings))
          return error;
      for (auto [column, workload] : llvm::enumerate(standings.workloads)) {
        if (llvm::Error error = addWorkload(standings, column))
          return error;
        if (llvm::Error error = addFailures(workload))
          return error;
      }
    }
    return addTrends();
  }

private:
  llvm::Error compare() {
    if (!sweep)
      return llvm::Error::success();
    if (llvm::Error error = compareWithBaseline(database, *findings.sweep)
                                .moveInto(findings.comparison);
        error || !findings.comparison)
      return error;
    std::erase_if(findings.comparison->workloads, [&](const auto &each) {
      return only && each.workload != *only;
    });
    for (const WorkloadComparison &each : findings.comparison->workloads) {
      if (!each.worst)
        continue;
      auto trial = database.getTrial(each.worst->after.id);
      if (!trial)
        return trial.takeError();
      findings.worstSettings[each.workload] = std::move(trial->record.settings);
    }
    return llvm::Error::success();
  }

  /// The winner of a workload, which is in that column of the standings, or
  /// without a column that of their chip.
  llvm::Expected<std::optional<Mark>> readWinner(const Standings &standings,
                                                 std::optional<size_t> column) {
    if (standings.designs.empty())
      return std::nullopt;
    const Design &best = standings.designs.front();
    if (!column)
      return readMark(database, best, /*isChip=*/true);
    auto trial = database.getTrial(best.trials[*column]);
    if (!trial)
      return trial.takeError();
    return readMark(database, {{trial->id}, trial->record.getScore()},
                    /*isChip=*/false);
  }

  llvm::Error addFront(Chapter &chapter, const Standings &standings) {
    if (!standings.isFront)
      return llvm::Error::success();
    std::vector<Design> front = standings.designs;
    chapter.frontSize = std::ssize(front);
    thinEvenly(front, MaxFrontRows);
    for (const Design &design : front)
      if (llvm::Error error = readMark(database, design, chapter.isChip)
                                  .moveInto(chapter.front.emplace_back()))
        return error;
    return llvm::Error::success();
  }

  /// Plots every design, within the limits or not. On a chip the limit on the
  /// error stays, since it decides what each workload runs.
  llvm::Error addPlots(Chapter &chapter, const std::string &workload) {
    BestOptions options{.sweep = sweep,
                        .workload = workload,
                        .count = std::numeric_limits<unsigned>::max(),
                        .objectives = chapter.goal.objectives,
                        .chip = chapter.isChip};
    for (Objective objective : AllObjectives)
      if (!chapter.isChip || objective != Objective::Error)
        options.limits[objective] = std::numeric_limits<double>::infinity();
    auto all = findStandings(database, options);
    if (!all)
      return all.takeError();
    const std::vector<Design> &designs = all->front().designs;
    if (llvm::Error error =
            findScatters(database, chapter.goal, designs, chapter.isChip)
                .moveInto(chapter.scatters))
      return error;
    return findEffects(database, sweep, workload, chapter.goal, designs,
                       chapter.isChip)
        .moveInto(chapter.effects);
  }

  llvm::Error addChip(const Standings &standings) {
    Chapter &chapter = findings.chapters.emplace_back(
        Chapter{.isChip = true, .goal = standings.goal});
    if (llvm::Error error =
            readWinner(standings, std::nullopt).moveInto(chapter.winner))
      return error;
    if (llvm::Error error = addFront(chapter, standings))
      return error;
    return addPlots(chapter, standings.workloads.front());
  }

  llvm::Error addWorkload(const Standings &standings, size_t column) {
    Chapter &chapter = findings.chapters.emplace_back(
        Chapter{.workload = standings.workloads[column],
                .isOnChip = standings.isChip,
                .goal = standings.isChip ? standings.goal.forWorkloadOfChip()
                                         : standings.goal});
    if (llvm::Error error = database.getConnection().forEachRow(
            CountByStatus, {chapter.workload, orNull(sweep)},
            [&](const Statement &row) {
              chapter.counts[toStatus(row.getText(0).str())] +=
                  row.getInteger(1).value_or(0);
            }))
      return error;
    if (llvm::Error error =
            readWinner(standings, column).moveInto(chapter.winner))
      return error;
    if (chapter.winner) {
      auto trial = database.getTrial(chapter.winner->trial);
      if (!trial)
        return trial.takeError();
      chapter.details = std::move(trial->record);
    }
    if (!standings.isChip)
      if (llvm::Error error = addFront(chapter, standings))
        return error;
    return addPlots(chapter, chapter.workload);
  }

  llvm::Error addFailures(const std::string &workload) {
    llvm::SetVector<TrialId> ids;
    if (findings.comparison)
      for (const WorkloadComparison &each : findings.comparison->workloads)
        if (each.workload == workload)
          for (const WorkloadComparison::Failure &failure : each.newFailures)
            ids.insert(failure.after.id);
    const size_t numNew = ids.size();
    if (llvm::Error error = database.getConnection().forEachRow(
            SelectFailed, {workload, orNull(sweep)}, [&](const Statement &row) {
              ids.insert(row.getInteger(0).value_or(0));
            }))
      return error;

    findings.numFailures += std::ssize(ids);
    for (auto [index, id] :
         llvm::enumerate(ids.getArrayRef().take_front(MaxFailuresEach))) {
      auto trial = database.getTrial(id);
      if (!trial)
        return trial.takeError();
      findings.failures.push_back({std::move(*trial), index < numNew});
    }
    return llvm::Error::success();
  }

  llvm::Error addNight(Chapter &chapter, const StoredSweep &night,
                       const Standings &standings) {
    const auto found = llvm::find(standings.workloads, chapter.workload);
    if (chapter.isChip ? !standings.isChip : found == standings.workloads.end())
      return llvm::Error::success();
    std::optional<size_t> column;
    if (!chapter.isChip)
      column = found - standings.workloads.begin();

    Night next{.sweep = night};
    if (llvm::Error error = readWinner(standings, column).moveInto(next.winner))
      return error;
    const auto earlier = llvm::reverse(chapter.nights);
    const auto last = llvm::find_if(
        earlier, [](const Night &each) { return each.winner.has_value(); });
    if (next.winner && last != earlier.end())
      if (llvm::Error error = findChangedInputs(database, last->winner->trial,
                                                database, next.winner->trial)
                                  .moveInto(next.changes))
        return error;
    chapter.nights.push_back(std::move(next));
    return llvm::Error::success();
  }

  llvm::Error addTrends() {
    if (!sweep)
      return llvm::Error::success();
    auto nights = listSweeps(database, only);
    if (!nights)
      return nights.takeError();
    const StoredSweep &latest = *findings.sweep;
    std::erase_if(*nights, [&](const StoredSweep &night) {
      return night.name != latest.name ||
             std::tie(night.startedAt, night.id) >
                 std::tie(latest.startedAt, latest.id);
    });
    for (const StoredSweep &night :
         llvm::ArrayRef(*nights).take_back(MaxNights)) {
      auto all = findStandings(database, {.sweep = night.id, .workload = only});
      if (!all)
        return all.takeError();
      for (const Standings &standings : *all)
        for (Chapter &chapter : findings.chapters)
          if (llvm::Error error = addNight(chapter, night, standings))
            return error;
    }
    return llvm::Error::success();
  }

  Database &database;
  std::optional<SweepId> sweep;
  std::optional<std::string> only;
  Findings &findings;
};

} // namespace

llvm::Expected<Findings> gatherFindings(Database &database,
                                        const SweepFilter &filter) {
  Findings findings{.workload = filter.workload};
  if (llvm::Error error =
          filter.sweep
              ? getSweep(database, *filter.sweep).moveInto(findings.sweep)
              : findLatestSweep(database, filter.workload)
                    .moveInto(findings.sweep))
    return error;
  if (llvm::Error error = Gatherer(database, findings).gather())
    return error;
  return findings;
}

} // namespace hilt::db::report
