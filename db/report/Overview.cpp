#include "db/report/Overview.h"

#include "db/text/Printing.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt::db::report {
namespace {

constexpr size_t MaxMessageBytes = 2000;
constexpr size_t MaxChangesShown = 8;

/// "2026-01-31 02:00 UTC".
std::string spellTime(llvm::StringRef time) {
  return llvm::formatv("{0} {1} UTC", time.take_front(10), time.substr(11, 5));
}

class OverviewWriter {
public:
  OverviewWriter(const Findings &findings, const PageOptions &options)
      : findings(findings), options(options), columns(findings.chapters) {}

  Html show() const {
    if (findings.chapters.empty())
      return showSummary();
    return markup("{0}{1}{2}{3}", showSummary(), showWinners(),
                  showComparison(), showFailures());
  }

private:
  Html showReplay(TrialId id) const {
    return showCommand(spellReplay(id, options.databaseOptions));
  }

  Html showChange(double change) const {
    if (!std::isfinite(change))
      return "–";
    return markup(R"(<span class="{0}">{1}</span>)",
                  change > options.threshold    ? "bad"
                  : change < -options.threshold ? "good"
                                                : "faint",
                  spellPercent(change));
  }

  Html showVerdict() const {
    auto say = [](const char *kind, const Html &text) {
      return markup(R"(<p class="verdict {0}">{1}</p>)", kind, text);
    };
    if (findings.chapters.empty())
      return say("", markup("No trials yet. {0} records some.",
                            showCommand("hilt tune")));
    std::vector<std::string> regressed;
    if (findings.comparison)
      regressed = findings.comparison->getRegressed(options.threshold);
    if (!regressed.empty())
      return say(
          "bad",
          markup(R"(<a href="#changes">Regressed</a> since sweep {0}: {1}.)",
                 findings.comparison->before.id, llvm::join(regressed, ", ")));
    const Html steady = !findings.comparison || !findings.comparison->hasPairs()
                            ? Html()
                            : markup(" No regression since sweep {0}.",
                                     findings.comparison->before.id);
    if (findings.numFailures > 0)
      return say("warn",
                 markup(R"(<a href="#failures">{0}</a> failed.{1})",
                        spellCount(findings.numFailures, "trial"), steady));
    for (const Chapter &chapter : findings.chapters)
      if (!chapter.winner)
        return say("warn",
                   markup("{0} has no winner.{1}", getTitle(chapter), steady));
    return say("good", markup("No trial failed.{0}", steady));
  }

  Html showSummary() const {
    std::map<Status, int64_t> counts;
    for (const Chapter &chapter : findings.chapters)
      for (auto [status, count] : chapter.counts)
        counts[status] += count;
    Html when;
    if (findings.sweep)
      when = markup("Started {0} {1} · ", spellTime(findings.sweep->startedAt),
                    findings.sweep->finished ? Html()
                                             : showBadge("warn", "unfinished"));
    return markup("{0}{1}\n", showNote(when += spellCounts(counts)),
                  showVerdict());
  }

  /// In its first objective, from the last night that had a winner.
  Html showProgress(const Chapter &chapter) const {
    const Objective objective = chapter.goal.objectives.front();
    for (const Night &night : llvm::reverse(chapter.nights))
      if (night.winner && night.sweep.id != findings.sweep->id)
        return showChange(getChange(night.winner->score[objective],
                                    chapter.winner->score[objective]));
    return "–";
  }

  Html showWinners() const {
    Html rows;
    for (auto [index, chapter] : llvm::enumerate(findings.chapters)) {
      const Html name = markup(R"(<th><a href="#chapter{0}">{1}</a></th>)",
                               index, getTitle(chapter));
      if (!chapter.winner) {
        rows +=
            markup("<tr>{0}<td class=\"bad\" colspan=\"{1}\">{2}</td></tr>\n",
                   name, columns.size() + 3, explainNoWinner(chapter));
        continue;
      }
      rows += markup(
          "<tr>{0}{1}<td class=\"n\">{2}</td><td>{3}</td><td>{4}</td></tr>\n",
          name, columns.showCells(chapter.winner->score), showProgress(chapter),
          chapter.isChip ? Html()
                         : showConfirmation(chapter.winner->confirmation),
          showSettings(chapter.winner->settings) +=
          chapter.frontSize > 1
              ? markup(
                    R"(<span class="faint">least {0} on a front of {1}</span>)",
                    toString(chapter.goal.objectives.front()),
                    spellCount(chapter.frontSize))
              : Html());
    }
    return markup("<section id=\"winners\"><h2>Winners</h2>{0}</section>\n",
                  columns.showTable(
                      "Workload", {"#Change", "Confirmed", "Settings"}, rows));
  }

