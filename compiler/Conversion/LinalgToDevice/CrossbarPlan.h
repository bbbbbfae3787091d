// How a matrix product is cut over tiles, crossbars and time.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Passes.h"

#include <cstdint>

namespace hilt::offload {

using Machine = ConvertContractionsToDevicePassOptions;

/// The runs in which the DMA can move a matrix to or from global memory. Packed
/// rows have no gaps between them, so that several whole ones are a single run.
enum class Runs : uint8_t { PackedRows, Rows, Columns, Elements };

/// `sums[rows, columns] += inputs[rows, depth] * weights[depth, columns]`.
/// Sizes that are dynamic are estimates, and all are at least 1.
struct Product {
  /// Independent products of this shape.
  int64_t batches;
  /// Products of this shape that add to the same sums.
  int64_t terms;
  int64_t rows, depth, columns;
  /// Whether `terms` and `depth` are known exactly.
  bool hasStaticDepth;
  /// Whether the sums start from zero, and need not be loaded.
  bool startsFromZero;
  Runs inputs, weights, sums;
};

/// A task is a group of rows times a strip of columns, in one batch. Its tile
/// goes through the depth in rounds. A round programs a grid of crossbars, each
/// with a block of weights, and streams the group past them in chunks of rows.
struct CrossbarPlan {
  int64_t getRoundDepth() const { return gridRows * blockDepth; }

  int64_t groupRows, stripColumns;
  int64_t gridRows, gridColumns;
  int64_t blockDepth, blockColumns;
  int64_t chunkRows;
  /// Chunks of sums that the scratchpad holds: the whole group, unless there is
  /// only one round.
  int64_t sumSlots;

  int64_t tiles;
  int64_t scratchpadBytes;
  double cycles;
};

/// The fastest plan that fits the scratchpad, or the smallest if none does.
CrossbarPlan planProduct(const Product &product, const Machine &machine);

/// Whether `a` is the one to choose, by the same rule.
bool isBetter(const CrossbarPlan &a, const CrossbarPlan &b,
              const Machine &machine);

} // namespace hilt::offload
