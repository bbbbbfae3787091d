// The passes that take linalg ops on global memory onto the mesh.

#ifndef HILT_LINALG_TO_DEVICE_PASSES_TD
#define HILT_LINALG_TO_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

class LinalgToDevicePass<string flag> : Pass<flag> {
  list<Option> meshOptions = [
    Option<"columns", "columns", "unsigned", "1", "Columns of the mesh">,
    Option<"rows", "rows", "unsigned", "1", "Rows of the mesh">,
    Option<"scratchpadBytes", "scratchpad-bytes", "unsigned", "65536",
           "Bytes of a scratchpad that buffers may take">,
  ];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def ConvertContractionsToDevicePass
    : LinalgToDevicePass<"convert-contractions-to-device"> {
  let summary = "Run sums of int8 products on the crossbars";
  let description = [{
    Takes each linalg op on buffers that adds products of two extended i8 values
    to an i32, and whose indices are linear in its loops. It becomes a
    `device.launch` in which each tile owns blocks of the result, so that no sum
    crosses tiles. A zero fill or a copy that initialises the result is folded
    into the launch. An op that it leaves is marked with the reason, if it
    reduces two inputs.
  }];
  let options = !listconcat(meshOptions, [
    Option<"crossbars", "crossbars", "unsigned", "4", "Crossbars of a tile">,
    Option<"crossbarRows", "crossbar-rows", "unsigned", "128",
           "Rows of a crossbar">,
    Option<"crossbarColumns", "crossbar-columns", "unsigned", "128",
           "Columns of a crossbar">,
    Option<"adcCount", "adc-count", "unsigned", "16",
           "Columns that a crossbar converts each cycle">,
    Option<"vectorWidth", "vector-width", "unsigned", "4",
           "Elements that a vector unit is issued each cycle">,
    Option<"linkBytes", "link-bytes", "unsigned", "16",
           "Bytes that a link moves each cycle">,
    Option<"globalBytes", "global-bytes", "unsigned", "64",
           "Bytes that global memory moves each cycle">,
  ]);
}

def ConvertCopiesToDevicePass : LinalgToDevicePass<"convert-copies-to-device"> {
  let summary = "Run fills and copies of global memory on the DMA channels";
  let description = [{
    Takes each linalg op on buffers that only moves values: a fill, a copy, a
    transposition or a broadcast. It becomes a `device.launch` whose tiles pass
    pieces through their scratchpads. An op that is too small to repay a launch,
    or whose ends may overlap, is marked with the reason.
  }];
  let options = meshOptions;
}

#endif // HILT_LINALG_TO_DEVICE_PASSES_TD
