// The passes that take stencil programs from value form to loops.

#ifndef HILT_STENCIL_PASSES_TD
#define HILT_STENCIL_PASSES_TD

include "mlir/Pass/PassBase.td"

// See CodeBudget.h for how operations are counted.
def Stencil_MaxOpsOption : Option<"maxOps", "max-ops", "unsigned", "1024",
    "Operations in all applies together, beyond which no change may add any">;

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
    - A loop that permutes memrefs or `?` fields, and views them all alike,
      carries the views instead.
    - A `stencil.reduce`, which has no observable effect, goes.
    - A `stencil.store_result` that always holds a value is unwrapped.
    - An unrolled apply is rolled up again, if every point of its tile computes
      the same function of its own surroundings.
  }];
}

def StencilInlinePass : Pass<"stencil-inline"> {
  let summary = "Recompute an apply in the applies that read it";
  let description = [{
    Takes what `stencil-normalize` leaves. A producer's block is copied into a
    consumer once for each distinct offset, and common subexpressions are
    shared. The producer goes when it has no other user. No range changes, so
    every store writes what it did before.

    A result stays stored if it passes through a `stencil.buffer` or a
    `stencil.combine`, may be absent, or is read by a `stencil.dyn_access`. So
    do those of a producer that is in another block, is unrolled, or holds a
    loop, a `stencil.dyn_access` or an operation with effects.
  }];
  let options = [Stencil_MaxOpsOption];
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

// The next three passes take what `stencil-bufferize` leaves, and keep both its
// contract and every bit of the results. They leave an apply untouched unless
// its operands are scalars and fields of f32, f64, i32, i8 or i1, as on the mesh.

def StencilSplitTilesPass : Pass<"stencil-split-tiles"> {
  let summary = "Turn an unrolled apply into rolled ones";
  let description = [{
    Each function that the points of a tile compute gets an apply. Its range is
    the bounding box of the points that have this function, and its results are
    absent at the others. An apply with effects in its block stays.
  }];
  let options = [
    Option<"maxPoints", "max-points", "unsigned", "64",
           "The most points in a tile">,
    Stencil_MaxOpsOption
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def StencilExpandDynAccessPass : Pass<"stencil-expand-dyn-access"> {
  let summary = "Turn dynamic accesses into selects among static ones";
  let description = [{
    On each axis the candidates are the offsets that the access promises, or,
    if its coordinate follows from the point's own, those that it really has.
    Loops are unrolled first. Where a candidate would leave the field, the range
    is cut into boxes, each with an apply of its own. What a box reads from more
    than 8 points away, as across a periodic boundary, is first copied next to
    it. An apply stays if it is unrolled, or if `stencil-predicate` could not
    finish the work.
  }];
  let options = [
    Option<"maxPoints", "max-points", "unsigned", "125",
           "The most candidates of an access">,
    Option<"maxBoxes", "max-boxes", "unsigned", "27",
           "The most boxes that a range is cut into">,
    Stencil_MaxOpsOption
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def StencilPredicatePass : Pass<"stencil-predicate"> {
  let summary = "Turn the block of an apply into straight-line code";
  let description = [{
    - An `scf.for` with constant bounds is unrolled.
    - An `scf.if` or `scf.index_switch` becomes selects. A divisor is 1 where
      its branch is not taken.
    - An absent element becomes the destination's old value, and an output that
      is always absent goes.

    An apply stays untouched if that would leave anything but static accesses,
    indices and scalar operations without regions or effects.
  }];
  let options = [Stencil_MaxOpsOption];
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
