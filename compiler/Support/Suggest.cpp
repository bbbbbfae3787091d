#include "compiler/Support/Suggest.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace hilt {

llvm::StringRef findNearName(llvm::StringRef name,
                             llvm::ArrayRef<llvm::StringRef> known) {
  constexpr unsigned MaxDistance = 2;
  llvm::StringRef best;
  unsigned bestDistance = MaxDistance + 1;
  for (llvm::StringRef candidate : known) {
    // Leaving out a prefix such as "hw." is one slip.
    unsigned distance =
        candidate.split('.').second == name
            ? 1
            : candidate.edit_distance_insensitive(
                  name, /*AllowReplacements=*/true, MaxDistance);
    if (distance < std::min<size_t>(bestDistance, name.size())) {
      best = candidate;
      bestDistance = distance;
    }
  }
  return best;
}

std::string suggest(llvm::StringRef name,
                    llvm::ArrayRef<llvm::StringRef> known) {
  if (const llvm::StringRef best = findNearName(name, known); !best.empty())
    return ("did you mean '" + best + "'?").str();
  return "expected one of: " + llvm::join(known, ", ");
}

} // namespace hilt
