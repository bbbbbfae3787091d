// Random kernels, as MLIR.
#pragma once

#include "tuner/fuzz/Dice.h"

#include <string>

namespace hilt {

/// A graph of tensor ops, a stencil program, an int8 layer, a sparse product or
/// scalar code. It is defined for all generated inputs, and takes a second or
/// so.
std::string generateKernel(Dice &dice);

} // namespace hilt
