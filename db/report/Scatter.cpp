#include "db/report/Scatter.h"

#include "db/queries/Ranking.h"

#include "llvm/ADT/DenseSet.h"

#include <cmath>

namespace hilt::db::report {
namespace {

constexpr size_t MaxOnFront = 100;
constexpr size_t MaxOthers = 600;

std::vector<Objective> listAbscissas(const Goal &goal) {
  std::vector<Objective> axes(goal.objectives.begin() + 1,
                              goal.objectives.end());
  for (Objective limited : llvm::make_first_range(goal.limits))
    if (!llvm::is_contained(goal.objectives, limited))
      axes.push_back(limited);
  if (axes.empty())
    axes.push_back(goal.objectives.front() == Objective::Area
                       ? Objective::Cycles
                       : Objective::Area);
  return axes;
}

/// Each of these gives indices of designs.
std::vector<size_t> findFront(const Scatter &scatter, const Goal &goal,
                              llvm::ArrayRef<Design> designs,
                              llvm::ArrayRef<size_t> plotted) {
  // The plane's coordinates stand in for two objectives.
  const Goal plane{.objectives = {Objective::Cycles, Objective::Area}};
  std::vector<Candidate> candidates;
  for (size_t index : plotted) {
    const auto &[trials, score] = designs[index];
    if (!goal.admits(score))
      continue;
    Candidate &point = candidates.emplace_back();
    point.id = static_cast<int64_t>(index);
    point.score[Objective::Cycles] = scatter.getX(trials.front(), score);
    point.score[Objective::Area] = score[scatter.y];
  }
  keepFront(candidates, plane);
  thinEvenly(candidates, MaxOnFront);
  std::vector<size_t> front;
  for (const Candidate &point : candidates)
    front.push_back(point.id);
  return front;
}

/// Keeps one design in each cell of the finest grid that leaves few enough.
std::vector<size_t> thinByGrid(const Scatter &scatter,
                               llvm::ArrayRef<Design> designs,
                               std::vector<size_t> plotted) {
  const Scale xScale(scatter.xExtent);
  const Scale yScale(scatter.yExtent);
  for (double cell = 0.5; plotted.size() > MaxOthers; cell *= 1.25) {
    llvm::DenseSet<std::pair<int, int>> taken;
    std::erase_if(plotted, [&](size_t index) {
      const auto &[trials, score] = designs[index];
      const int column =
          xScale.place(scatter.getX(trials.front(), score)) / cell;
      const int row = yScale.place(score[scatter.y]) / cell;
      return !taken.insert({column, row}).second;
    });
  }
  return plotted;
}

llvm::Error fill(Scatter &scatter, Database &database, const Goal &goal,
                 llvm::ArrayRef<Design> designs, bool isChip) {
  std::vector<size_t> plotted;
  for (auto [index, design] : llvm::enumerate(designs)) {
    const double x = scatter.getX(design.trials.front(), design.score);
    if (!std::isfinite(x) || !std::isfinite(design.score[scatter.y]))
      continue;
    plotted.push_back(index);
    scatter.xExtent.add(x);
    scatter.yExtent.add(design.score[scatter.y]);
  }
  scatter.numDesigns = std::ssize(plotted);

  const std::vector<size_t> front = findFront(scatter, goal, designs, plotted);
  const llvm::DenseSet<size_t> onFront(llvm::from_range, front);
  std::erase_if(plotted, [&](size_t index) { return onFront.contains(index); });
  auto read = [&](llvm::ArrayRef<size_t> indices, std::vector<Mark> &marks) {
    for (size_t index : indices)
      if (llvm::Error error = readMark(database, designs[index], isChip)
                                  .moveInto(marks.emplace_back()))
        return error;
    return llvm::Error(llvm::Error::success());
  };
  if (llvm::Error error = read(front, scatter.front))
    return error;
  return read(thinByGrid(scatter, designs, std::move(plotted)), scatter.others);
}

} // namespace

llvm::Expected<Mark> readMark(Database &database, const Design &design,
                              bool isChip) {
  Mark mark{.trial = design.trials.front(), .score = design.score};
  for (const TrialId id : design.trials) {
    llvm::Expected<StoredTrial> stored = database.getTrial(id);
    if (!stored)
      return stored.takeError();
    TrialRecord &trial = stored->record;
    for (auto &[key, value] : trial.settings) {
      const bool isShared = !isChip || llvm::StringRef(key).starts_with("hw.");
      mark.settings[(isShared ? "" : trial.workload + ":") + key.str()] =
          std::move(value);
    }
    if (!isChip)
      mark.confirmation = std::move(trial.confirmation);
  }
  return mark;
}

llvm::Expected<std::vector<Scatter>>
findScatters(Database &database, const Goal &goal,
             llvm::ArrayRef<Design> designs, bool isChip) {
  std::vector<Scatter> scatters;
  auto add = [&](std::optional<Objective> x) {
    Scatter scatter{
        .x = x, .y = goal.objectives.front(), .xExtent = {.isOrdinal = !x}};
    llvm::Error error = fill(scatter, database, goal, designs, isChip);
    if (scatter.numDesigns > 0)
      scatters.push_back(std::move(scatter));
    return error;
  };
  for (Objective x : listAbscissas(goal))
    if (llvm::Error error = add(x))
      return error;
  if (scatters.empty())
    if (llvm::Error error = add(std::nullopt))
      return error;
  return scatters;
}

} // namespace hilt::db::report
