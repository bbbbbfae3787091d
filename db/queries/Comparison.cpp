#include "db/queries/Comparison.h"

#include <set>

namespace hilt::db {
namespace {

/// A pass that a later sweep refuted is that sweep's new failure, so here it
/// still counts as a pass.
constexpr llvm::StringLiteral SelectPoints = R"sql(
  SELECT id, target, settings,
    iif(status != 'pass' AND status != 'infeasible' AND
        confirmation ->> 'checked_at' >
          (SELECT finished_at FROM sweep WHERE id = ?1), 'pass', status),
    cycles
  FROM trial INDEXED BY trial_by_point
  WHERE sweep = ?1 AND workload = ?2 ORDER BY target, settings)sql";

constexpr llvm::StringLiteral SelectBaseline = R"sql(
  SELECT id FROM sweep WHERE name = ?1 AND (started_at, id) < (?2, ?3)
  ORDER BY finished_at IS NULL,
    EXISTS (
      SELECT 1 FROM trial AS lost INDEXED BY trial_by_sweep
      WHERE sweep = sweep.id AND status = 'error' AND NOT EXISTS (
          SELECT 1 FROM trial WHERE workload = lost.workload
            AND sweep = lost.sweep AND status != 'error')),
    started_at DESC, id DESC
  LIMIT 1)sql";

constexpr llvm::StringLiteral SelectLatest = R"sql(
  SELECT id FROM sweep WHERE ?1 IS NULL OR name = ?1
  ORDER BY started_at DESC, id DESC LIMIT 1)sql";

llvm::Expected<SweepId> findLatest(Database &database,
                                   const std::optional<std::string> &name) {
  Connection &connection = database.getConnection();
  auto id = connection.queryInteger(SelectLatest, {orNull(name)});
  if (!id)
    return id.takeError();
  if (!*id)
    return fail(Status::Invalid,
                "{0}: no sweep{1}; `hilt db sweeps` lists them",
                connection.getPath(), name ? " is named '" + *name + "'" : "");
  return **id;
}

/// Whether the status is a fault of the design or of the workload: neither a
/// pass, nor parameters that cannot work, nor a fault of the environment.
bool isFault(Status status) {
  return status != Status::Pass && status != Status::Infeasible &&
         status != Status::Error;
}

void keepFaster(Outcome &best, const Outcome &other) {
  if (std::tie(other.cycles, other.id) < std::tie(best.cycles, best.id))
    best = other;
}

/// Walks over the points of a workload in a sweep, in an order that is the same
/// in any other sweep. Pairing thus needs no memory.
class Cursor {
public:
  static llvm::Expected<Cursor> open(Database &database, SweepId sweep,
                                     const std::string &workload) {
    auto rows =
        database.getConnection().prepare(SelectPoints, {sweep, workload});
    if (!rows)
      return rows.takeError();
    Cursor cursor(std::move(*rows));
    if (llvm::Error error = cursor.advance())
      return error;
    return cursor;
  }

  llvm::Error advance() {
    while (true) {
      llvm::Expected<bool> hasRow = rows.step();
      isAtEnd = !hasRow || !*hasRow;
      if (isAtEnd)
        return hasRow.takeError();
      const llvm::StringRef text = rows.getText(3);
      const Status status = text == "pass"
                                ? Status::Pass
                                : parseStatus(text).value_or(Status::Error);
      if (status != Status::Error) {
        read(status);
        return llvm::Error::success();
      }
      ++numErrors;
    }
  }

  /// Negative if this one's point comes first. The end comes last.
  int compare(const Cursor &other) const {
    if (isAtEnd || other.isAtEnd)
      return isAtEnd ? 1 : -1;
    const int order = target.compare(other.target);
    return order != 0 ? order : settings.compare(other.settings);
  }

  bool isAtEnd = false;
  llvm::StringRef target;
  llvm::StringRef settings;
  /// At the end, that of the last point.
  Outcome outcome;

  /// Of the points so far.
  std::optional<Outcome> best;
  std::set<Status> failures;
  int64_t numErrors = 0;

private:
  explicit Cursor(Statement rows) : rows(std::move(rows)) {}

