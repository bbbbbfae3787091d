// Estimates the cycles and the bytes of work on the vector units.
#pragma once

#include "compiler/Conversion/LinalgToDevice/VectorPlan.h"

namespace hilt::offload {

/// The plans worth trying for one shape of box, whether they fit or not. They
/// differ in their tiles, and in whether transfers overlap. The first has none
/// that do, and so takes the fewest bytes.
llvm::SmallVector<VectorPlan> listVectorPlans(const VectorProblem &problem,
                                              const VectorMachine &machine,
                                              const BoxShape &shape);

} // namespace hilt::offload
