// The passes that take linalg ops on global memory onto the mesh.

#ifndef HILT_LINALG_TO_DEVICE_PASSES_TD
#define HILT_LINALG_TO_DEVICE_PASSES_TD

include "compiler/Conversion/Utils/Options.td"

class LinalgToDevicePass<string flag> : Pass<flag> {
  list<Option> meshOptions = [
    ColumnsOption,
    RowsOption,
    ScratchpadBytesOption<>,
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
    `device.launch`, into which go a fill or a copy that initialises the sums,
    and an elementwise op that alone consumes them. An op that it leaves is
    marked with the reason, if it reduces.
  }];
  let options = !listconcat(meshOptions, [
    CrossbarsOption<"4">,
    CrossbarRowsOption,
    CrossbarColumnsOption,
    AdcCountOption,
    VectorWidthOption<>,
    LinkBytesOption,
    GlobalBytesOption,
    Option<"tileRows", "tile-rows", "unsigned", "0",
           "The most input vectors of a chunk; 0 to choose">,
    Option<"tileColumns", "tile-columns", "unsigned", "0",
           "The most columns of weights in a round; 0 to choose">,
    Option<"tileDepth", "tile-depth", "unsigned", "0",
           "The most rows of weights in a round; 0 to choose">,
    Option<"replication", "replication", "unsigned", "0",
           "The most copies of a weight; 0 to choose">,
    Option<"depthSplit", "depth-split", "unsigned", "0",
           "The most tiles that add to one sum; 0 to choose">,
    Option<"packGroups", "pack-groups", "unsigned", "0",
           "The most batches on the diagonal of one matrix; 0 to choose">,
    Option<"doubleBuffer", "double-buffer", "bool", "true",
           "Whether transfers overlap products">,
    Option<"fuse", "fuse", "bool", "true",
           "Whether the op that consumes the sums joins the launch">,
  ]);
}

def ConvertLinalgToDevicePass : LinalgToDevicePass<"convert-linalg-to-device"> {
  let summary = "Run linalg ops on the vector units";
  let description = [{
    Takes each linalg op on buffers whose indices are linear in its loops and
    whose body only computes scalars, except plain moves. It becomes a
    `device.launch` that cuts the loops into boxes and deals them to the tiles,
    each of which loads a box's footprints, runs a `linalg.generic` on them and
    stores the results. A fill or a copy that initialises a result is folded into
    the launch. A reduction with few results may be split over the tiles. An op
    that it leaves is marked with the reason.
  }];
  let options = !listconcat(meshOptions, [
    VectorWidthOption<>,
    LinkBytesOption,
    GlobalBytesOption,
    Option<"tilePoints", "tile-points", "unsigned", "0",
           "The most points of a box; 0 for any number">,
    Option<"doubleBuffer", "double-buffer", "bool", "true",
           "Allow transfers to overlap with computing">,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Keep the order of every reduction of floats">,
  ]);
}

def ConvertCopiesToDevicePass : LinalgToDevicePass<"convert-copies-to-device"> {
  let summary = "Run fills and copies of global memory on the DMA channels";
  let description = [{
    Takes each linalg op on buffers that only moves values: a fill, a copy, a
    transposition or a broadcast. It becomes a `device.launch` whose tiles pass
    boxes through their scratchpads. An op that is too small to repay a launch,
    or whose ends may overlap, is marked with the reason.
  }];
  let options = meshOptions;
}

#endif // HILT_LINALG_TO_DEVICE_PASSES_TD
