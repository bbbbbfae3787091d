// Prints rankings and Pareto fronts.
#include "db/Spelling.h"
#include "db/text/Printing.h"
#include "db/text/Reports.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt::db {
namespace {

constexpr llvm::StringLiteral SelectWhole =
    "SELECT * FROM trials WHERE id = ?1";

/// What people get: the columns that fit a terminal.
constexpr llvm::StringLiteral SelectBrief = R"sql(
  SELECT workload, target, sweep, id, cycles, bound_cycles,
    area AS est_area_mm2, energy AS est_energy_uj,
    iif(metrics = '{}', NULL, printf('%.3g', error)) AS rms_error,
    iif(metrics ->> 'adc_clipped', 'clipped', 'exact') AS adcs,
    CASE confirmed WHEN 1 THEN 'yes' WHEN 0 THEN 'no' END AS confirmed,
    NULL AS chip, NULL AS chip_cycles, NULL AS chip_energy,
    (SELECT group_concat(s.key || '=' ||
              iif(s.type IN ('true', 'false'), s.type, s.value), ' ')
     FROM json_each(settings) AS s) AS settings,
    metrics ->> 'adc_clipped' IS 1 OR metrics ->> 'quantized' IS 1 AS inexact
  FROM trials WHERE id = ?1)sql";

/// The places in SelectBrief.
enum BriefColumn : uint8_t {
  Area = 6,
  Energy,
  RmsError,
  Adcs,
  Confirmed,
  Chip,
  ChipCycles,
  ChipEnergy,
  Settings,
  Inexact
};

/// One line of the report.
struct Entry {
  TrialId trial;
  const Standings &standings;
  const Design &design;
  /// Counts from 1.
  int64_t rank;
};

std::vector<Entry> getEntries(llvm::ArrayRef<Standings> all) {
  std::vector<Entry> entries;
  for (const Standings &standings : all)
    for (auto [index, design] : llvm::enumerate(standings.designs))
      for (TrialId trial : design.trials)
        entries.push_back(
            {trial, standings, design, static_cast<int64_t>(index + 1)});
  return entries;
}

llvm::Expected<std::vector<Value>> readRow(Statement &statement, TrialId id) {
  std::vector<Value> row(statement.getColumnNames().size());
  if (llvm::Error error = statement.restart({id}))
    return error;
  if (llvm::Error error =
          statement.forEachRow([&] { row = statement.getRow(); }))
    return error;
  return row;
}

bool isSet(const Value &value) { return !std::holds_alternative<Null>(value); }

/// The columns between `bound_cycles` and `settings` are shown only if some row
/// has a use for them. Scripts rely on what a plain goal shows.
void addUseful(std::set<size_t> &shown, llvm::ArrayRef<Value> row,
               const Goal &goal) {
  if (goal.involves(Objective::Area) || goal.involves(Objective::Energy))
    shown.insert({Area, Energy});
  if (const auto *isInexact = std::get_if<int64_t>(&row[Inexact]);
      isInexact && *isInexact != 0)
    shown.insert({RmsError, Adcs});
  if (goal.involves(Objective::Error))
    shown.insert(RmsError);
  if (goal.involves(Objective::Energy) && isSet(row[ChipEnergy]))
    shown.insert(ChipEnergy);
  if (!goal.isPlain() && isSet(row[Confirmed]))
    shown.insert(Confirmed);
  for (size_t column : {Chip, ChipCycles})
    if (isSet(row[column]))
      shown.insert(column);
}

llvm::Error printBrief(Connection &connection, llvm::ArrayRef<Entry> entries,
                       llvm::raw_ostream &os) {
  llvm::Expected<Statement> statement = connection.prepare(SelectBrief);
  if (!statement)
    return statement.takeError();
  std::set<size_t> shown{Settings};
  for (size_t column = 0; column < Area; ++column)
    shown.insert(column);

  Connection::Rows rows;
  for (const Entry &entry : entries) {
    std::vector<Value> &row = rows.emplace_back();
    if (llvm::Error error = readRow(*statement, entry.trial).moveInto(row))
      return error;
    for (size_t column : {Area, Energy})
      if (const double *value = std::get_if<double>(&row[column]))
        row[column] = toCell(*value, Format::Table);
    if (entry.standings.isChip) {
      row[Chip] = entry.rank;
      row[ChipEnergy] =
          toCell(entry.design.score[Objective::Energy], Format::Table);
      row[ChipCycles] =
          int64_t{std::llround(entry.design.score[Objective::Cycles])};
    }
    addUseful(shown, row, entry.standings.goal);
  }

  auto pick = [&]<typename T>(const std::vector<T> &all) {
    std::vector<T> some;
    for (size_t column : shown)
      some.push_back(all[column]);
    return some;
  };
  auto writer =
      TableWriter::create(Format::Table, pick(getTrialColumns(*statement)), os);
  for (const std::vector<Value> &row : rows)
    writer->writeRow(pick(row));
  writer->finish();
  return llvm::Error::success();
}

