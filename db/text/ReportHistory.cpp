// Prints how results went from one sweep to the next.
#include "db/queries/Comparison.h"
#include "db/text/Printing.h"
#include "db/text/Reports.h"

#include <cmath>

namespace hilt::db {
namespace {

constexpr llvm::StringLiteral SelectPoint = R"sql(
  SELECT max(id) FROM trial INDEXED BY trial_by_point
  WHERE sweep = ?1 AND (workload, target, settings) =
    (SELECT workload, target, settings FROM trial WHERE id = ?2))sql";

class HistoryWriter {
public:
  HistoryWriter(Database &database, Format format, llvm::raw_ostream &os)
      : database(database), format(format) {
    const bool isTable = format == Format::Table;
    std::vector<Column> columns{{"workload"},
                                {"sweep"},
                                {"name"},
                                {"started_at"},
                                {"id"},
                                {"status"},
                                {"cycles"},
                                {isTable ? "est_area_mm2" : "area"},
                                {isTable ? "est_energy_uj" : "energy"},
                                {"error"},
                                {"objective"},
                                {isTable ? "change" : "change_percent"},
                                {"settings", /*holdsJson=*/true}};
    numColumns = columns.size();
    writer = TableWriter::create(format, std::move(columns), os);
  }

  /// Without a trial, the row only names the sweep.
  llvm::Error add(const std::string &workload, const StoredSweep &sweep,
                  std::optional<TrialId> id, Objective objective) {
    std::vector<Value> row{workload, sweep.id, sweep.name, sweep.startedAt};
    if (id) {
      llvm::Expected<StoredTrial> stored = database.getTrial(*id);
      if (!stored)
        return stored.takeError();
      const TrialRecord &trial = stored->record;
      const Score score = trial.getScore();
      llvm::append_values(
          row, *id, toString(trial.status).str(), orNull(trial.cycles),
          toCell(score[Objective::Area], format),
          toCell(score[Objective::Energy], format),
          toCell(score[Objective::Error], format), toString(objective).str(),
          toPercentCell(advance(last[{workload, sweep.name}], score, objective),
                        format),
          toSettingsCell(trial.settings, format));
    }
    row.resize(numColumns);
    writer->writeRow(row);
    return llvm::Error::success();
  }

  void finish() { writer->finish(); }

private:
  /// The change from the last score that was known.
  static std::optional<double> advance(Score &last, const Score &next,
                                       Objective objective) {
    if (!std::isfinite(next[objective]))
      return std::nullopt;
    const double change =
        getChange(std::exchange(last, next)[objective], next[objective]);
    return std::isfinite(change) ? std::optional(change) : std::nullopt;
  }

  Database &database;
  Format format;
  size_t numColumns;
  std::unique_ptr<TableWriter> writer;
  /// By workload and name of the sweep.
  std::map<std::pair<std::string, std::string>, Score> last;
};

/// The best trial of a workload in a sweep, if it has one.
struct Step {
  StoredSweep sweep;
  std::optional<TrialId> trial;
  Objective objective;
};

} // namespace

llvm::Error printHistory(Database &database, const BestOptions &options,
                         Format format, llvm::raw_ostream &os) {
  if (llvm::Error error =
          listWorkloads(database, std::nullopt, options.workload).takeError())
    return error;
  auto sweeps = listSweeps(database, options.workload);
  if (!sweeps)
    return sweeps.takeError();

  // Sweep by sweep, so that a chip is chosen once for all of its workloads.
  std::map<std::string, std::vector<Step>> steps;
  for (const StoredSweep &sweep : *sweeps) {
    BestOptions inSweep = options;
    inSweep.sweep = sweep.id;
    inSweep.count = 1;
    auto all = findStandings(database, inSweep);
    if (!all)
      return all.takeError();
    for (const Standings &standings : *all)
      for (auto [index, workload] : llvm::enumerate(standings.workloads))
        steps[workload].push_back(
            {sweep,
             standings.designs.empty()
                 ? std::nullopt
                 : std::optional(standings.designs.front().trials[index]),
             standings.goal.objectives.front()});
  }

  HistoryWriter writer(database, format, os);
  for (const auto &[workload, ofWorkload] : steps)
    for (const Step &step : ofWorkload)
      if (llvm::Error error =
              writer.add(workload, step.sweep, step.trial, step.objective))
        return error;
  writer.finish();
  return llvm::Error::success();
}

llvm::Error printPointHistory(Database &database, TrialId id, Format format,
                              llvm::raw_ostream &os) {
  llvm::Expected<StoredTrial> point = database.getTrial(id);
  if (!point)
    return point.takeError();
  const std::string &workload = point->record.workload;
  auto sweeps = listSweeps(database, workload);
  if (!sweeps)
    return sweeps.takeError();

  HistoryWriter writer(database, format, os);
  for (const StoredSweep &sweep : *sweeps) {
    auto trial =
        database.getConnection().queryInteger(SelectPoint, {sweep.id, id});
    if (!trial)
      return trial.takeError();
    if (*trial)
      if (llvm::Error error =
              writer.add(workload, sweep, *trial, Objective::Cycles))
        return error;
  }
  writer.finish();
  return llvm::Error::success();
}

} // namespace hilt::db
