// The pass that takes the sparsifier's loops onto the mesh.

#ifndef HILT_SPARSE_TO_DEVICE_PASSES_TD
#define HILT_SPARSE_TO_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertSparseLoopsToDevicePass : Pass<"convert-sparse-loops-to-device"> {
  let summary = "Spread the sparsifier's loops over the tiles and their units";
  let description = [{
    Takes each nest of loops that the sparsifier emitted. One that goes through
    the levels of a single tensor becomes a `device.launch` whose tiles share out
    the entries, load them in chunks, and compute on the vector unit or the
    crossbars. Of any other nest, the tiles' cores share out the outer loop if
    its steps are independent. A nest that it leaves is marked with the reason.
  }];
  let options = [
    Option<"columns", "columns", "unsigned", "1", "Columns of the mesh">,
    Option<"rows", "rows", "unsigned", "1", "Rows of the mesh">,
    Option<"scratchpadBytes", "scratchpad-bytes", "unsigned", "65536",
           "Bytes of a scratchpad that buffers may take">,
    Option<"vectorWidth", "vector-width", "unsigned", "4",
           "Elements that a vector unit is issued each cycle">,
    Option<"linkBytes", "link-bytes", "unsigned", "16",
           "Bytes that a link moves each cycle">,
    Option<"globalBytes", "global-bytes", "unsigned", "64",
           "Bytes that global memory moves each cycle">,
    Option<"crossbars", "crossbars", "unsigned", "0", "Crossbars of a tile">,
    Option<"crossbarRows", "crossbar-rows", "unsigned", "128",
           "Rows of a crossbar">,
    Option<"crossbarColumns", "crossbar-columns", "unsigned", "128",
           "Columns of a crossbar">,
    Option<"adcCount", "adc-count", "unsigned", "16",
           "Columns that a crossbar converts each cycle">,
    Option<"chunkEntries", "chunk-entries", "unsigned", "0",
           "About the most entries of a chunk; 0 to choose">,
    Option<"wholeRows", "whole-rows", "bool", "false",
           "Give each tile as many rows, and not as much work">,
    Option<"doubleBuffer", "double-buffer", "bool", "true",
           "Allow transfers to overlap with computing">,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Keep the order of every reduction of floats">,
  ];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // HILT_SPARSE_TO_DEVICE_PASSES_TD
