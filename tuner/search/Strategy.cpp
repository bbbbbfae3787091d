#include "tuner/search/Strategy.h"

#include "compiler/Support/Suggest.h"

#include <array>

namespace hilt {
namespace {

struct NamedStrategy {
  llvm::StringLiteral name;
  StrategyFactory create;
};

constexpr std::array Strategies{NamedStrategy{"grid", createGridStrategy},
                                NamedStrategy{"random", createRandomStrategy},
                                NamedStrategy{"guided", createGuidedStrategy}};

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
