// Forecasts a workload's trials from those that have run.
#pragma once

#include "tuner/search/Acquisition.h"
#include "tuner/search/Features.h"
#include "tuner/search/GaussianProcess.h"
#include "tuner/search/Strategy.h"

#include <set>
#include <unordered_map>

namespace hilt {

/// The model of the cycles starts from what is known without samples: they
/// follow their bound, and fall with the parameters that the counters of the
/// fastest trials point to. Area needs no model.
class Surrogate {
public:
  Surrogate(Problem::Member member, const db::Goal &goal);

  /// An outdated trial shows the lie of the land, but not its own point's
  /// score. Of several at a point, the first counts.
  void add(Point point, const db::TrialRecord &trial, bool isOutdated);
  /// Of the points added that are not outdated.
  size_t getNumKnown() const { return known.size(); }

  /// Takes in what was added. `pending` are under way.
  void update(const std::set<Point> &pending);
  Forecast forecast(Point point);

private:
  struct Sample {
    Point point;
    bool isOutdated;
    bool passed;
    db::Score logs;
    /// For each axis.
    std::vector<double> pressures = {};
  };

  /// What is known of a point without a trial.
  struct Site {
    std::vector<double> coordinates;
    double logArea = 0;
    double logBound = 0;
  };

  const Site &getSite(Point point);
  GaussianProcess::Input getInput(Point point, bool isOutdated);
  double getPriorMean(db::Objective objective, Point point);
  std::vector<const Sample *> chooseSamples() const;
  void fit();

  Problem::Member member;
  Features features;
  /// By which samples are ranked.
  db::Objective leading;

  std::vector<Sample> samples;
  /// Indices into `samples`.
  std::unordered_map<Point, size_t> known;
  std::set<Point> outdated;
  std::unordered_map<Point, Site> sites;

  std::map<db::Objective, GaussianProcess> models;
  /// Of passing, as 1 or 0. Unused until a trial has failed.
  GaussianProcess passes;
  bool anyFailed = false;
  size_t numFitted = 0;
  size_t numAtLastAdaption = 0;
  /// The pending points that the models know of.
  std::set<Point> expected;
  /// The mean pressures of the best samples, and their mean site.
  std::vector<double> pressures;
  Site centre;
};

} // namespace hilt
