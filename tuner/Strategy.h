// Chooses which points of a space to try, and in which order.
#pragma once

#include "tuner/Space.h"

#include <memory>
#include <optional>

namespace hilt {

class Strategy {
public:
  virtual ~Strategy() = default;

  /// The most points that it will propose.
  virtual uint64_t getBudget() const = 0;

  /// A point that no filter excludes and that was not proposed before, or
  /// nothing at the end. A resumed sweep asks again from the start.
  virtual std::optional<Point> propose() = 0;
};

/// A space that the strategy cannot search is Status::Invalid. `location` is
/// where the space was given, for the message.
using StrategyFactory = llvm::Expected<std::unique_ptr<Strategy>> (*)(
    const Space &space, llvm::StringRef location);

/// An unknown name is Status::Invalid, with a suggestion.
llvm::Expected<StrategyFactory> findStrategy(llvm::StringRef name);

} // namespace hilt
