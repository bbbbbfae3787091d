#include "db/report/Page.h"

#include "db/Spelling.h"
#include "db/report/Charts.h"
#include "db/report/Overview.h"
#include "db/report/Style.h"
#include "db/text/Printing.h"

namespace hilt::db::report {
namespace {

constexpr const char *Skeleton = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<title>hilt: {0}</title>
<style>{1}</style></head>
<body><main><h1>{0}</h1>
{2}<footer>Cycles are simulated on the RTL. Area and energy are estimates from the target's cost model.
Hover over a point, a box or a tile for its details.</footer>
</main></body></html>
)";

Html showCard(const Html &title, const Html &body, const char *kind = "") {
  return markup("<div class=\"card {0}\"><h3>{1}</h3>{2}</div>\n", kind, title,
                body);
}

Html showWinner(const Mark &winner, const TrialRecord &trial,
                const PageOptions &options) {
  std::string figures =
      spellQuantity(Objective::Cycles, winner.score[Objective::Cycles]) +
      " on " + trial.target;
  if (trial.boundCycles > 0)
    figures +=
        llvm::formatv(", {0:f1} times the lower bound",
                      winner.score[Objective::Cycles] / *trial.boundCycles);
  if (!trial.bottleneck.empty())
    figures += ". Bottleneck: " + trial.bottleneck;
  Html body = markup(
      "<p>{0}.</p><p>{1}</p><p>{2}</p>", figures, showSettings(winner.settings),
      showCommand(spellReplay(winner.trial, options.databaseOptions)));
  if (Html maps = drawMesh(trial.activity); !maps.isEmpty())
    body += markup("<h4>Mesh utilisation</h4>{0}{1}", maps,
                   showNote("Percent of the cycles in which each tile's unit "
                            "worked. Tile (0, 0) is at the top left."));
  Html cards = showCard(markup("Winner: trial {0}", winner.trial), body);

  Html costs;
  for (Objective objective : {Objective::Area, Objective::Energy})
    costs += drawCosts(trial.costs, objective);
  if (!costs.isEmpty())
    cards += showCard("What the winner costs", costs);
  return cards;
}

Html showFront(const Chapter &chapter, const ScoreColumns &columns) {
  Html rows;
  for (const Mark &mark : chapter.front)
    rows +=
        markup("<tr><td class=\"n\">{0}</td>{1}<td>{2}</td><td>{3}</td></tr>\n",
               mark.trial, columns.showCells(mark.score),
               chapter.isChip ? Html() : showConfirmation(mark.confirmation),
               showSettings(mark.settings));
  return showCard(
      chapter.frontSize == std::ssize(chapter.front)
          ? "The Pareto front"
          : markup("The Pareto front: {0} of its {1} designs",
                   chapter.front.size(), spellCount(chapter.frontSize)),
      columns.showTable("#Trial",
                        {chapter.isChip ? "" : "Confirmed", "Settings"}, rows),
      "full");
}

Html showChapter(const Chapter &chapter, size_t index,
                 const ScoreColumns &columns, const PageOptions &options) {
  const llvm::StringRef objective = toString(chapter.goal.objectives.front());
  Html cards;
  for (const Scatter &scatter : chapter.scatters)
    cards += showCard(scatter.x ? markup("Pareto plot: {0} and {1}", objective,
                                         toString(*scatter.x))
                                : "In the order tried",
                      drawScatter(scatter, chapter));
  if (chapter.nights.size() > 1)
    cards += showCard(markup("The winner's {0} over {1} nights", objective,
                             chapter.nights.size()),
                      drawTrend(chapter));
  if (chapter.details)
    cards += showWinner(*chapter.winner, *chapter.details, options);
  if (!chapter.front.empty())
    cards += showFront(chapter, columns);
  if (!chapter.effects.empty())
    cards += showCard(
        markup("Effect of each parameter on {0}",
               getLabel(chapter.goal.objectives.front())),
        drawEffects(chapter) +=
        showNote("Range, quartiles and median of the passes with each value; "
                 "× is the greatest median over the least. Best is within the "
                 "limits, ✗ counts failures, and the winner's values are "
                 "marked. Constraints and guided search skew what is tried."),
        "full");

  return markup(
      R"(<section id="chapter{0}"><h2>{1}</h2><p class="faint">Minimise {2} · {3})"
      "</p>{4}<div class=\"cards\">\n{5}</div></section>\n",
      index, getTitle(chapter), spellGoal(chapter.goal),
      chapter.isChip
          ? "cycles and energy are weighted geometric means over "
            "the workloads"
          : spellCounts(chapter.counts) +
                (chapter.isOnChip
                     ? " · the winner is its best trial on the winning chip"
                     : ""),
      chapter.winner
          ? Html()
          : markup(R"(<p class="bad">{0}</p>)", explainNoWinner(chapter)),
      cards);
}

} // namespace

void printPage(const Findings &findings, const PageOptions &options,
               llvm::raw_ostream &os) {
  Html title = findings.sweep ? markup("{0}, sweep {1}", findings.sweep->name,
                                       findings.sweep->id)
               : findings.chapters.empty() ? "No sweep"
                                           : "Single runs";
  if (findings.workload)
    title += markup(": only {0}", *findings.workload);

  Html body = showOverview(findings, options);
  const ScoreColumns columns(findings.chapters);
  for (auto [index, chapter] : llvm::enumerate(findings.chapters))
    body += showChapter(chapter, index, columns, options);
  os << markup(Skeleton, title, Html::trust(Style.str()), body).getSource();
}

} // namespace hilt::db::report
