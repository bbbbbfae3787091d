// The passes that lower launches, in their order.

#ifndef HILT_DEVICE_PASSES_TD
#define HILT_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerPipelinesPass : Pass<"device-lower-pipelines"> {
  let summary = "Turn each pipeline into loops, buffers and fences";
  let description = [{
    An overlapped pipeline makes two more turns than it has items. In each, the
    three regions work on three consecutive items, and one fence ends it. The
    loop carries the copies of each buffer, and hands them from stage to stage.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def SimplifyFloatsPass : Pass<"device-simplify-floats"> {
  let summary = "Fuse products into sums, and spare divisions, in launches";
  let description = [{
    In the body of each `linalg.generic`, a product whose only use is a sum or a
    difference joins it in a `math.fma`, and a division by a value that is the
    same at all points becomes a multiplication. Arithmetic that leads to a
    comparison or is rounded to a whole number keeps its roundings, since there
    the last bit can change the result by any amount. A quotient of f32 that is
    rounded to the nearest whole number comes, exactly, from a product in f64.
  }];
  let options = [
    Option<"strictFp", "strict-fp", "bool", "false",
           "Make only those changes that keep every bit of every result">,
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
}

def ExpandOpsPass : Pass<"device-expand-ops"> {
  let summary = "Spell the ops that the vector unit lacks in those that it has";
  let description = [{
    Works on the bodies of the linalg ops of launches. Transcendental functions
    of f32 are approximated within a few units in the last place, for all
    arguments; every other expansion is exact. Ops whose result is the same at
    all points move out of the body as they are.
  }];
  let options = [
    Option<"maxOps", "max-ops", "unsigned", "0",
           "Expand nothing more once all bodies together have this many ops; "
           # "0 for no limit">,
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
}

def VectorizePass : Pass<"device-vectorize"> {
  let summary = "Turn the linalg ops of launches into descriptors";
  let description = [{
    Each op of a body becomes up to three descriptors; what is the same at all
    points is computed once, on the core. An op that the lanes lack runs in a
    loop on the core, with a remark. A body with intermediate values is run
    piece by piece, through temporaries in a buffer that all ops of the launch
    share. A copy or a fill moves whole words.

    The loops take the order with the fewest estimated cycles. Reduction loops
    run in their own order around the descriptors, unless the body ends in an
    associative op and it is quicker to have the unit reduce rows.
  }];
  let options = [
    Option<"width", "width", "unsigned", "1", "Elements issued each cycle">,
    Option<"temporaryElements", "temporary-elements", "unsigned", "512",
           "The most elements that a temporary holds">,
    Option<"scratchpadBytes", "scratchpad-bytes", "int64_t", "0",
           "The space for all buffers of a launch, which pieces shrink to fit; "
           # "0 for no limit">,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Keep the order of sums and products of floats">,
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def SplitCopiesPass : Pass<"device-split-copies"> {
  let summary = "Split each strided copy into the fewest contiguous runs";
  let description = [{
    A run spans all dimensions that are contiguous at both ends, in whatever
    order they stand; where that depends on dynamic sizes or strides, the program
    decides. The other dimensions become loops, merged where one continues
    another, so the code does not grow with the shape. A stream is read or
    written in row-major order.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def PlaceScratchpadPass : Pass<"device-place-scratchpad"> {
  let summary = "Give each scratchpad allocation its place";
  let description = [{
    A buffer lives from its first use until its last one is known to be done,
    which for queued work takes a fence of its unit, and through all of a loop
    that uses it. One that other tiles write lives through the whole launch. A
    `memref.dealloc` in a buffer's own block vouches, whatever its uses, that
    those allocated later can take its place. Buffers that never live together
    share their bytes. A launch that needs more than `bytes` is infeasible.
  }];
  let options = [
    Option<"bytes", "bytes", "int64_t", "0", "The space for buffers">,
  ];
}

def OutlineLaunchesPass : Pass<"device-outline-launches", "::mlir::ModuleOp"> {
  let summary = "Turn the region of each launch into a function";
  let description = [{
    Constants, globals and views of them are computed again in the function. Any
    other value from above becomes an argument.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect"];
}

def LowerToRegistersPass : Pass<"device-lower-to-registers"> {
  let summary = "Spell descriptors, waits and fences as stores to registers";
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect"];
}

def ReuseRegistersPass : Pass<"device-reuse-registers"> {
  let summary = "Drop stores of values that descriptor registers already hold";
  let description = [{
    A register that a loop sets once, to an invariant value, is set before the
    loop instead. Each command must find every register that it reads set since
    the command before it, as `device-lower-to-registers` leaves them.
  }];
}

def LowerToCorePass : Pass<"device-lower-to-core", "::mlir::ModuleOp"> {
  let summary = "Replace what is left of the dialect by stores and runtime calls";
  let description = [{
    Register ops become volatile stores, buffers become views of one global in
    the scratchpad, and a launch passes its arguments through a mailbox there.
  }];
  let options = [
    Option<"columns", "columns", "unsigned", "1", "Columns of the mesh">,
    Option<"rows", "rows", "unsigned", "1", "Rows of the mesh">,
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::memref::MemRefDialect"];
}

#endif // HILT_DEVICE_PASSES_TD
