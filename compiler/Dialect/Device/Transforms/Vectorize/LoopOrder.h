// Chooses which loops of a linalg op its descriptors walk.
#pragma once

#include "compiler/Dialect/Device/Transforms/Vectorize/BodySchedule.h"

namespace hilt::device {

/// The schedule with the fewest estimated cycles. The nest's other loops go
/// around it. Rows may be reduced unless the op `isOrdered`; if it is, and has
/// so few results that the core is quicker by itself, there is no schedule.
std::optional<BodySchedule> chooseSchedule(mlir::linalg::LinalgOp op,
                                           const LoopNest &nest,
                                           const TaskList &list, bool isOrdered,
                                           const LaneResources &resources);

} // namespace hilt::device
