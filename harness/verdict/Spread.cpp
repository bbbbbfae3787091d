#include "harness/verdict/Spread.h"

#include "harness/tensors/Elements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <limits>

namespace hilt {

/// The relative deviation beyond which an element was reached by a step. Floats
/// move a little in every run.
static double getLeastStep(ElementType element) {
  constexpr double Epsilons = 32;
  if (!isFloat(element))
    return 0;
  return Epsilons * (element == ElementType::F32
                         ? std::numeric_limits<float>::epsilon()
                         : std::numeric_limits<double>::epsilon());
}

void SpreadMeter::add(const Tensor &other) {
  if (exact.type != other.type || exact.isSparse())
    return;
  const int64_t count = exact.type.getNumElements();
  spread.reached.resize(count);
  soleRuns.resize(count);
  ++numRuns;

  const double leastStep = getLeastStep(exact.type.element);
  long double squares = 0;
  for (int64_t i : llvm::seq(count)) {
    const long double wanted = getNumber(exact, i);
    const long double deviation = std::abs(wanted - getNumber(other, i));
    if (!std::isfinite(deviation))
      continue;
    spread.largest = std::max(spread.largest, static_cast<double>(deviation));
    squares += deviation * deviation;
    if (deviation > leastStep * std::abs(wanted)) {
      soleRuns[i] = spread.reached[i] ? 0 : numRuns;
      spread.reached[i] = true;
    }
  }
  spread.norm = std::max(spread.norm, static_cast<double>(std::sqrt(squares)));
}

Spread SpreadMeter::getSpread() const {
  Spread result = spread;
  for (int run : llvm::seq_inclusive(1, numRuns))
    result.strays =
        std::max<int64_t>(result.strays, llvm::count(soleRuns, run));
  return result;
}

} // namespace hilt
