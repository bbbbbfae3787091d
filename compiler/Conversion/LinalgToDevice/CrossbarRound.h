// The part of a tile's program that takes some chunks past one set of weights.
#pragma once

#include "compiler/Conversion/LinalgToDevice/CrossbarTile.h"

namespace hilt::offload {

class CrossbarRound {
public:
  /// `task`, `depth` and `chunks` count boxes.
  CrossbarRound(LaunchBuilder &builder, const CrossbarTile &tile, Index task,
                Index depth, Span chunks);

  /// Adds the round's products to the sums, or sets those if `isFirst`. If
  /// `finishes`, the results are stored too. Both are of type i1. Needs idle
  /// units, and leaves them so.
  void multiply(mlir::Value isFirst, mlir::Value finishes);
  /// Stores the results of sums that are complete.
  void finish();

private:
  using Stages = llvm::SmallVector<LaunchBuilder::Stage>;

  /// A crossbar, and the part of the weights that it holds.
  struct Block {
    Index crossbar, gridRow;
    Span depth, columns;
  };

  Box getBox(Index chunk) const;
  Index getSize(const Box &box, Role role) const;
  Index getSumSlot(Index chunk) const { return chunk % tile.slots.sums; }
  Index getPartialSlot(Index chunk, Index gridRow) const;
  mlir::Value viewMatrix(const Slots &ring, Index slot, Index batch, Role down,
                         Span rows, Span columns) const;
  void forEachBlock(Index unit, llvm::function_ref<void(const Block &)> body);
  void forEachUnit(llvm::function_ref<void(Index)> body);

  void program(Index unit, const Block &block);
  void prepareCrossbars();

  void loadInputs(Index chunk);
  void loadAhead(Index chunk);
  void multiplyChunk(Index chunk, Index directRows);
  void addPartialSums(Index chunk, Index directRows);
  void loadEpilogueOperands(Index chunk);
  void applyEpilogue(Index chunk);
  void store(Index chunk);
  Stages listStages(Index directRows, mlir::Value finishes);

  LaunchBuilder &builder;
  const CrossbarTile &tile;
  const CrossbarPlan &plan;
  const Product &product;
  Span chunks;
  /// That of the first chunk, and so that of the weights.
  Box origin;
};

} // namespace hilt::offload
