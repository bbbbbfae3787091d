// What makes one design better than another.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hilt::db {

/// Less is better in each. Area is in mm², energy in µJ, and error is the
/// relative RMS error of the outputs.
enum class Objective { Cycles, Area, Energy, Error };
constexpr std::array AllObjectives{Objective::Cycles, Objective::Area,
                                   Objective::Energy, Objective::Error};

llvm::StringRef toString(Objective objective);
/// An unknown name is Status::Invalid, with a suggestion.
llvm::Expected<Objective> parseObjective(llvm::StringRef name);

/// How a design did. A value that is not known is infinite.
class Score {
public:
  Score() { values.fill(std::numeric_limits<double>::infinity()); }

  double &operator[](Objective objective) {
    return values[llvm::to_underlying(objective)];
  }
  double operator[](Objective objective) const {
    return values[llvm::to_underlying(objective)];
  }

private:
  std::array<double, AllObjectives.size()> values;
};

/// The score of a chip from those of its workloads: the weighted geometric
/// means of their cycles and energy, and the greatest area and error.
Score combine(llvm::ArrayRef<Score> scores, llvm::ArrayRef<double> weights);

struct Goal {
  /// Whether the score is within the limits, and known in every objective.
  bool admits(const Score &score) const;
  /// Whether it ranks by `objective` or limits it.
  bool involves(Objective objective) const;

  /// Whether `a` is nowhere worse than `b`, in the objectives.
  bool isAsGood(const Score &a, const Score &b) const;
  /// What a chip with this goal asks of each of its workloads: the front of all
  /// that it ranks by or limits and that software can change. Only the limit on
  /// the error holds for each workload alone.
  Goal forWorkloadOfChip() const;

  /// Whether it asks for the fewest cycles and nothing else.
  bool isPlain() const {
    return limits.empty() && objectives.size() == 1 &&
           objectives.front() == Objective::Cycles;
  }

  bool operator==(const Goal &) const = default;

  /// At least one. Several ask for their Pareto front.
  std::vector<Objective> objectives{Objective::Cycles};
  /// The most that is allowed.
  std::map<Objective, double> limits;
};

/// What a sweep was after.
struct SweepGoals {
  Goal getGoal(const std::string &workload) const;
  double getWeight(const std::string &workload) const;

  /// One that is not listed has the default goal, and the weight 1.
  std::map<std::string, Goal> workloads;
  std::map<std::string, double> weights;
  /// Set if all workloads share one chip.
  std::optional<Goal> chip;
};

llvm::json::Value toJSON(const Goal &goal);
llvm::json::Value toJSON(const SweepGoals &goals);
bool fromJSON(const llvm::json::Value &value, Goal &goal,
              llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, SweepGoals &goals,
              llvm::json::Path path);

} // namespace hilt::db
