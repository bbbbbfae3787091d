// The consumer's end of a FIFO.
#pragma once

#include "compiler/Conversion/StreamToDevice/StageTile.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"

namespace hilt::stream {

/// Its functions build the parts of the stage's program, in their order.
class Inlet {
public:
  /// Opens the FIFO, and starts its reader.
  Inlet(StageTile &tile, FifoOp fifo);

  /// Drops what comes before the first tap, and fills the line buffer.
  void begin();
  void take(const Step &step);
  Window getWindow(const Step &step, const Walk &tap);
  /// Makes room in the line buffer for the next step.
  void slide(const Step &step);
  /// Drops what comes after the last tap.
  void end();

  FifoOp getFifo() const { return fifo; }

private:
  Index getWindowStart(const Step &step);
  void pop(Index first, Index length);
  void drop(int64_t elements);

  StageTile &tile;
  FifoOp fifo;
  Rows rows;
  LineBuffer lines;
  /// Null if the body pops the FIFO itself.
  mlir::Value buffer;
};

} // namespace hilt::stream
