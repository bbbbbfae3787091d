// The buffers and FIFOs of the tile that runs a stage.
#pragma once

#include "compiler/Conversion/StreamToDevice/Replica.h"

#include "llvm/ADT/StringMap.h"

namespace hilt::stream {

/// The rows that a stage takes at a time, counted from its copy's first.
struct Step {
  Index number;
  Span rows;
};

/// Where an operand has its element for each point of a step.
struct Window {
  /// A view of `box`, with a dimension for each of `loops`. A scalar or a
  /// stream stands for itself.
  mlir::Value view(LaunchBuilder &builder, llvm::ArrayRef<Span> box,
                   llvm::ArrayRef<unsigned> loops) const;

  /// A buffer, a scalar, or a view of a stream.
  mlir::Value value;
  Index offset;
  llvm::SmallVector<int64_t> strides;
};

/// A stage's FIFOs have the first streams of its tile, and the DMA channels of
/// the same numbers.
unsigned getPort(StageOp stage, FifoOp fifo);

class StageTile {
public:
  /// `tags` has, by their names, the FIFOs that the harness can ask about.
  StageTile(LaunchBuilder &builder, StageOp stage, const Replica &replica,
            const llvm::StringMap<unsigned> &tags)
      : builder(builder), stage(stage), replica(replica), tags(tags) {}

  /// A buffer that lasts until finish().
  mlir::Value allocate(int64_t elements, mlir::Type element);
  /// Opens the stream that holds `fifo`, at its depth.
  void open(FifoOp fifo);
  /// Opens the stream that `fifo`'s elements pass on their way to another tile.
  /// It is as deep as `fifo`, if the hardware's is.
  void openEgress(FifoOp fifo);

  /// The next elements of the stream that `end`, a stage, has for `fifo`.
  mlir::Value viewStream(StageOp end, FifoOp fifo, Index length);
  mlir::Value viewRange(mlir::Value buffer, Index first, Index length);
  /// Queues a copy on the vector unit.
  void move(mlir::Value source, mlir::Value target);
  /// Queues a copy between `fifo` and global memory, in bursts.
  void transfer(FifoOp fifo, mlir::Value source, mlir::Value target);

  /// Waits for all units. Other stages' buffers can then share the addresses.
  void finish();

  LaunchBuilder &builder;
  StageOp stage;
  const Replica &replica;

private:
  const llvm::StringMap<unsigned> &tags;
  llvm::SmallVector<mlir::Value> buffers;
};

} // namespace hilt::stream
