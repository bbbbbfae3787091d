// What the reports have in common.
#pragma once

#include "db/Trial.h"
#include "db/text/TableWriter.h"

namespace hilt::db {

/// The columns of a statement that selects from the view `trials`.
std::vector<Column> getTrialColumns(const Statement &statement);

/// Prints all rows. With `areTrials`, the JSON columns of `trials` are nested.
llvm::Error printRows(llvm::Expected<Statement> statement, Format format,
                      llvm::raw_ostream &os, bool areTrials = false);

/// Four digits in a table, all elsewhere; NULL if it is not known.
Value toCell(double value, Format format);
/// A change in percent: such as "+12.50%" in a table, and a number elsewhere.
Value toPercentCell(std::optional<double> change, Format format);
std::string spellPercent(double change);
/// Words in a table, and JSON elsewhere.
Value toSettingsCell(const llvm::json::Object &settings, Format format);

/// The command that runs a trial again. `options` are quoted for a shell.
std::string spellReplay(TrialId id, llvm::StringRef options);

} // namespace hilt::db
