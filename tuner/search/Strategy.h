// Chooses which points to try, and in which order.
#pragma once

#include "db/Trial.h"

#include "tuner/Job.h"
#include <memory>
#include <optional>

namespace hilt {

/// What is searched for: the best design for one workload, or for all the
/// workloads of a chip.
struct Problem {
  struct Member {
    /// As in Job.
    size_t workload = 0;
    const Space *space = nullptr;
    /// Where the space was given, for messages.
    std::string location;
    double weight = 1;
    /// No point has fewer cycles.
    std::function<std::optional<uint64_t>(const Config &)> getBound;
  };

  std::vector<Member> members;
  db::Goal goal;
  /// For each member.
  std::optional<uint64_t> trials;
  /// Whether the clock ends the search if nothing else does.
  bool isTimed = false;
  uint64_t seed = 0;
};

class Strategy {
public:
  /// What a stored trial is to this sweep.
  enum class Age {
    /// It is this sweep's, which is resumed.
    Own,
    /// An earlier sweep's, with the key that it would have now.
    Current,
    /// An earlier sweep's, from before something changed.
    Outdated,
  };

  virtual ~Strategy() = default;

  /// The most jobs that it will propose, unless only the clock ends it.
  virtual std::optional<uint64_t> getBudget() const = 0;

  /// A point that no filter excludes and that was not proposed before. Nothing
  /// at the end, or until more of its proposals are observed.
  virtual std::optional<Job> propose() = 0;

  /// Is told how each proposal ended.
  virtual void observe(const Job &, const db::TrialRecord &) {}

  /// If not, it proposes the same again when its sweep is resumed. If so, it is
  /// told of stored trials before its first proposal, the latest sweep's first.
  virtual bool learns() const { return false; }
  virtual void recall(const Job &, const db::TrialRecord &, Age) {}
};

/// A space that the strategy cannot search is Status::Invalid.
using StrategyFactory =
    llvm::Expected<std::unique_ptr<Strategy>> (*)(const Problem &);

llvm::Expected<std::unique_ptr<Strategy>>
createGridStrategy(const Problem &problem);
llvm::Expected<std::unique_ptr<Strategy>>
createRandomStrategy(const Problem &problem);
llvm::Expected<std::unique_ptr<Strategy>>
createGuidedStrategy(const Problem &problem);

/// An unknown name is Status::Invalid, with a suggestion.
llvm::Expected<StrategyFactory> findStrategy(llvm::StringRef name);

} // namespace hilt
