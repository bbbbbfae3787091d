// The passes that take stencils in buffer form onto the mesh.

#ifndef HILT_STENCIL_TO_DEVICE_PASSES_TD
#define HILT_STENCIL_TO_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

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

def StencilDistributePass : Pass<"stencil-distribute"> {
  let summary = "Move time loops and applies into launches, on blocks";
  let description = [{
    Takes each `scf.for` that holds only applies and scalar arithmetic, and at
    most permutes its fields, and then each remaining apply. It chooses a
    partition and builds a `device.launch` that loads what is read into
    `halo.block`s, runs the same loop or apply on those, and stores what was
    written. An apply that it leaves is marked with the reason.
  }];
  let options = [
    Option<"columns", "columns", "unsigned", "1", "Columns of the mesh">,
    Option<"rows", "rows", "unsigned", "1", "Rows of the mesh">,
    Option<"vectorWidth", "vector-width", "unsigned", "1",
           "Elements that a vector unit is issued each cycle">,
  ];
  let dependentDialects = ["::hilt::halo::HaloDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def ConvertStencilToHaloPass : Pass<"convert-stencil-to-halo"> {
  let summary = "Turn applies on blocks into exchanges and the work of one tile";
  let description = [{
    A block becomes a scratchpad buffer, and its loads and stores become
    `device.copy`s of the tile's share. An apply becomes a `halo.exchange` for
    each field that it reads across a cut, and `linalg.generic`s that write
    straight into the view of its destination that the range gives.

    A sum of weighted taps folds each chunk into that view. Any other body
    copies the chunks into ghost cells, and is computed after the last.
  }];
  let options = [
    Option<"chunks", "chunks", "unsigned", "1",
           "Pieces in which a face is exchanged">,
  ];
  let dependentDialects = ["::hilt::halo::HaloDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect"];
}

def ConvertHaloToDevicePass : Pass<"convert-halo-to-device"> {
  let summary = "Lower exchanges to streams, copies and fences";
  let description = [{
    Each face gets a stream, a DMA channel at either end and a receive buffer
    of one chunk. The ops of a second region that commutes are dealt out between
    the sends, so that the vector unit works while the core issues runs.
  }];
  let options = [
    Option<"fifoElements", "fifo-elements", "unsigned", "1",
           "Elements that a stream's FIFO holds">,
  ];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // HILT_STENCIL_TO_DEVICE_PASSES_TD
