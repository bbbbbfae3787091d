#include "db/report/Widgets.h"

#include "db/Spelling.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt::db::report {

Html showBadge(const char *kind, const Html &text) {
  return markup(R"(<span class="badge {0}">{1}</span>)", kind, text);
}

Html showSettings(const llvm::json::Object &settings) {
  Html words;
  for (const auto *member : llvm::json::sortedElements(settings))
    words += markup("<span>{0}=<b>{1}</b></span> ", member->first.str(),
                    spell(member->second));
  return markup(R"(<code class="settings">{0}</code>)",
                settings.empty() ? "the defaults" : words);
}

Html showConfirmation(const llvm::json::Object &confirmation) {
  if (confirmation.getBoolean("confirmed") != true)
    return markup(R"(<span class="faint">not checked</span>)");
  return showBadge("good", confirmation.getString("model") == "tiles"
                               ? "on exact tiles"
                               : "on the flat mesh");
}

Html showNote(const Html &text) {
  return markup(R"(<p class="faint">{0}</p>)", text);
}

Html showCommand(const std::string &command) {
  return markup(R"(<code class="command">{0}</code>)", command);
}

Html showTable(llvm::ArrayRef<const char *> headings, const Html &rows) {
  Html cells;
  // In a narrow window the style sheet puts each heading into its cells.
  Html labels;
  for (size_t column = 0; column < headings.size(); ++column) {
    llvm::StringRef heading = headings[column];
    const bool isNumber = heading.consume_front("#");
    cells +=
        markup(R"(<th class="{0}">{1}</th>)", isNumber ? "n" : "", heading);
    labels += markup("--h{0}:'{1}';", column + 1, heading);
  }
  return markup(R"(<div class="scroll"><table class="list" style="{0}"><thead>)"
                "<tr>{1}</tr></thead><tbody>\n{2}</tbody></table></div>",
                labels, cells, rows);
}

/// Every pass has an error, which is mostly that of rounding.
static bool isWorthShowing(const Chapter &chapter, Objective objective) {
  if (!chapter.winner || !std::isfinite(chapter.winner->score[objective]))
    return objective == Objective::Cycles;
  auto has = [&](llvm::StringRef flag) {
    return chapter.details && chapter.details->metrics.getBoolean(flag) == true;
  };
  return objective != Objective::Error || has("quantized") ||
         has("adc_clipped") || chapter.goal.involves(objective);
}

ScoreColumns::ScoreColumns(llvm::ArrayRef<Chapter> chapters) {
  for (const Chapter &chapter : chapters)
    for (Objective objective : AllObjectives)
      if (isWorthShowing(chapter, objective))
        objectives.insert(objective);
}

Html ScoreColumns::showCells(const Score &score) const {
  Html cells;
  for (Objective objective : objectives)
    cells += markup(R"(<td class="n">{0}</td>)",
                    spellScore(objective, score[objective]));
  return cells;
}

Html ScoreColumns::showTable(const char *first,
                             llvm::ArrayRef<const char *> others,
                             const Html &rows) const {
  static constexpr std::array Headings{"#Cycles", "#Est. mm²", "#Est. µJ",
                                       "#RMS error"};
  std::vector headings{first};
  for (Objective objective : objectives)
    headings.push_back(Headings[llvm::to_underlying(objective)]);
  llvm::append_range(headings, others);
  return report::showTable(headings, rows);
}

std::string getTitle(const Chapter &chapter) {
  return chapter.isChip ? "Shared chip" : chapter.workload;
}

const char *explainNoWinner(const Chapter &chapter) {
  if (chapter.isChip)
    return "No chip passes every workload and meets the goal.";
  return chapter.counts.contains(Status::Pass) ? "No pass meets the goal."
                                               : "No trial passed.";
}

std::string spellCounts(const std::map<Status, int64_t> &counts) {
  std::vector<std::string> parts;
  for (auto [status, count] : counts)
    parts.push_back(spellCount(count) + " " + toString(status).str());
  return spellCount(llvm::sum_of(llvm::make_second_range(counts)), "trial") +
         (parts.empty() ? "" : ": ") + llvm::join(parts, ", ");
}

} // namespace hilt::db::report