  Html showChangedInputs() const {
    std::map<std::string, std::vector<llvm::StringRef>> affected;
    const auto &workloads = findings.comparison->workloads;
    for (const WorkloadComparison &each : workloads)
      for (const ChangedInput &change : each.changes)
        affected[toString(change)].push_back(each.workload);
    if (affected.empty())
      return markup("<p>No input has changed.</p>");

    Html first;
    Html rest;
    for (auto [index, change] : llvm::enumerate(affected))
      (index < MaxChangesShown ? first : rest) += markup(
          R"(<li><code>{0}</code> <span class="faint">for {1}</span></li>)",
          change.first,
          change.second.size() == workloads.size()
              ? "all"
              : llvm::join(change.second, ", "));
    if (!rest.isEmpty())
      rest =
          markup("<details><summary>{0} more</summary><ul>{1}</ul></details>",
                 affected.size() - MaxChangesShown, rest);
    return markup("<p>Changed inputs:</p><ul>{0}</ul>{1}", first, rest);
  }

  Html showCompared(const WorkloadComparison &each) const {
    const std::optional<Pair> &worst = each.worst;
    Html slowest;
    if (worst && worst->getChange() > options.threshold)
      slowest = markup("{0} → {1} cycles at {2} {3}",
                       spellCount(worst->before.cycles),
                       spellCount(worst->after.cycles),
                       showSettings(findings.worstSettings.at(each.workload)),
                       showReplay(worst->after.id));
    const Html verdict = showBadge(each.hasRegressed(options.threshold) ? "bad"
                                   : each.numPaired == 0 ? ""
                                                         : "good",
                                   each.getVerdict(options.threshold));
    return markup(
        R"(<tr><th>{0}</th><td>{1}</td><td class="n">{2}</td><td class="n">{3})"
        R"(</td><td class="n">{4}</td><td class="n">{5}</td><td>{6})"
        "</td></tr>\n",
        each.workload, verdict, spellCount(each.numPaired),
        spellCount(std::ssize(each.newFailures)),
        spellCount(std::ssize(each.fixed)),
        worst ? showChange(worst->getChange()) : "–", slowest);
  }

  Html showComparison() const {
    if (!findings.comparison)
      return {};
    Html rows;
    for (const WorkloadComparison &each : findings.comparison->workloads)
      rows += showCompared(each);
    const StoredSweep &before = findings.comparison->before;
    return markup(
        R"(<section id="changes"><h2>Since sweep {0} <span class="faint">{1})"
        "</span></h2>{2}{3}</section>\n",
        before.id, spellTime(before.startedAt),
        showTable({"Workload", "Verdict", "#Points in both", "#New failures",
                   "#Fixed", "#Worst point", ""},
                  rows),
        showChangedInputs());
  }

  Html showFailure(const FailedTrial &failure) const {
    const TrialRecord &trial = failure.trial.record;
    const llvm::StringRef message =
        llvm::StringRef(trial.message).take_front(MaxMessageBytes);
    const auto [first, rest] = message.split('\n');
    const char *cut = message.size() < trial.message.size() ? "…" : "";
    return markup(
        "<div class=\"failure\"><p><b>{0}</b> {1} {2} "
        "{3}</p><p>{4}</p>{5}</div>\n",
        trial.workload, showBadge("bad", toString(trial.status)),
        failure.isNew ? showBadge("warn", "new") : Html(),
        showReplay(failure.trial.id), showSettings(trial.settings),
        rest.empty()
            ? markup("<p>{0}{1}</p>", first, cut)
            : markup(
                  "<details><summary>{0}</summary><pre>{1}{2}</pre></details>",
                  first, rest, cut));
  }

  Html showFailures() const {
    if (findings.failures.empty())
      return {};
    Html list;
    for (const FailedTrial &failure : findings.failures)
      list += showFailure(failure);
    const int64_t numLeft =
        findings.numFailures - std::ssize(findings.failures);
    Html more;
    if (numLeft > 0 && findings.sweep)
      more =
          showNote(markup("And {0} more: {1}", spellCount(numLeft),
                          showCommand(llvm::formatv(
                              "hilt db failures --sweep {0} {1}",
                              findings.sweep->id, options.databaseOptions))));
    else if (numLeft > 0)
      more = showNote(markup("And {0} more.", spellCount(numLeft)));
    return markup(
        R"(<section id="failures"><h2>Failures</h2><div class="failures">)"
        "{0}</div>{1}</section>\n",
        list, more);
  }

  const Findings &findings;
  const PageOptions &options;
  ScoreColumns columns;
};

} // namespace

Html showOverview(const Findings &findings, const PageOptions &options) {
  return OverviewWriter(findings, options).show();
}

} // namespace hilt::db::report
