// How far a float may be from the value that is wanted.
#pragma once

#include <optional>

namespace hilt {

/// An element passes if |got - want| <= atol + rtol * |want| + noiseFactor *
/// noise, where noise is the reference's estimate of that element's rounding
/// error. What is not set has a default for each element type.
struct Tolerance {
  std::optional<double> rtol;
  std::optional<double> atol;
  std::optional<double> noiseFactor;
};

} // namespace hilt
