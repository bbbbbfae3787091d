// Computes the steps of a stage on the crossbars.
#pragma once

#include "compiler/Conversion/StreamToDevice/StageTile.h"
#include "compiler/Conversion/Utils/Boxes.h"
#include "compiler/Dialect/Stream/Transforms/Product.h"

namespace hilt::stream {

class Multiplier {
public:
  /// Programs the crossbars. `all` is a box of all the stage's loops.
  Multiplier(StageTile &tile, const Window &weights, const offload::Box &all);

  /// `sums = start + inputs * weights` at each point of `step`.
  void multiply(const offload::Box &step, const Window &inputs,
                const Window &start, const Window &sums);

private:
  /// The part of the weights that one crossbar holds.
  struct Block {
    Index crossbar;
    /// Which of the blocks that add to the same sums it is.
    Index layer;
    Span depth, columns;
  };

  bool isSigned(unsigned factor);
  void forEachBlock(llvm::function_ref<void(Index, const Block &)> body);
  mlir::Value viewMatrix(mlir::Value buffer, Index offset, Span rows,
                         Span columns, int64_t pitch);
  /// A batch as a matrix, with a row for each vector and `inner` along it.
  mlir::Value viewBatch(mlir::Value buffer, Index offset, offload::Box box,
                        llvm::ArrayRef<unsigned> inner);
  Index getInputSlot(Index batch);
  Index getSumSlot(Index batch, Index layer);
  void runCrossbars(Index batch, Index vectors);
  void addSums(Index batch, const offload::Box &box, const Window &start,
               const Window &sums);

  StageTile &tile;
  LaunchBuilder &builder;
  Product product;
  /// Of a batch, in all the stage's loops.
  offload::BoxShape shape;
  mlir::Value unfolded, partialSums;
};

} // namespace hilt::stream
