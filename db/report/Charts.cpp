#include "db/report/Charts.h"

#include "db/Spelling.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt::db::report {
namespace {

/// Coordinates are percentages of the plot's area; labels lie outside of it.
class Plot {
public:
  Plot(Extent xExtent, Extent yExtent) : xScale(xExtent), yScale(yExtent) {
    for (double tick : yScale.getTicks(7))
      body +=
          markup(R"(<line class="grid" x1="0" x2="100%" y1="{0}%" y2="{0}%"/>)"
                 R"(<text x="-6" y="{0}%" dy="4" text-anchor="end">{1}</text>)",
                 getY(tick), spellTick(tick));
  }

  double getX(double value) const { return xScale.place(value); }
  double getY(double value) const { return 100 - yScale.place(value); }

  void addXTick(double value, const Html &label) {
    body += markup(
        R"(<line class="grid" x1="{0}%" x2="{0}%" y1="0" y2="100%"/>)"
        R"(<text x="{0}%" y="100%" dy="16" text-anchor="middle">{1}</text>)",
        getX(value), label);
  }

  void addLine(const char *kind, double x1, double y1, double x2, double y2) {
    body +=
        markup(R"(<line class="{0}" x1="{1}%" y1="{2}%" x2="{3}%" y2="{4}%"/>)",
               kind, getX(x1), getY(y1), getX(x2), getY(y2));
  }

  void addDot(const char *kind, double x, double y, double radius,
              const std::string &details) {
    body += markup(R"(<circle class="{0}" cx="{1}%" cy="{2}%" r="{3}">)"
                   "<title>{4}</title></circle>\n",
                   kind, getX(x), getY(y), radius, details);
  }

  /// Shades what lies beyond.
  void addXLimit(double limit, const std::string &label) {
    body += markup(
        R"(<rect class="beyond" x="{0}%" width="{1}%" height="100%"/>)"
        R"(<line class="limit" x1="{0}%" x2="{0}%" y1="0" y2="100%"/>)"
        R"(<text class="limit" x="{0}%" y="-5" text-anchor="{2}">{3}</text>)",
        getX(limit), 100 - getX(limit), getX(limit) > 50 ? "end" : "start",
        label);
  }

  void addYLimit(double limit, const std::string &label) {
    body += markup(
        R"(<rect class="beyond" width="100%" height="{0}%"/>)"
        R"(<line class="limit" x1="0" x2="100%" y1="{0}%" y2="{0}%"/>)"
        R"(<text class="limit" x="100%" y="{0}%" dy="-5" text-anchor="end">{1}</text>)",
        getY(limit), label);
  }

  Html finish(llvm::StringRef xLabel, llvm::StringRef yLabel) const {
    auto note = [](const Scale &scale) {
      return scale.isLogarithmic() ? ", log scale" : "";
    };
    return markup(
        R"(<div class="axis">↑ {0}{1}</div><div class="plot">)"
        R"(<svg role="img" aria-label="{0} over {2}">)"
        R"(<rect class="frame" width="100%" height="100%"/>{4}</svg></div>)"
        R"(<div class="axis x">{2}{3} →</div>)",
        yLabel, note(yScale), xLabel, note(xScale), body);
  }

