#include "db/report/Effects.h"

#include "db/Spelling.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <cmath>

namespace hilt::db::report {
namespace {

constexpr size_t MaxLevels = 12;
/// The level of a trial that does not set the parameter.
constexpr llvm::StringLiteral Unset = "default";

constexpr llvm::StringLiteral SelectSettings = R"sql(
  SELECT id, target, settings, status FROM trial INDEXED BY trial_by_point
  WHERE sweep IS ?1 AND workload = ?2)sql";

/// The trials with one value of one parameter.
struct Tally {
  void add(const Tally &other) {
    llvm::append_range(values, other.values);
    numFailed += other.numFailed;
    best = std::min(best, other.best);
  }

  std::vector<double> values;
  int64_t numFailed = 0;
  double best = std::numeric_limits<double>::infinity();
};

Level summarize(std::string label, Tally tally) {
  Level level{.label = std::move(label),
              .numPassed = std::ssize(tally.values),
              .numFailed = tally.numFailed,
              .best = tally.best};
  if (tally.values.empty())
    return level;
  llvm::sort(tally.values);
  for (auto [index, quantile] : llvm::enumerate(level.quantiles)) {
    const size_t quarters = index * (tally.values.size() - 1);
    quantile = std::lerp(tally.values[quarters / 4],
                         tally.values[(quarters + 3) / 4], quarters % 4 / 4.0);
  }
  return level;
}

Effect summarize(llvm::StringRef parameter,
                 const llvm::StringMap<Tally> &tallies) {
  std::vector<llvm::StringRef> labels(tallies.keys().begin(),
                                      tallies.keys().end());
  llvm::sort(labels, [](llvm::StringRef a, llvm::StringRef b) {
    return a.compare_numeric(b) < 0;
  });

  Effect effect{.parameter = parameter.str()};
  std::vector<double> medians;
  const size_t width = llvm::divideCeil(labels.size(), MaxLevels);
  for (size_t start = 0; start < labels.size(); start += width) {
    const auto range =
        llvm::ArrayRef(labels).drop_front(start).take_front(width);
    Tally sum;
    for (llvm::StringRef label : range)
      sum.add(tallies.at(label));
    const Level &level = effect.levels.emplace_back(
        summarize(range.front().str() +
                      (range.size() > 1 ? "–" + range.back().str() : ""),
                  std::move(sum)));
    if (level.numPassed > 0)
      medians.push_back(level.getMedian());
  }
  if (!medians.empty())
    if (auto [least, most] = std::ranges::minmax(medians); most > least)
      effect.ratio = most / least;
  return effect;
}

} // namespace

llvm::Expected<std::vector<Effect>>
findEffects(Database &database, std::optional<SweepId> sweep,
            const std::string &workload, const Goal &goal,
            llvm::ArrayRef<Design> designs, bool isChip) {
  const Objective objective = goal.objectives.front();
  llvm::DenseMap<TrialId, const Score *> scores;
  scores.reserve(designs.size());
  for (const Design &design : designs)
    if (std::isfinite(design.score[objective]))
      scores[design.trials.front()] = &design.score;

  // By parameter and value.
  llvm::StringMap<llvm::StringMap<Tally>> tallies;
  llvm::StringMap<Tally> ofTarget;
  // All trials so far, for a parameter that only a later one sets.
  Tally all;
  auto visit = [&](const Statement &row) {
    const Score *score = scores.lookup(row.getInteger(0).value_or(0));
    const llvm::StringRef status = row.getText(3);
    if (!score && (isChip || status == "pass" || status == "infeasible"))
      return;
    Tally trial{.numFailed = !score};
    if (score)
      trial.values = {(*score)[objective]};
    if (score && goal.admits(*score))
      trial.best = (*score)[objective];

    auto parsed = llvm::expectedToOptional(llvm::json::parse(row.getText(2)));
    llvm::json::Object *settings = parsed ? parsed->getAsObject() : nullptr;
    if (!settings)
      return;
    ofTarget[row.getText(1)].add(trial);
    for (const auto &[key, value] : *settings)
      if (auto [entry, isNew] = tallies.try_emplace(key);
          isNew && (all.numFailed > 0 || !all.values.empty()))
        entry->second[Unset] = all;
    for (auto &[key, ofParameter] : tallies) {
      const llvm::json::Value *value = settings->get(key);
      ofParameter[value ? spell(*value) : Unset.str()].add(trial);
    }
    all.add(trial);
  };
  if (llvm::Error error = database.getConnection().forEachRow(
          SelectSettings, {orNull(sweep), workload}, visit))
    return error;

  tallies["target"] = std::move(ofTarget);
  std::vector<Effect> effects;
  for (const auto &[key, ofParameter] : tallies)
    if (ofParameter.size() > 1 && (!isChip || key.starts_with("hw.")))
      effects.push_back(summarize(key, ofParameter));
  llvm::sort(effects, [](const Effect &a, const Effect &b) {
    return std::tie(b.ratio, a.parameter) < std::tie(a.ratio, b.parameter);
  });
  return effects;
}

} // namespace hilt::db::report
