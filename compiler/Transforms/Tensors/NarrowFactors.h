// Lets a sum of integer products read bytes, where it read a widened copy.
#pragma once

#include "mlir/IR/PatternMatch.h"

namespace hilt {

void populateNarrowFactorPatterns(mlir::RewritePatternSet &patterns);

} // namespace hilt