llvm::Error printWhole(Connection &connection, llvm::ArrayRef<Entry> entries,
                       Format format, llvm::raw_ostream &os) {
  llvm::Expected<Statement> statement = connection.prepare(SelectWhole);
  if (!statement)
    return statement.takeError();
  std::vector<Column> columns = getTrialColumns(*statement);
  if (llvm::any_of(entries,
                   [](const Entry &each) { return each.standings.isChip; })) {
    columns.push_back({"chip"});
    for (Objective objective : AllObjectives)
      columns.push_back({"chip_" + toString(objective).str()});
  }

  auto writer = TableWriter::create(format, columns, os);
  for (const Entry &entry : entries) {
    llvm::Expected<std::vector<Value>> row = readRow(*statement, entry.trial);
    if (!row)
      return row.takeError();
    if (entry.standings.isChip) {
      row->emplace_back(entry.rank);
      for (Objective objective : AllObjectives)
        row->push_back(toCell(entry.design.score[objective], format));
    }
    row->resize(columns.size());
    writer->writeRow(*row);
  }
  writer->finish();
  return llvm::Error::success();
}

/// Why passes were left out, if a reader may wonder.
std::optional<std::string> explain(const Standings &standings) {
  const std::string subject =
      standings.isChip
          ? llvm::formatv("sweep {0}", standings.sweep).str()
          : "'" + escapeControls(standings.workloads.front()) + "'";
  if (!standings.unknown.empty()) {
    auto names = llvm::map_range(standings.unknown,
                                 [](Objective each) { return toString(each); });
    return llvm::formatv(
        "passes of {0} that record no {1} are left out; an "
        "older hilt gives none, nor does a target whose costs "
        "are missing or faulty, as the column `costs` then says",
        subject, llvm::join(names, " or "));
  }
  if (!standings.designs.empty())
    return std::nullopt;
  if (standings.hasEntrants)
    return llvm::formatv("no {0} of {1} meets the goal: {2}",
                         standings.isChip ? "chip" : "pass", subject,
                         spellGoal(standings.goal));
  if (standings.isChip)
    return llvm::formatv("no chip of {0} is known to pass every workload; "
                         "--no-chip ranks each by itself",
                         subject);
  return std::nullopt;
}

llvm::Error printStandings(Database &database, llvm::ArrayRef<Standings> all,
                           Format format, llvm::raw_ostream &os,
                           llvm::raw_ostream &notes) {
  Connection &connection = database.getConnection();
  const std::vector<Entry> entries = getEntries(all);
  if (llvm::Error error = format == Format::Table
                              ? printBrief(connection, entries, os)
                              : printWhole(connection, entries, format, os))
    return error;
  os.flush();
  for (const Standings &standings : all)
    if (std::optional<std::string> note = explain(standings))
      notes << "note: " << *note << '\n';
  return llvm::Error::success();
}

} // namespace

llvm::Error printBest(Database &database, const BestOptions &options,
                      Format format, llvm::raw_ostream &os,
                      llvm::raw_ostream &notes) {
  auto all = findStandings(database, options);
  if (!all)
    return all.takeError();
  const auto unjudged = llvm::find_if(
      *all, [](const Standings &each) { return !each.unknown.empty(); });
  if (unjudged != all->end() && getEntries(*all).empty())
    return fail(Status::Invalid, "{0}: nothing to rank: {1}",
                database.getConnection().getPath(), explain(*unjudged));
  return printStandings(database, *all, format, os, notes);
}

llvm::Error printWinners(Database &database, SweepId sweep, unsigned count,
                         llvm::raw_ostream &os) {
  auto all = findStandings(
      database,
      {.sweep = sweep, .count = count, .selection = Selection::ByGoal});
  if (!all)
    return all.takeError();
  return printStandings(database, *all, Format::Table, os, os);
}

} // namespace hilt::db
