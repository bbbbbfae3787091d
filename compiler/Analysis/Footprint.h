// Between the loops of a linalg op and the elements of its operands.
#pragma once

#include "compiler/Analysis/PointSet.h"

#include "mlir/IR/AffineMap.h"

namespace hilt {

/// The points of `space` that a projected permutation maps into `elements`.
Box getIterations(mlir::AffineMap map, const Box &elements, Box space);

/// Elements that `iterations` certainly reach through `map`: all of them, if
/// they form a box.
Box getFootprint(mlir::AffineMap map, const Box &iterations);

} // namespace hilt
