// The pieces of markup that the sections of a page share.
#pragma once

#include "db/report/Findings.h"
#include "db/report/Html.h"

namespace hilt::db::report {

/// `kind` is "good", "warn", "bad" or empty.
Html showBadge(const char *kind, const Html &text);
Html showNote(const Html &text);
/// One click selects it.
Html showCommand(const std::string &command);
Html showSettings(const llvm::json::Object &settings);
Html showConfirmation(const llvm::json::Object &confirmation);

/// A heading that begins with '#' is that of a column of numbers.
Html showTable(llvm::ArrayRef<const char *> headings, const Html &rows);

/// The columns of a table for those objectives that tell some winner apart.
class ScoreColumns {
public:
  explicit ScoreColumns(llvm::ArrayRef<Chapter> chapters);

  size_t size() const { return objectives.size(); }
  Html showCells(const Score &score) const;
  /// They follow the column `first`.
  Html showTable(const char *first, llvm::ArrayRef<const char *> others,
                 const Html &rows) const;

private:
  std::set<Objective> objectives;
};

std::string getTitle(const Chapter &chapter);
const char *explainNoWinner(const Chapter &chapter);
/// "12 trials: 10 pass, 2 deadlock".
std::string spellCounts(const std::map<Status, int64_t> &counts);

} // namespace hilt::db::report