  void read(Status status) {
    target = rows.getText(1);
    settings = rows.getText(2);
    outcome = {rows.getInteger(0).value_or(0), status};
    if (status != Status::Pass) {
      failures.insert(status);
      return;
    }
    outcome.cycles = rows.getInteger(4).value_or(0);
    keepFaster(best ? *best : best.emplace(outcome), outcome);
  }

  Statement rows;
};

void addPair(WorkloadComparison &result, const Pair &pair) {
  ++result.numPaired;
  const Status before = pair.before.status;
  const Status after = pair.after.status;
  if (before == Status::Pass && after == Status::Pass) {
    Pair &best = result.pairedBest ? *result.pairedBest
                                   : result.pairedBest.emplace(pair);
    keepFaster(best.before, pair.before);
    keepFaster(best.after, pair.after);
    if (!result.worst || pair.getChange() > result.worst->getChange())
      result.worst = pair;
  } else if (before == Status::Pass || (isFault(after) && !isFault(before))) {
    result.newFailures.push_back({pair.before, pair.after});
  } else if (after == Status::Pass && isFault(before)) {
    result.fixed.push_back(pair);
  }
}

/// Trials that show what each sweep was run with. A pass records most.
class Samples {
public:
  void offer(llvm::StringRef target, const Pair &pair) {
    if (pairs.empty() || target != lastTarget) {
      lastTarget = target;
      pairs.push_back(pair);
    } else if (countPasses(pair) > countPasses(pairs.back())) {
      pairs.back() = pair;
    }
  }

  /// One for each target.
  std::vector<Pair> pairs;

private:
  static int countPasses(const Pair &pair) {
    return int{pair.before.status == Status::Pass} +
           int{pair.after.status == Status::Pass};
  }

  std::string lastTarget;
};

/// Fills in all but the changed inputs, and gives the trials that tell them.
llvm::Expected<std::vector<Pair>> pairPoints(Cursor &before, Cursor &after,
                                             WorkloadComparison &result) {
  Samples samples;
  std::vector<Outcome> unpairedFailures;
  while (!before.isAtEnd || !after.isAtEnd) {
    const int order = before.compare(after);
    if (order == 0) {
      addPair(result, {before.outcome, after.outcome});
      samples.offer(after.target, {before.outcome, after.outcome});
    } else if (order < 0) {
      ++result.numOnlyBefore;
    } else {
      ++result.numOnlyAfter;
      if (isFault(after.outcome.status))
        unpairedFailures.push_back(after.outcome);
    }
    if (order <= 0)
      if (llvm::Error error = before.advance())
        return error;
    if (order >= 0)
      if (llvm::Error error = after.advance())
        return error;
  }

  for (const Outcome &failure : unpairedFailures)
    if (!before.failures.contains(failure.status))
      result.newFailures.push_back({std::nullopt, failure});
  llvm::sort(result.newFailures, [](const auto &a, const auto &b) {
    return a.after.id < b.after.id;
  });
  result.bestBefore = before.best;
  result.bestAfter = after.best;
  result.numErrors = after.numErrors;
  if (result.numPaired == 0 && result.numOnlyBefore > 0 &&
      result.numOnlyAfter > 0)
    return std::vector{Pair{before.best.value_or(before.outcome),
                            after.best.value_or(after.outcome)}};
  return std::move(samples.pairs);
}

llvm::Expected<WorkloadComparison>
compareWorkload(Database &beforeDatabase, SweepId before,
                Database &afterDatabase, SweepId after,
                const std::string &workload) {
  llvm::Expected<Cursor> first = Cursor::open(beforeDatabase, before, workload);
  if (!first)
    return first.takeError();
  llvm::Expected<Cursor> second = Cursor::open(afterDatabase, after, workload);
  if (!second)
    return second.takeError();
  WorkloadComparison result{.workload = workload};
  auto samples = pairPoints(*first, *second, result);
  if (!samples)
    return samples.takeError();

  for (const Pair &sample : *samples) {
    auto changes = findChangedInputs(beforeDatabase, sample.before.id,
                                     afterDatabase, sample.after.id);
    if (!changes)
      return changes.takeError();
    for (ChangedInput &change : *changes)
      if (!llvm::is_contained(result.changes, change))
        result.changes.push_back(std::move(change));
  }
  return result;
}

} // namespace

