// The pass that runs graphs of streams on the mesh.

#ifndef HILT_STREAM_TO_DEVICE_PASSES_TD
#define HILT_STREAM_TO_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertStreamsToDevicePass
    : Pass<"convert-streams-to-device", "::mlir::ModuleOp"> {
  let summary = "Run each graph as a launch, with a tile for each stage";
  let description = [{
    Readers and writers become runs of the DMA on the tile of their stage. Every
    FIFO must have been given its depth.
  }];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // HILT_STREAM_TO_DEVICE_PASSES_TD
