// Where a coordinate of a `stencil.dyn_access` may lie.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include <vector>

namespace hilt::stencil {

/// The longest axis on which a coordinate is worked out for every point.
constexpr int64_t MaxTabulatedPoints = 16384;

/// The offsets from p that an access may have on one axis, as a function of p's
/// own coordinate x on that axis. It is a single offset if the access's
/// coordinate is x plus a constant, or follows from x and constants in another
/// way, as at a clamped or periodic boundary. Otherwise the promise decides.
class Reach {
public:
  /// The offsets from `lower` up to, but without, `upper`.
  struct Window {
    int64_t lower;
    int64_t upper;
  };

  /// The access reads a field, in a rolled apply in buffer form.
  Reach(DynAccessOp access, unsigned axis);

  /// The offsets at `x` that stay inside the field.
  Window getPossible(int64_t x) const;
  /// All offsets that stay inside the field from each of `begin` to `end` - 1.
  Window getSafe(int64_t begin, int64_t end) const;
  /// A coordinate after `x` up to which getPossible() does not change.
  int64_t getEndOfRun(int64_t x) const;

private:
  /// The bounds of the field, and the start of the apply's range.
  int64_t fieldLower;
  int64_t fieldUpper;
  int64_t origin;
  /// The offset at each point from `origin` on, or else the window of all.
  std::vector<int64_t> table;
  Window window;
};

} // namespace hilt::stencil