double Pair::getChange() const {
  return db::getChange(static_cast<double>(before.cycles),
                       static_cast<double>(after.cycles));
}

bool WorkloadComparison::hasRegressed(double threshold) const {
  return !newFailures.empty() || (worst && worst->getChange() > threshold);
}

llvm::StringRef WorkloadComparison::getVerdict(double threshold) const {
  if (!newFailures.empty())
    return "failing";
  if (hasRegressed(threshold))
    return "slower";
  if (numPaired == 0)
    return "unpaired";
  return pairedBest && pairedBest->getChange() < -threshold ? "faster" : "ok";
}

bool Comparison::hasPairs() const {
  return llvm::any_of(workloads, [](const WorkloadComparison &workload) {
    return workload.numPaired > 0;
  });
}

std::vector<std::string> Comparison::getRegressed(double threshold) const {
  std::vector<std::string> names;
  for (const WorkloadComparison &each : workloads)
    if (each.hasRegressed(threshold))
      names.push_back(each.workload);
  return names;
}

llvm::Expected<Comparison> compareSweeps(Database &beforeDatabase,
                                         SweepId before,
                                         Database &afterDatabase,
                                         SweepId after) {
  Comparison comparison;
  std::set<std::string> workloads;
  auto load = [&](Database &database, SweepId id, StoredSweep &sweep) {
    if (llvm::Error error = getSweep(database, id).moveInto(sweep))
      return error;
    auto names = listWorkloads(database, id);
    if (names)
      workloads.insert(names->begin(), names->end());
    return names.takeError();
  };
  if (llvm::Error error = load(beforeDatabase, before, comparison.before))
    return error;
  if (llvm::Error error = load(afterDatabase, after, comparison.after))
    return error;

  for (const std::string &workload : workloads)
    if (llvm::Error error = compareWorkload(beforeDatabase, before,
                                            afterDatabase, after, workload)
                                .moveInto(comparison.workloads.emplace_back()))
      return error;
  return comparison;
}

llvm::Expected<std::optional<SweepId>> findBaseline(Database &database,
                                                    const StoredSweep &sweep) {
  return database.getConnection().queryInteger(
      SelectBaseline, {sweep.name, sweep.startedAt, sweep.id});
}

llvm::Expected<std::optional<Comparison>>
compareWithBaseline(Database &database, const StoredSweep &sweep) {
  llvm::Expected<std::optional<SweepId>> baseline =
      findBaseline(database, sweep);
  if (!baseline)
    return baseline.takeError();
  if (!*baseline)
    return std::nullopt;
  return compareSweeps(database, **baseline, database, sweep.id);
}

llvm::Expected<Comparison> compareSweeps(Database &beforeDatabase,
                                         Database &afterDatabase,
                                         SweepChoice choice) {
  if (choice.before && !choice.name) {
    llvm::Expected<StoredSweep> before =
        getSweep(beforeDatabase, *choice.before);
    if (!before)
      return before.takeError();
    choice.name = before->name;
  }
  const bool areBothGiven = choice.before && choice.after;
  if (!choice.after)
    if (llvm::Error error =
            findLatest(afterDatabase, choice.name).moveInto(choice.after))
      return error;
  llvm::Expected<StoredSweep> after = getSweep(afterDatabase, *choice.after);
  if (!after)
    return after.takeError();

  const bool isOneDatabase = &beforeDatabase == &afterDatabase;
  if (!choice.before)
    if (llvm::Error error =
            isOneDatabase
                ? findBaseline(afterDatabase, *after).moveInto(choice.before)
                : findLatest(beforeDatabase, after->name)
                      .moveInto(choice.before))
      return error;
  if (!choice.before ||
      (isOneDatabase && !areBothGiven && choice.before == choice.after))
    return fail(
        Status::Invalid,
        "{0}: sweep {1} is the {2} named '{3}'; give two ids to compare "
        "it with another",
        afterDatabase.getConnection().getPath(), after->id,
        choice.before ? "latest" : "first", after->name);
  return compareSweeps(beforeDatabase, *choice.before, afterDatabase,
                       after->id);
}

double getChange(double before, double after) {
  return before == after ? 0 : 100 * (after - before) / before;
}

} // namespace hilt::db
