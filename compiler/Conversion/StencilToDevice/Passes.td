// The passes that take stencils in buffer form onto the mesh.

#ifndef HILT_STENCIL_TO_DEVICE_PASSES_TD
#define HILT_STENCIL_TO_DEVICE_PASSES_TD

include "compiler/Conversion/Utils/Options.td"

def StencilLinearizePass : Pass<"stencil-linearize"> {
  let summary = "Rewrite a linear apply as a sum of weighted taps";
  let description = [{
    Where the one f32 or f64 result of an apply is linear in its accesses, the
    body becomes a chain of `math.fma` with one link for each point that it
    reads. Weights are whatever is the same at all points: constants, scalar
    operands and ops on them. This reorders and contracts arithmetic.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
}

def StencilIsolateFarTapsPass : Pass<"stencil-isolate-far-taps"> {
  let summary = "Read a thin, distant slab of a field through a copy";
  let description = [{
    A periodic boundary reads the far side of its field, whose blocks would need
    ghosts across the whole domain. This copies the slab that is read, in its
    place, to a field of its own. Only that one then has such ghosts, and they
    are as thin as it is. A tap is far if it reaches more than 8 points, and more
    than twice the thickness of its apply's range.
  }];
}

defvar StrictFpOption = Option<"strictFp", "strict-fp", "bool", "false",
    "Keep the order of each sum's terms">;

defvar LayoutOptions = [
  ColumnsOption,
  RowsOption,
  VectorWidthOption<"1">,
  ScratchpadBytesOption<"1U << 31">,
  LinkBytesOption,
  ListOption<"block", "block", "unsigned",
             "The most points of a block on each axis, or 0 for no limit">,
  Option<"fuse", "fuse", "bool", "true",
         "Let consecutive applies share a launch">,
  StrictFpOption,
];

def StencilDistributePass : Pass<"stencil-distribute"> {
  let summary = "Move time loops and applies into launches, on blocks";
  let description = [{
    Takes each `scf.for` that holds only applies and scalar arithmetic, and at
    most permutes its fields, and then each remaining run of applies. It chooses
    a partition and builds a `device.launch` that loads what is read into
    `halo.block`s, runs the same loop or applies on those, and stores what was
    written.

    An apply that the mesh cannot compute is marked with the reason. Those whose
    blocks do not fit the mesh or the scratchpads are left to `stencil-tile`.
  }];
  let options = LayoutOptions # [
    Option<"chunks", "chunks", "unsigned", "1",
           "Pieces in which a face will be exchanged">,
    Option<"ring", "ring", "bool", "false",
           "Give the boundary to border tiles, which compute nothing">,
  ];
  let dependentDialects = ["::hilt::halo::HaloDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def StencilTilePass : Pass<"stencil-tile"> {
  let summary = "Run applies block by block, out of global memory";
  let description = [{
    Takes the applies outside launches, and deals the blocks of their domain out
    to the tiles. In a `device.pipeline`, each tile loads a block with its halo,
    computes it and stores it. Tiles exchange nothing.

    Consecutive applies share a launch where that is quicker, and where no block
    would load what another stores. A producer then also computes the halo that
    its consumers read. If not even one point fits the scratchpad, or a block of
    the given shape, the program is infeasible.
  }];
  let options = LayoutOptions # [
    GlobalBytesOption,
    Option<"doubleBuffer", "double-buffer", "bool", "true",
           "Load and store other blocks while one is computed">,
  ];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def ConvertStencilToHaloPass : Pass<"convert-stencil-to-halo"> {
  let summary = "Turn applies on blocks into exchanges and the work of one tile";
  let description = [{
    A block becomes a scratchpad buffer, and its loads and stores become
    `device.copy`s of the tile's share. An apply becomes `linalg.generic`s, and
    `halo.exchange`s for the fields that it reads across a cut. The last of these
    yields the results, for the views of the destinations that the range gives.

    Chunks are copied into the ghost cells of their block, once for all applies
    up to its next write. If the block has none, the apply must be a sum of
    weighted taps, and folds each chunk into its result.
  }];
  let options = [
    Option<"chunks", "chunks", "unsigned", "1",
           "Pieces in which a face is exchanged">,
    StrictFpOption,
  ];
  let dependentDialects = ["::hilt::halo::HaloDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def ConvertHaloToDevicePass : Pass<"convert-halo-to-device"> {
  let summary = "Lower exchanges to streams, copies and fences";
  let description = [{
    Each face gets a stream, a DMA channel at either end and a receive buffer
    of one chunk. The ops of a second region that commutes are dealt out between
    the sends, so that the vector unit works while the core issues runs. Any
    yields that are left are materialised first.
  }];
  let options = [
    Option<"fifoElements", "fifo-elements", "unsigned", "1",
           "Elements that a stream's FIFO holds">,
  ];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // HILT_STENCIL_TO_DEVICE_PASSES_TD
