// Finds the ops whose rounding IEEE 754 leaves to a math library.
#pragma once

#include "compiler/Support/TensorType.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace hilt {

class Kernel;

/// "file:line:column: math.exp" for the first op of `kernel` that the device
/// and the host may round differently, whatever the order of operations. An op
/// that folds to a constant does not count, since the host computes it for
/// both.
llvm::Expected<std::optional<std::string>>
findTranscendentalOp(const Kernel &kernel,
                     llvm::ArrayRef<TensorType> argumentTypes);

} // namespace hilt
