// The pass that makes graphs of streams out of ops on global memory.

#ifndef HILT_TO_STREAM_PASSES_TD
#define HILT_TO_STREAM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertToStreamsPass : Pass<"convert-to-streams"> {
  let summary = "Move the reads and writes of each op into processes";
  let description = [{
    Takes linalg ops on buffers, and applies in buffer form. Each becomes a
    `stream.graph` of one stage, with a reader for each input that it goes
    through in order and a writer for each result. The stage takes over a fill
    or a copy that initialises a result, and a fill that pads one. For an op
    that the vector units could run but a stage cannot, a remark says why.
  }];
  let options = [
    Option<"columns", "columns", "unsigned", "1", "Columns of the mesh">,
    Option<"rows", "rows", "unsigned", "1", "Rows of the mesh">,
    Option<"scratchpadBytes", "scratchpad-bytes", "unsigned", "65536",
           "Bytes of a scratchpad that buffers may take">,
    Option<"vectorWidth", "vector-width", "unsigned", "4",
           "Elements that a vector unit is issued each cycle">,
    Option<"fifoDepth", "fifo-depth", "unsigned", "16",
           "Words that a FIFO of the hardware holds">,
    Option<"linkBytes", "link-bytes", "unsigned", "16",
           "Bytes that a link moves each cycle">,
    Option<"globalBytes", "global-bytes", "unsigned", "64",
           "Bytes that global memory moves each cycle">,
    Option<"globalLatency", "global-latency", "unsigned", "50",
           "Cycles until global memory answers">,
    Option<"burstBytes", "burst-bytes", "unsigned", "128",
           "Bytes that a reader or a writer moves at a time">,
    Option<"crossbars", "crossbars", "unsigned", "0", "Crossbars of a tile">,
    Option<"crossbarRows", "crossbar-rows", "unsigned", "128",
           "Rows of a crossbar">,
    Option<"crossbarColumns", "crossbar-columns", "unsigned", "128",
           "Columns of a crossbar">,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Whether sums of floats keep their order">,
  ];
  let dependentDialects = ["::hilt::stream::StreamDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect"];
}

#endif // HILT_TO_STREAM_PASSES_TD