  const Scale xScale;
  const Scale yScale;

private:
  Html body;
};

/// What hovering shows.
std::string describeMark(const Mark &mark, bool isChip) {
  std::vector<std::string> lines{
      isChip ? "chip" : "trial " + std::to_string(mark.trial)};
  for (Objective objective : AllObjectives)
    if (std::isfinite(mark.score[objective]) && mark.score[objective] != 0)
      lines.push_back(spellQuantity(objective, mark.score[objective]));
  for (const auto *member : llvm::json::sortedElements(mark.settings))
    lines.push_back(member->first.str() + "=" + spell(member->second));
  return llvm::join(lines, "\n");
}

/// The limit, unless it is so far off that it would squeeze the designs.
std::optional<double> takeInLimit(const Goal &goal,
                                  std::optional<Objective> objective,
                                  Extent &extent) {
  const auto limit =
      objective ? goal.limits.find(*objective) : goal.limits.end();
  if (limit == goal.limits.end() || limit->second > 2 * extent.most)
    return std::nullopt;
  extent.add(limit->second);
  return limit->second;
}

Html drawLegend(llvm::ArrayRef<std::pair<const char *, const char *>> entries,
                const std::string &note) {
  Html items;
  for (auto [kind, meaning] : entries)
    items += markup(R"(<span><svg><circle class="{0}" cx="7" cy="7" r="4.5"/>)"
                    "</svg>{1}</span>",
                    kind, meaning);
  return markup(R"(<div class="legend">{0}<span>{1}</span></div>)", items,
                note);
}

Html drawLevel(const Level &level, const Scale &scale, Objective objective,
               bool hasWinner) {
  Html box;
  if (level.numPassed > 0) {
    const auto [least, lower, median, upper, most] = level.quantiles;
    box =
        markup("<title>median {0}\nfrom {1} to {2}</title>"
               R"(<line class="whisker" x1="{3}%" x2="{4}%" y1="9" y2="9"/>)"
               R"(<rect class="box" x="{5}%" width="{6}%" y="3" height="12"/>)"
               R"(<line class="median" x1="{7}%" x2="{7}%" y1="2" y2="16"/>)",
               spellQuantity(objective, median), spellScore(objective, least),
               spellScore(objective, most), scale.place(least),
               scale.place(most), scale.place(lower),
               scale.place(upper) - scale.place(lower), scale.place(median));
  }
  return markup(
      R"(<tr class="{0}"><th>{1}</th><td class="strip"><svg>{2}</svg></td>)"
      R"(<td class="n">{3}</td><td class="n faint">{4}{5}</td></tr>)",
      hasWinner ? "chosen" : "", level.label, box,
      spellScore(objective, level.best), spellCount(level.numPassed),
      level.numFailed > 0 ? markup(R"( <span class="bad">+{0}✗</span>)",
                                   spellCount(level.numFailed))
                          : Html());
}

Html drawHeatMap(llvm::StringRef unit, const llvm::json::Array &percentages,
                 int64_t columns) {
  Html cells;
  double sum = 0;
  Extent range;
  for (auto [tile, value] : llvm::enumerate(percentages)) {
    const int64_t percent =
        std::clamp<int64_t>(value.getAsInteger().value_or(0), 0, 100);
    sum += percent;
    range.add(percent);
    cells += markup(
        R"(<i{0} style="--p:{1}%" title="({2}, {3}): {1}%">{4}</i>)",
        percent > 60 ? markup(R"( class="hot")") : Html(), percent,
        tile % columns, tile / columns, columns <= 8 ? Html(percent) : Html());
  }
  return markup(
      R"(<figure><div class="mesh{0}" style="--columns:{1}">{2}</div>)"
      "<figcaption>{3}<br/>{5}–{6}%, mean {4}%</figcaption></figure>",
      columns <= 8 ? "" : " dense", columns, cells, unit,
      std::lround(sum / percentages.size()), std::lround(range.least),
      std::lround(range.most));
}

} // namespace

