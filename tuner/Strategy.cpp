#include "tuner/Strategy.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"

#include "llvm/ADT/BitVector.h"

#include <array>

namespace hilt {
namespace {

/// Tries every point, in the order of their numbers.
class GridStrategy final : public Strategy {
public:
  static constexpr uint64_t MaxPoints = 1'000'000;

  /// Filters all points now, so that a faulty constraint is found before any
  /// trial runs.
  static llvm::Expected<std::unique_ptr<Strategy>>
  create(const Space &space, llvm::StringRef location) {
    if (space.getSize() > MaxPoints)
      return fail(Status::Invalid,
                  "{0}: the space has {1} points; a grid takes at most {2}",
                  location, space.getSize(), MaxPoints);

    llvm::BitVector admitted(space.getSize());
    // The filter that takes the last points which those before it leave.
    const Space::Filter *culprit = space.getFilters().begin();
    for (Point point = 0; point < space.getSize(); ++point) {
      llvm::Expected<const Space::Filter *> filter = space.findExcluding(point);
      if (!filter)
        return filter.takeError();
      if (*filter)
        culprit = std::max(culprit, *filter);
      else
        admitted.set(point);
    }
    if (admitted.none())
      return fail(Status::Invalid,
                  "{0}: the constraint \"{1}\" leaves no point of the space",
                  culprit->location, culprit->condition.getText());
    return std::make_unique<GridStrategy>(std::move(admitted));
  }

  explicit GridStrategy(llvm::BitVector admitted)
      : admitted(std::move(admitted)), next(this->admitted.find_first()) {}

  uint64_t getBudget() const override { return admitted.count(); }

  std::optional<Point> propose() override {
    if (next < 0)
      return std::nullopt;
    return std::exchange(next, admitted.find_next(next));
  }

private:
  llvm::BitVector admitted;
  int next;
};

struct NamedStrategy {
  llvm::StringLiteral name;
  StrategyFactory create;
};

constexpr std::array Strategies{NamedStrategy{"grid", GridStrategy::create}};

} // namespace

llvm::Expected<StrategyFactory> findStrategy(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> known;
  for (const NamedStrategy &strategy : Strategies) {
    if (strategy.name == name)
      return strategy.create;
    known.push_back(strategy.name);
  }
  return fail(Status::Invalid, "unknown strategy '{0}'; {1}", name,
              suggest(name, known));
}

} // namespace hilt
