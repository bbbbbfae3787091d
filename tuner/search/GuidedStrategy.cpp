// Tries the design that a model of the trials so far expects the most of.
#include "tuner/search/Leaderboard.h"
#include "tuner/search/Surrogate.h"

#include "llvm/ADT/Sequence.h"
#include <cmath>

namespace hilt {
namespace {

/// For each proposal: the designs that are drawn, and the rounds in which the
/// most promising ones and the best so far are varied.
constexpr size_t NumDrawn = 200;
constexpr size_t NumRounds = 3;
constexpr size_t NumParents = 5;
constexpr size_t NumVariations = 200;
/// More than this may be under way only once as many have been observed.
constexpr size_t AlwaysPending = 16;

class GuidedStrategy final : public Strategy {
public:
  GuidedStrategy(Problem problem, Designs designs)
      : problem(std::move(problem)), designs(std::move(designs)),
        board(this->problem), earlier(this->problem),
        pending(this->problem.members.size()) {
    for (const Problem::Member &member : this->problem.members)
      models.emplace_back(member, this->problem.goal);
  }

  std::optional<uint64_t> getBudget() const override {
    return designs.getBudget();
  }

  bool learns() const override { return true; }

  void recall(const Job &job, const db::TrialRecord &trial, Age age) override {
    const size_t member = getMember(job);
    Sampler &sampler = designs.getSampler(member);
    if (!sampler.admits(job.point))
      return;
    if (age == Age::Own)
      return designs.add(member, job.point);
    earlier.add(member, job.point, trial.getScore());
    models[member].add(job.point, trial, age == Age::Outdated);
    if (age == Age::Outdated)
      return;
    sampler.markUsed(job.point);
    known.emplace_back(member, job.point);
    board.add(member, job.point, trial.getScore());
  }

  std::optional<Job> propose() override {
    if (!std::exchange(hasStarted, true))
      repeatWinners();
    std::optional<Job> job = designs.takeJob();
    if (!job && designs.hasRoom() && mayGoAhead())
      job = takeNextJob();
    if (job)
      pending[getMember(*job)].insert(job->point);
    return job;
  }

  void observe(const Job &job, const db::TrialRecord &trial) override {
    const size_t member = getMember(job);
    pending[member].erase(job.point);
    models[member].add(job.point, trial, /*isOutdated=*/false);
    board.add(member, job.point, trial.getScore());
  }

private:
  size_t getMember(const Job &job) const {
    return std::ranges::find(problem.members, job.workload,
                             &Problem::Member::workload) -
           problem.members.begin();
  }

  /// Earlier winners come first. So this sweep never does worse for want of
  /// luck, and has points in common with the last, by which to compare the two.
  void repeatWinners() {
    std::vector<Leaderboard::Entry> winners = earlier.getFront();
    llvm::append_range(winners, earlier.getBest(NumParents));
    const size_t most = std::min<uint64_t>(
        llvm::divideCeil(problem.trials.value_or(UINT64_MAX), 2),
        winners.size());
    for (const size_t number : llvm::seq(most))
      if (designs.hasRoom())
        designs.add(winners[number * winners.size() / most].design);
  }

  bool mayGoAhead() const {
    return llvm::all_of(llvm::zip_equal(pending, models), [](auto member) {
      const auto &[points, model] = member;
      return points.size() < std::max(AlwaysPending, model.getNumKnown());
    });
  }

  /// Once no point is new, the rest of the budget lists the known ones.
  std::optional<Job> takeNextJob() {
    if (std::optional<Design> design = isExhausted ? std::nullopt : choose())
      designs.add(*design);
    std::optional<Job> job = designs.takeJob();
    isExhausted = !job;
    for (; !job && !known.empty(); known.pop_front()) {
      designs.add(known.front().first, known.front().second);
      job = designs.takeJob();
    }
    return job;
  }

  std::optional<Design> choose() {
    std::optional<Design> best;
    if (!board.getBest(1).empty())
      best = findMostPromising();
    return best ? best : designs.drawNew(Sampler::Effort::Thorough);
  }

  std::optional<Design> findMostPromising() {
    for (auto [model, points] : llvm::zip_equal(models, pending))
      model.update(points);
    std::vector<db::Score> front;
    std::vector<Design> parents;
    for (const Leaderboard::Entry &entry : board.getFront()) {
      front.push_back(entry.score);
      parents.push_back(entry.design);
    }
    for (const Leaderboard::Entry &entry : board.getBest(NumParents))
      parents.push_back(entry.design);

    const Acquisition acquisition(problem.goal, front);
    std::set<Design> seen;
    std::multimap<double, Design, std::greater<>> rated;
    auto consider = [&](std::optional<Design> design) {
      if (design && designs.isNew(*design) && seen.insert(*design).second)
        rated.emplace(acquisition.rate(forecast(*design)), *design);
    };
    for (size_t count = 0; count < NumDrawn; ++count)
      consider(designs.drawNew(Sampler::Effort::Quick));
    for (size_t round = 0; round < NumRounds && !parents.empty(); ++round) {
      for (size_t count = 0; count < NumVariations; ++count)
        consider(
            designs.vary(parents[designs.getRandom().below(parents.size())]));
      parents.clear();
      for (auto next = rated.begin();
           next != rated.end() && parents.size() < NumParents; ++next)
        parents.push_back(next->second);
    }
    return rated.empty() ? std::nullopt : std::optional(rated.begin()->second);
  }

  /// As db::combine() does with scores. The members err independently.
  Forecast forecast(const Design &design) {
    Forecast chip = models.front().forecast(design.front());
    double sum = problem.members.front().weight;
    for (const size_t member : llvm::seq<size_t>(1, design.size())) {
      const Forecast own = models[member].forecast(design[member]);
      const double weight = problem.members[member].weight;
      sum += weight;
      const double share = weight / sum;
      for (const auto each : {db::Objective::Cycles, db::Objective::Energy}) {
        chip.mean[each] = std::lerp(chip.mean[each], own.mean[each], share);
        chip.least[each] =
            (1 - share) * chip.least[each] + share * own.least[each];
        chip.deviation[each] = std::hypot((1 - share) * chip.deviation[each],
                                          share * own.deviation[each]);
      }
      if (constexpr auto Error = db::Objective::Error;
          own.mean[Error] > chip.mean[Error]) {
        chip.mean[Error] = own.mean[Error];
        chip.deviation[Error] = own.deviation[Error];
      }
      chip.chance *= own.chance;
    }
    return chip;
  }

  Problem problem;
  Designs designs;
  /// Of the trials that hold now, and of those of earlier sweeps.
  Leaderboard board;
  Leaderboard earlier;
  /// For each member.
  std::vector<std::set<Point>> pending;
  std::vector<Surrogate> models;
  /// The members and the points of earlier trials that still hold.
  std::deque<std::pair<size_t, Point>> known;
  bool hasStarted = false;
  bool isExhausted = false;
};

} // namespace

llvm::Expected<std::unique_ptr<Strategy>>
createGuidedStrategy(const Problem &problem) {
  llvm::Expected<Designs> designs = Designs::create(problem);
  if (!designs)
    return designs.takeError();
  return std::make_unique<GuidedStrategy>(problem, std::move(*designs));
}

} // namespace hilt
