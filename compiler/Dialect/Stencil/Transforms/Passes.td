// The passes that take stencil programs from value form to loops.

#ifndef HILT_STENCIL_PASSES_TD
#define HILT_STENCIL_PASSES_TD

include "mlir/Pass/PassBase.td"

def StencilInferShapesPass : Pass<"stencil-infer-shapes"> {
  let summary = "Give every temp the bounds that its users need";
  let description = [{
    Bounds flow backwards from stores. A temp gets the hull of what its users
    need and of the bounds that it has; one that nothing needs keeps its `?`.
    The pass fails if that would read outside a field.
  }];
}

def StencilNormalizePass : Pass<"stencil-normalize"> {
  let summary = "Remove the spellings that later passes need not know";
  let description = [{
    - Equal casts and external loads of one value become one, so that a field
      has one name. A write-back of a field to its own memory goes.
    - A `stencil.reduce`, which has no observable effect, goes.
    - A `stencil.store_result` that always holds a value is unwrapped.
    - An unrolled apply is rolled up again, if every point of its tile computes
      the same function of its own surroundings.
  }];
}

def StencilBufferizePass : Pass<"stencil-bufferize"> {
  let summary = "Turn the value form into the buffer form";
  let description = [{
    Needs inferred shapes. Leaves no temp, load, store, combine or buffer: only
    applies with `outs` and `to`, whose grids are fields with bounds. A result
    is written straight into the field that it is stored to where no one could
    tell, and otherwise into a `stencil.alloc` outside all sequential loops,
    from where another apply copies it.

    Afterwards no two `outs` of an apply share memory, and an `outs` field
    shares memory with an argument only if it is that very value and is read
    pointwise. So the points of an apply can be computed in any order.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def ConvertStencilToLoopsPass
    : Pass<"convert-stencil-to-loops", "::mlir::ModuleOp"> {
  let summary = "Lower the buffer form to scf and memref";
  let description = [{
    Takes what `stencil-bufferize` leaves. Every field becomes the
    identity-layout memref of its shape, in signatures and control flow too, and
    a `builtin.unrealized_conversion_cast` between the two disappears. A `?`
    argument or result of a function without callers gets the shape of its
    cast.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::ub::UBDialect"];
}

#endif // HILT_STENCIL_PASSES_TD
