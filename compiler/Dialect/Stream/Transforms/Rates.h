// How fast the stages of a graph advance, compared with each other.
#pragma once

#include "compiler/Dialect/Stream/IR/Stream.h"

namespace hilt::stream {

/// A *beat* is the least work that leaves every FIFO as full as it was: a whole
/// number of rows of each stage.
class Rates {
public:
  /// Nothing if some FIFO must grow with the length of its flow, as when
  /// `x[i]` meets `x[2 * i]`.
  static std::optional<Rates> of(GraphOp graph);
  /// The same, but that is an error.
  static mlir::FailureOr<Rates> require(GraphOp graph);

  int64_t getRowsPerBeat(StageOp stage) const { return rows.at(stage); }
  int64_t getElementsPerBeat(FifoOp fifo) const;
  /// The beats for which every stage has rows. Copies of the graph share these
  /// out, and each computes all further rows, its *seam*, for itself.
  int64_t getBeats() const { return beats; }
  /// The beats that the first of so many copies leaves to the others.
  int64_t getSparedBeats(int64_t copies) const {
    return beats - llvm::divideCeilSigned(beats, copies);
  }
  /// The rows of `stage` in the first of so many copies.
  int64_t countRows(StageOp stage, int64_t copies) const {
    return stage.getRows() - getSparedBeats(copies) * getRowsPerBeat(stage);
  }

private:
  llvm::DenseMap<StageOp, int64_t> rows;
  int64_t beats = 0;
};

} // namespace hilt::stream
