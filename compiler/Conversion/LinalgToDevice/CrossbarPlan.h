// How a product is cut over tiles, crossbars and time.
// docs/compiler/crossbars.md explains the terms.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/LinalgToDevice/Product.h"

namespace hilt::offload {

using CrossbarMachine = ConvertContractionsToDevicePassOptions;

/// The crossbars that hold the weights of one batch for a round.
struct CrossbarGrid {
  int64_t getSize() const { return rows * columns; }

  int64_t rows, columns;
  /// The weights of one crossbar.
  int64_t blockDepth, blockColumns;
  /// How many such grids a tile has room for.
  int64_t seats;
};

/// Which tiles work, and on what. The launch is a rectangle of gangs, and a
/// gang is a rectangle of tiles that hold the same weights.
struct Gangs {
  int64_t getSize() const { return width * height; }
  int64_t getCount() const { return across * down; }

  int64_t width, height;
  int64_t across, down;
  /// Consecutive gangs that share out the depth of one task.
  int64_t team;
  /// Whether each tile of a gang loads a part of the weights for all of them.
  bool sharesWeights;
  /// Whether the first tile of each mesh row loads the inputs for all of them.
  bool sharesInputs;
};

/// How many boxes each ring of the scratchpad holds; 0 if there is no need of
/// it.
struct SlotCounts {
  int64_t inputs, arrangedInputs, epilogueOperands, results;
  /// These three share a ring.
  int64_t sums, partialSums, receivedSums;
};

/// The numbers of boxes along each role.
struct BoxCounts {
  explicit BoxCounts(const ProductBox &box);

  int64_t tasks, chunks, rounds;
};

struct CrossbarPlan {
  /// The most that one tile takes.
  int64_t getOwnChunks() const {
    return llvm::divideCeilSigned(counts.chunks, gangs.getSize());
  }
  int64_t getOwnRounds() const {
    return llvm::divideCeilSigned(counts.rounds, gangs.team);
  }
  /// Whether there are more batches in a box than seats, so that they take
  /// turns at the crossbars in every chunk.
  bool batchesTakeTurns() const {
    return box->getSize(Role::Batches) > grid.seats;
  }
  /// Whether the epilogue comes after the last round, and not within it.
  bool finishesApart() const {
    return gangs.team > 1 || !box->product->isStatic(Role::Depth);
  }
  /// Whether sums wait in the scratchpad for more to be added.
  bool holdsSums() const { return finishesApart() || counts.rounds > 1; }
  /// Whether the scratchpad limits the chunks that pass one set of weights.
  bool hasGroups() const { return holdsSums() || gangs.sharesInputs; }
  /// The grid's rows whose sums are added to others, at most.
  int64_t getPartialRows() const {
    const bool onlyRound =
        box->product->isStatic(Role::Depth) && getOwnRounds() == 1;
    return grid.rows - (onlyRound ? 1 : 0);
  }
  SlotCounts getSlots() const;
  int64_t countBytes() const;

  std::shared_ptr<const ProductBox> box;
  BoxCounts counts;
  CrossbarGrid grid;
  Gangs gangs;
  /// The seats of a tile that hold the same weights.
  int64_t copies = 1;
  /// The chunks of a group, if the plan has groups.
  int64_t groupChunks = 1;
  /// How many chunks the loading of inputs is ahead; 0 if nothing overlaps.
  int64_t lead = 0;

  int64_t scratchpadBytes = 0;
  double cycles = 0;
};

} // namespace hilt::offload
