// Builds the launch that does some work on the vector units.
#pragma once

#include "compiler/Conversion/LinalgToDevice/VectorPlan.h"
#include "compiler/Conversion/LinalgToDevice/VectorWork.h"

namespace hilt::offload {

/// Puts the launch in front of the work's op, which stays.
void emitVectorLaunch(const VectorWork &work, const VectorMachine &machine);

/// What that launch would take. It leaves the IR as it was.
double estimateVectorLaunch(const VectorWork &work,
                            const VectorMachine &machine);

} // namespace hilt::offload
