// The passes that work on exchanges, in their order.

#ifndef HILT_HALO_PASSES_TD
#define HILT_HALO_PASSES_TD

include "mlir/Pass/PassBase.td"

def MaterializeStoresPass : Pass<"halo-materialize-stores"> {
  let summary = "Store what exchanges yield into their destinations";
  let description = [{
    A result is computed in the view of its destination instead of its own
    buffer, if no one could tell: once the result is first written, nothing may
    touch the destination's buffer, except that the first op may read each point
    as it writes it. Any other result is copied after the exchange. Buffers with
    different names are taken to be distinct. An exchange without faces dissolves.
  }];
  let dependentDialects = ["::mlir::linalg::LinalgDialect"];
}

def SkipBorderPass : Pass<"halo-skip-border"> {
  let summary = "Give border tiles a program that only serves their neighbours";
  let description = [{
    Splits a launch whose exchanges have a ring in two. The border tiles keep the
    loads and the exchanges, with any copies of chunks into ghost cells, which
    they may have to pass on. They drop all other linalg ops, the stores to
    global memory, and whatever only those needed. Stores must have been
    materialised.
  }];
  let dependentDialects = ["::mlir::scf::SCFDialect"];
}

#endif // HILT_HALO_PASSES_TD
