// Compares one tensor with the one that is wanted. Sparse ones must be aligned.
#pragma once

#include "compiler/Support/Tensor.h"
#include "harness/verdict/Tolerance.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace hilt {

/// Gives more to say about an element that is listed as wrong.
using Annotator = llvm::function_ref<std::string(int64_t element)>;

/// Describes how `got` fails, if it does: the count on a first line, then a
/// line for each of the first elements.
///
/// Integers must be equal, and floats within `tolerance`. A NaN matches any NaN
/// and an infinity only itself, unless the noise is infinite. Poison matches
/// nothing. `noise` has a value for each element, or none.
std::optional<std::string> compareValues(const Tensor &got, const Tensor &want,
                                         llvm::ArrayRef<double> noise,
                                         const Tolerance &tolerance,
                                         Annotator annotate = nullptr);

struct Spread;

/// Whether the differences that compareValues() finds are, each and together,
/// within `spread`.
bool isWithinSpread(const Tensor &got, const Tensor &want,
                    llvm::ArrayRef<double> noise, const Tolerance &tolerance,
                    const Spread &spread);

/// `tolerance`, for values from a neural-network runtime whose floats have
/// `precision` bits in their significands.
Tolerance getRuntimeTolerance(const Tolerance &tolerance, ElementType element,
                              unsigned precision);

/// Like compareValues(), but every bit must be equal, unless both elements are
/// NaN.
std::optional<std::string> compareBitsOrNaN(const Tensor &got,
                                            const Tensor &want,
                                            Annotator annotate = nullptr);

/// Likewise, but every bit must be equal, and poison is a value like any other.
std::optional<std::string> compareBits(const Tensor &got, const Tensor &want,
                                       Annotator annotate = nullptr);

} // namespace hilt