Html drawScatter(const Scatter &scatter, const Chapter &chapter) {
  Extent xExtent = scatter.xExtent;
  Extent yExtent = scatter.yExtent;
  const auto xLimit = takeInLimit(chapter.goal, scatter.x, xExtent);
  const auto yLimit = takeInLimit(chapter.goal, scatter.y, yExtent);
  Plot plot(xExtent, yExtent);
  for (double tick : plot.xScale.getTicks(6))
    if (scatter.x || tick == std::floor(tick))
      plot.addXTick(tick, spellTick(tick));
  if (xLimit)
    plot.addXLimit(*xLimit, "limit " + spellQuantity(*scatter.x, *xLimit));
  if (yLimit)
    plot.addYLimit(*yLimit, "limit " + spellQuantity(scatter.y, *yLimit));

  auto getX = [&](const Mark &mark) {
    return scatter.getX(mark.trial, mark.score);
  };
  auto addDot = [&](const char *kind, const Mark &mark, double radius) {
    plot.addDot(kind, getX(mark), mark.score[scatter.y], radius,
                describeMark(mark, chapter.isChip));
  };
  bool hasExcluded = false;
  // The better of two that overlap is drawn last, and so takes the pointer.
  for (const Mark &mark : llvm::reverse(scatter.others)) {
    const bool isAdmitted = chapter.goal.admits(mark.score);
    hasExcluded |= !isAdmitted;
    addDot(isAdmitted ? "other" : "excluded", mark, 3);
  }
  for (size_t index = 1; index < scatter.front.size(); ++index) {
    const Mark &left = scatter.front[index - 1];
    const Mark &right = scatter.front[index];
    const double y = left.score[scatter.y];
    plot.addLine("step", getX(left), y, getX(right), y);
    plot.addLine("step", getX(right), y, getX(right), right.score[scatter.y]);
  }
  for (const Mark &mark : scatter.front)
    addDot("front", mark, 4);
  if (chapter.winner && std::isfinite(getX(*chapter.winner)))
    addDot("winner", *chapter.winner, 6);

  llvm::SmallVector<std::pair<const char *, const char *>> legend{
      {"winner", "winner"},
      {"front", scatter.x ? "front" : "best so far"},
      {"other", "beaten"}};
  if (hasExcluded)
    legend.emplace_back("excluded", "beyond a limit");
  const int64_t numShown = scatter.front.size() + scatter.others.size();
  Html chart = plot.finish(scatter.x ? getLabel(*scatter.x) : "trial",
                           getLabel(scatter.y));
  return chart += drawLegend(legend, numShown == scatter.numDesigns
                                         ? ""
                                         : spellCount(numShown) + " of " +
                                               spellCount(scatter.numDesigns) +
                                               " shown");
}

Html drawTrend(const Chapter &chapter) {
  const Objective objective = chapter.goal.objectives.front();
  auto getValue = [&](const Night &night) {
    return (night.winner ? night.winner->score : Score())[objective];
  };
  Extent extent;
  for (const Night &night : chapter.nights)
    extent.add(getValue(night));
  const size_t count = chapter.nights.size();
  Plot plot({.least = 0, .most = count - 1.0, .isOrdinal = true}, extent);

  const size_t stride = llvm::divideCeil(count, 5);
  for (size_t index = (count - 1) % stride; index < count; index += stride)
    plot.addXTick(index, llvm::StringRef(chapter.nights[index].sweep.startedAt)
                             .substr(/*Start=*/5, /*N=*/5));
  for (size_t index = 1; index < count; ++index) {
    const double before = getValue(chapter.nights[index - 1]);
    const double after = getValue(chapter.nights[index]);
    if (std::isfinite(before) && std::isfinite(after))
      plot.addLine("step", index - 1, before, index, after);
  }

  llvm::SmallVector<std::pair<const char *, const char *>> legend{
      {"front", "same inputs"}, {"winner", "inputs changed"}};
  for (auto [index, night] : llvm::enumerate(chapter.nights)) {
    std::string details =
        llvm::formatv("sweep {0}, {1}{2}\n", night.sweep.id,
                      llvm::StringRef(night.sweep.startedAt).take_front(10),
                      night.sweep.finished ? "" : ", unfinished");
    details += night.winner ? describeMark(*night.winner, chapter.isChip)
                            : "no winner";
    for (const ChangedInput &change : night.changes)
      details += "\nchanged: " + toString(change);
    const bool isKnown = std::isfinite(getValue(night));
    plot.addDot(!isKnown                ? "missing"
                : night.changes.empty() ? "front"
                                        : "winner",
                index, getValue(night), count > 30 ? 3 : 4.5, details);
    if (!isKnown && legend.size() == 2)
      legend.emplace_back("missing", "no winner");
  }
  Html chart = plot.finish("night", getLabel(objective));
  return chart += drawLegend(legend, "");
}

