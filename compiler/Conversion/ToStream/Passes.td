// The pass that makes graphs of streams out of ops on global memory.

#ifndef HILT_TO_STREAM_PASSES_TD
#define HILT_TO_STREAM_PASSES_TD

include "compiler/Conversion/Utils/Options.td"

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
    ColumnsOption,
    RowsOption,
    ScratchpadBytesOption<>,
    VectorWidthOption<>,
    Option<"fifoDepth", "fifo-depth", "unsigned", "16",
           "Words that a FIFO of the hardware holds">,
    LinkBytesOption,
    GlobalBytesOption,
    Option<"globalLatency", "global-latency", "unsigned", "50",
           "Cycles until global memory answers">,
    Option<"burstBytes", "burst-bytes", "unsigned", "128",
           "Bytes that a reader or a writer moves at a time">,
    CrossbarsOption<"0">,
    CrossbarRowsOption,
    CrossbarColumnsOption,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Whether sums of floats keep their order">,
  ];
  let dependentDialects = ["::hilt::stream::StreamDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect"];
}

#endif // HILT_TO_STREAM_PASSES_TD
