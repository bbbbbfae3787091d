// The pass that takes the sparsifier's loops onto the mesh.

#ifndef HILT_SPARSE_TO_DEVICE_PASSES_TD
#define HILT_SPARSE_TO_DEVICE_PASSES_TD

include "compiler/Conversion/Utils/Options.td"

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
    ColumnsOption,
    RowsOption,
    ScratchpadBytesOption<>,
    VectorWidthOption<>,
    LinkBytesOption,
    GlobalBytesOption,
    CrossbarsOption<"0">,
    CrossbarRowsOption,
    CrossbarColumnsOption,
    AdcCountOption,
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