Html drawEffects(const Chapter &chapter) {
  const Objective objective = chapter.goal.objectives.front();
  Extent extent;
  for (const Effect &effect : chapter.effects)
    for (const Level &level : effect.levels)
      if (level.numPassed > 0)
        for (double quantile : level.quantiles)
          extent.add(quantile);
  const Scale scale(extent);
  Html ticks;
  if (!extent.isEmpty())
    for (double tick : scale.getTicks(4))
      ticks +=
          markup(R"(<line class="whisker" x1="{0}%" x2="{0}%" y2="4"/>)"
                 R"(<text x="{0}%" y="15" text-anchor="middle">{1}</text>)",
                 scale.place(tick), spellTick(tick));

  Html tables;
  for (const Effect &effect : chapter.effects) {
    const llvm::json::Value *chosen =
        chapter.winner ? chapter.winner->settings.get(effect.parameter)
                       : nullptr;
    Html rows;
    for (const Level &level : effect.levels)
      rows += drawLevel(level, scale, objective,
                        chosen && spell(*chosen) == level.label);
    tables += markup(
        R"(<table class="effect"><thead><tr><th colspan="2"><code>{0}</code> )"
        R"(<span class="faint">{1}</span></th><th class="n">best</th>)"
        R"(<th class="n">passes</th></tr></thead><tbody>{2}<tr><th></th>)"
        R"(<td class="strip"><svg>{3}</svg></td><td></td><td></td></tr>)"
        "</tbody></table>\n",
        effect.parameter,
        std::isfinite(effect.ratio) ? "×" + spell(roundTo(effect.ratio, 3))
                                    : "",
        rows, ticks);
  }
  return markup(R"(<div class="effects">{0}</div>)", tables);
}

Html drawMesh(const llvm::json::Object &activity) {
  const int64_t columns = activity.getInteger("columns").value_or(0);
  Html maps;
  for (auto [key, unit] : {std::pair("vector", "vector units"),
                           {"crossbar", "crossbars"},
                           {"core", "control cores"}})
    if (const llvm::json::Array *percentages = activity.getArray(key);
        percentages && !percentages->empty() && columns > 0)
      maps += drawHeatMap(unit, *percentages, columns);
  return maps.isEmpty() ? maps
                        : markup(R"(<div class="meshes">{0}</div>)", maps);
}

Html drawCosts(const llvm::json::Object &costs, Objective objective) {
  const llvm::json::Object *parts = costs.getObject(toString(objective));
  if (!parts)
    return {};
  std::vector<std::pair<double, std::string>> shares;
  for (const auto &[name, part] : *parts)
    if (const llvm::json::Object *fields = part.getAsObject())
      if (auto amount =
              fields->getNumber(objective == Objective::Area ? "mm2" : "uj");
          amount > 0)
        shares.emplace_back(*amount, name.str());
  llvm::sort(shares, std::greater());

  Html rows;
  for (const auto &[amount, name] : shares)
    rows += markup(
        R"(<tr><th>{0}</th><td class="strip"><svg><rect class="box" )"
        R"(width="{1}%" y="4" height="10"/></svg></td>)"
        R"(<td class="n">{2}</td></tr>)",
        name, 100 * amount / shares.front().first, spell(roundTo(amount, 3)));
  return markup(R"(<table class="effect costs"><thead><tr><th colspan="3">{0})"
                "</th></tr></thead><tbody>{1}</tbody></table>",
                getLabel(objective), rows);
}

} // namespace hilt::db::report
