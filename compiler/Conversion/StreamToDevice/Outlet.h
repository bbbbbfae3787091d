// The producer's ends of the FIFOs that take one result.
#pragma once

#include "compiler/Conversion/StreamToDevice/StageTile.h"

namespace hilt::stream {

/// Its functions build the parts of the stage's program, in their order.
class Outlet {
public:
  /// Opens the streams, and starts the DMA runs that empty them.
  Outlet(StageTile &tile, mlir::OpResult result);

  /// Gives the padding that comes before the first row.
  void begin();
  Window getWindow(const Step &step);
  /// Pushes the step's elements into each FIFO that is not staged.
  void put(const Step &step);
  /// The channels that forward() uses. They and the vector unit must be idle.
  device::UnitSet getForwardingChannels();
  void forward(const Step &step);
  /// Gives the padding that comes after the last row.
  void end();

private:
  Index getSlot(const Step &step);
  /// Queues a copy of `source` to the tile of `fifo`'s consumer.
  void send(FifoOp fifo, mlir::Value source, Index length);
  /// Queues the runs of a writer that leaves gaps.
  void scatter(FifoOp fifo, const Step &step);
  void pad(int64_t elements);

  StageTile &tile;
  Walk walk;
  Rows rows;
  llvm::SmallVector<FifoOp> pushed, staged;
  int64_t slotElements;
  /// Null if the body pushes into the one FIFO itself.
  mlir::Value buffer;
};

} // namespace hilt::stream
