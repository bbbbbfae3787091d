#include "tuner/fuzz/Shrinker.h"

namespace hilt {

Dice::Rolls
shrink(Dice::Rolls rolls,
       llvm::function_ref<std::optional<Dice::Rolls>(const Dice::Rolls &)>
           stillFails) {
  // Each step goes down in this order, so the search ends.
  auto adopt = [&](const Dice::Rolls &candidate) {
    std::optional<Dice::Rolls> made = stillFails(candidate);
    if (!made ||
        std::pair(made->size(), *made) >= std::pair(rolls.size(), rolls))
      return false;
    rolls = std::move(*made);
    return true;
  };
  auto remove = [&](size_t at, size_t count) {
    Dice::Rolls candidate = rolls;
    candidate.erase(candidate.begin() + at, candidate.begin() + at + count);
    return adopt(candidate);
  };
  auto lower = [&](size_t at, uint32_t value) {
    Dice::Rolls candidate = rolls;
    candidate[at] = value;
    return value < rolls[at] && adopt(candidate);
  };

  for (Dice::Rolls before; before != rolls;) {
    before = rolls;
    for (size_t at = 0; at < rolls.size(); ++at)
      lower(at, 0);
    for (const size_t count : {16, 8, 5, 4, 3, 2, 1})
      for (size_t at = 0; at + count <= rolls.size();)
        if (!remove(at, count))
          at += (count + 1) / 2;
    for (size_t at = 0; at < rolls.size(); ++at)
      while (at < rolls.size() && rolls[at] > 1 &&
             (lower(at, rolls[at] / 2) ||
              (rolls[at] < 8 && lower(at, rolls[at] - 1)))) {
      }
  }
  return rolls;
}

} // namespace hilt
