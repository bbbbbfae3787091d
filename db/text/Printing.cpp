#include "db/text/Printing.h"

#include "db/Spelling.h"

#include <cmath>

namespace hilt::db {

std::vector<Column> getTrialColumns(const Statement &statement) {
  static constexpr std::array<llvm::StringRef, 9> JsonColumns{
      "params",  "settings", "counters", "seconds",     "provenance",
      "metrics", "costs",    "activity", "confirmation"};
  std::vector<Column> columns;
  for (const std::string &name : statement.getColumnNames())
    columns.push_back({name, llvm::is_contained(JsonColumns, name)});
  return columns;
}

llvm::Error printRows(llvm::Expected<Statement> statement, Format format,
                      llvm::raw_ostream &os, bool areTrials) {
  if (!statement)
    return statement.takeError();
  // Most errors show in the first step, before anything is printed.
  llvm::Expected<bool> hasRow = statement->step();
  if (!hasRow)
    return hasRow.takeError();

  std::vector<Column> columns = getTrialColumns(*statement);
  for (Column &column : columns)
    column.holdsJson &= areTrials;
  auto writer = TableWriter::create(format, std::move(columns), os);
  auto write = [&] { writer->writeRow(statement->getRow()); };
  if (*hasRow) {
    write();
    if (llvm::Error error = statement->forEachRow(write))
      return error;
  }
  writer->finish();
  return llvm::Error::success();
}

Value toCell(double value, Format format) {
  if (!std::isfinite(value))
    return Null();
  return format == Format::Table ? roundTo(value, 4) : value;
}

std::string spellPercent(double change) {
  return llvm::formatv("{0}{1:f2}%", change > 0 ? "+" : "", change);
}

Value toPercentCell(std::optional<double> change, Format format) {
  if (change && format == Format::Table)
    return spellPercent(*change);
  return orNull(change);
}

Value toSettingsCell(const llvm::json::Object &settings, Format format) {
  return format == Format::Table ? spellSettings(settings) : toText(settings);
}

std::string spellReplay(TrialId id, llvm::StringRef options) {
  return llvm::formatv("hilt replay {0}{1}{2}", id, options.empty() ? "" : " ",
                       options);
}

} // namespace hilt::db
