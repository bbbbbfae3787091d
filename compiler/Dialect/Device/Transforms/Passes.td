// The passes that lower launches, in their order.

#ifndef HILT_DEVICE_PASSES_TD
#define HILT_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

def VectorizePass : Pass<"device-vectorize"> {
  let summary = "Turn the elementwise linalg ops of launches into descriptors";
  let description = [{
    Each op of a body becomes one or two descriptors; what is the same at all
    points stays on the core. A body with intermediate values is run piece by
    piece, through temporaries that all ops of the launch share.
  }];
  let options = [
    Option<"width", "width", "unsigned", "1", "Elements issued each cycle">,
    Option<"temporaryElements", "temporary-elements", "unsigned", "512",
           "The most elements that a temporary holds">,
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def SplitCopiesPass : Pass<"device-split-copies"> {
  let summary = "Split each strided copy into the fewest contiguous runs";
  let description = [{
    A run spans the inner dimensions that are contiguous at both ends; where
    that depends on dynamic sizes or strides, the program decides. The other
    dimensions become loops, so the code does not grow with the shape.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def PlaceScratchpadPass : Pass<"device-place-scratchpad"> {
  let summary = "Give each scratchpad allocation its place";
  let description = [{
    A buffer lives until a `memref.dealloc` in its own block, or else to the end
    of its launch, and takes the lowest gap among those that live with it. Work
    that uses a buffer must have been fenced before the buffer is freed. A launch
    that needs more than `bytes` is infeasible.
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
