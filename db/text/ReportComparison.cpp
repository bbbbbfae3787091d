#include "db/text/ReportComparison.h"

#include "db/Spelling.h"
#include "db/text/Printing.h"

#include "compiler/Support/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace hilt::db {
namespace {

namespace json = llvm::json;

/// For each workload; `hilt db failures` has the rest.
constexpr size_t MaxFailuresShown = 5;

std::optional<Pair> getBests(const WorkloadComparison &workload) {
  if (!workload.bestBefore || !workload.bestAfter)
    return std::nullopt;
  return Pair{*workload.bestBefore, *workload.bestAfter};
}

Value toCycles(const std::optional<Outcome> &outcome) {
  return outcome ? Value(outcome->cycles) : Value();
}

Value toChange(const std::optional<Pair> &pair, Format format) {
  return pair ? toPercentCell(pair->getChange(), format) : Value();
}

std::vector<Column> getColumns(Format format) {
  const std::string unit = format == Format::Table ? "" : "_percent";
  std::vector<Column> columns{
      {"workload"},      {"verdict"},      {"old_cycles"},   {"new_cycles"},
      {"change" + unit}, {"worst" + unit}, {"new_failures"}, {"fixed"},
      {"paired"},        {"only_old"},     {"only_new"}};
  if (format != Format::Table)
    llvm::append_range(columns, std::vector<Column>{{"errors"},
                                                    {"old_sweep"},
                                                    {"new_sweep"},
                                                    {"paired_change_percent"},
                                                    {"worst_old_id"},
                                                    {"worst_new_id"},
                                                    {"new_failure_ids", true},
                                                    {"fixed_ids", true},
                                                    {"changed", true}});
  return columns;
}

std::vector<Value> getRow(const Comparison &comparison,
                          const WorkloadComparison &workload, double threshold,
                          Format format) {
  std::vector<Value> row{workload.workload,
                         workload.getVerdict(threshold).str(),
                         toCycles(workload.bestBefore),
                         toCycles(workload.bestAfter),
                         toChange(getBests(workload), format),
                         toChange(workload.worst, format),
                         std::ssize(workload.newFailures),
                         std::ssize(workload.fixed),
                         workload.numPaired,
                         workload.numOnlyBefore,
                         workload.numOnlyAfter};
  if (format == Format::Table)
    return row;

  auto getIds = [](const auto &pairs) {
    return toText(json::Array(llvm::map_range(
        pairs, [](const auto &each) { return each.after.id; })));
  };
  const std::optional<Pair> &worst = workload.worst;
  llvm::append_values(
      row, workload.numErrors, comparison.before.id, comparison.after.id,
      toChange(workload.pairedBest, format),
      worst ? Value(worst->before.id) : Value(),
      worst ? Value(worst->after.id) : Value(), getIds(workload.newFailures),
      getIds(workload.fixed), toText(json::Array(workload.changes)));
  return row;
}

template <typename... Args>
void printLine(llvm::raw_ostream &os, const char *format, Args &&...args) {
  os << escapeControls(llvm::formatv(format, std::forward<Args>(args)...).str())
     << '\n';
}

void printSweep(const char *label, const StoredSweep &sweep,
                llvm::raw_ostream &os) {
  printLine(os, "{0}: sweep {1}, {2}, started {3}{4}", label, sweep.id,
            sweep.name, sweep.startedAt, sweep.finished ? "" : ", unfinished");
}

void printChanges(const Comparison &comparison, llvm::raw_ostream &os) {
  llvm::MapVector<std::string, std::vector<std::string>,
                  std::map<std::string, unsigned>>
      affected;
  for (const WorkloadComparison &workload : comparison.workloads)
    for (const ChangedInput &change : workload.changes)
      affected[toString(change)].push_back(workload.workload);
  if (affected.empty())
    os << "changed: no input\n";
  for (const auto &[change, workloads] : affected)
    printLine(os, "changed: {0}{1}", change,
              workloads.size() == comparison.workloads.size()
                  ? ""
                  : ", for " + llvm::join(workloads, ", "));
}

/// "trial 7 (hw.lanes=4)".
std::string describePoint(const StoredTrial &trial) {
  if (trial.record.settings.empty())
    return llvm::formatv("trial {0}", trial.id);
  return llvm::formatv("trial {0} ({1})", trial.id,
                       spellSettings(trial.record.settings));
}

llvm::Error printRegressions(Database &database,
                             const WorkloadComparison &workload,
                             double threshold, llvm::raw_ostream &os) {
  if (const std::optional<Pair> &worst = workload.worst;
      worst && worst->getChange() > threshold) {
    llvm::Expected<StoredTrial> trial = database.getTrial(worst->after.id);
    if (!trial)
      return trial.takeError();
    printLine(os, "slower: {0} by up to {1:f2}%, from {2} to {3} cycles in {4}",
              workload.workload, worst->getChange(), worst->before.cycles,
              worst->after.cycles, describePoint(*trial));
  }
  const llvm::ArrayRef failures = workload.newFailures;
  for (const auto &[before, after] : failures.take_front(MaxFailuresShown)) {
    llvm::Expected<StoredTrial> trial = database.getTrial(after.id);
    if (!trial)
      return trial.takeError();
    printLine(os, "failing: {0}, from {1} to {2} in {3}: {4}",
              workload.workload, before ? toString(before->status) : "untried",
              toString(after.status), describePoint(*trial),
              getHeadline(trial->record.message));
  }
  if (failures.size() > MaxFailuresShown)
    printLine(os, "failing: {0} in {1} more; `hilt db failures` lists them",
              workload.workload, failures.size() - MaxFailuresShown);
  return llvm::Error::success();
}

void printNotes(const WorkloadComparison &workload, double threshold,
                llvm::raw_ostream &os) {
  if (const std::optional<Pair> bests = getBests(workload);
      bests && bests->getChange() > threshold &&
      !workload.hasRegressed(threshold))
    printLine(os,
              "note: the old best of {0}, trial {1}, has no result in the new "
              "sweep, which is no slowdown",
              workload.workload, bests->before.id);
  if (workload.numErrors > 0)
    printLine(os, "note: trials of {0} that ended in `error` are left out: {1}",
              workload.workload, workload.numErrors);
}

void printVerdict(const Comparison &comparison, double threshold,
                  llvm::raw_ostream &os) {
  const std::vector<std::string> regressed = comparison.getRegressed(threshold);
  if (!regressed.empty())
    printLine(os, "Regressed: {0}", llvm::join(regressed, ", "));
  else if (!comparison.hasPairs())
    os << "The sweeps have no point in common.\n";
  else
    printLine(os, "No new failure, and no point slower by more than {0}%.",
              spell(threshold));
}

} // namespace

llvm::Error printComparison(Database &database, const Comparison &comparison,
                            double threshold, Format format,
                            llvm::raw_ostream &os) {
  if (format == Format::Table) {
    printSweep("old", comparison.before, os);
    printSweep("new", comparison.after, os);
    os << '\n';
  }
  auto writer = TableWriter::create(format, getColumns(format), os);
  for (const WorkloadComparison &workload : comparison.workloads)
    writer->writeRow(getRow(comparison, workload, threshold, format));
  writer->finish();
  if (format != Format::Table)
    return llvm::Error::success();

  os << '\n';
  printChanges(comparison, os);
  for (const WorkloadComparison &workload : comparison.workloads) {
    if (llvm::Error error = printRegressions(database, workload, threshold, os))
      return error;
    printNotes(workload, threshold, os);
  }
  printVerdict(comparison, threshold, os);
  return llvm::Error::success();
}

} // namespace hilt::db
