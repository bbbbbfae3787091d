// The passes that bring any dense kernel to the control core, in their order.

#ifndef HILT_TRANSFORMS_PASSES_TD
#define HILT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def DropFastMathPass : Pass<"drop-fast-math"> {
  let summary = "Clear every fast-math flag";
  let description = [{
    Folders, conversions and LLVM then keep to IEEE arithmetic in the order of
    the source. It must run before anything is folded.
  }];
}

def ReportWorkPass : Pass<"report-work", "::mlir::ModuleOp"> {
  let summary = "Remark on the work from which bound_cycles follows";
  let description = [{
    Gives the operations that need a lane, those that a crossbar could do, and
    the bytes of global memory that must be read and written.
  }];
}

def PrepareTensorsPass : Pass<"prepare-tensors", "::mlir::ModuleOp"> {
  let summary = "Bring tensor ops to destination style, for One-Shot Bufferize";
  let description = [{
    Pads, generates, concats, packs and softmaxes become plain linalg ops and
    slices. A splat constant that an op writes into becomes a `linalg.fill`. The
    entry's tensor arguments are marked read-only, so they come back unchanged.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::tensor::TensorDialect"];
}

def NormalizeBuffersPass : Pass<"normalize-buffers"> {
  let summary = "Leave one way to allocate a buffer, and one to copy it";
  let description = [{
    A `memref.alloca` becomes a `memref.alloc`, because the stack is small and
    private to a tile. A `memref.dealloc` goes, because later passes decide how
    long buffers live. A `memref.copy` becomes a `linalg.copy`, which can be
    offloaded like any other linalg op.
  }];
  let dependentDialects = ["::mlir::linalg::LinalgDialect"];
}

def ReportCoreOpsPass : Pass<"report-core-ops"> {
  let summary = "Remark on each linalg op and stencil apply outside a launch";
  let description = [{
    The remark gives the reason that an offload pass left in `hilt.declined`.
  }];
}

def BindArgumentsPass : Pass<"bind-arguments", "::mlir::ModuleOp"> {
  let summary = "Turn the entry function into hilt_main, which takes nothing";
  let description = [{
    Argument i becomes the external global `hilt_argument_<i>`, of rank 0 for a
    scalar. For result i, the function writes the address of the row-major
    elements, and then the sizes, to `hilt_result_<i>`. The linker gives all
    these their addresses.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect"];
}

def ConvertCoreLinalgToLoopsPass : Pass<"convert-core-linalg-to-loops"> {
  let summary = "Lower the linalg ops outside launches to loops";
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def PlaceBuffersPass : Pass<"place-buffers", "::mlir::ModuleOp"> {
  let summary = "Give buffers fixed places in global memory";
  let description = [{
    A `memref.alloc` of the entry function becomes an uninitialised global if
    its shape is static and no two of its instances can live at once. The pass
    fails if the globals do not fit in global memory.
  }];
}

def FreeBuffersPass : Pass<"free-buffers", "::mlir::ModuleOp"> {
  let summary = "Free the buffers that remain on the heap";
  let description = [{
    Runs upstream's ownership-based deallocation, except that nothing is freed
    when the entry function returns: the host has yet to read the results.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def CheckCoreTypesPass : Pass<"check-core-types"> {
  let summary = "Refuse types and constants that the core's back end cannot take";
}

def LowerGathersPass : Pass<"lower-gathers"> {
  let summary = "Spell tensor.gather and tensor.scatter element by element";
  let description = [{
    Upstream can neither bufferize nor lower these two ops.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def LowerDynamicReshapesPass : Pass<"lower-dynamic-reshapes"> {
  let summary = "Spell out the strides of an expand_shape into several open sizes";
  let description = [{
    Upstream's `expand-strided-metadata` crashes if one dimension expands into
    more than one of dynamic size. Such an op becomes a `memref.reinterpret_cast`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def LowerFloatClassesPass : Pass<"lower-float-classes"> {
  let summary = "Spell math.isinf and math.isnormal as comparisons";
  let description = [{
    Upstream converts only `math.isnan` and `math.isfinite` to LLVM.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def LowerAssertionsPass : Pass<"lower-assertions", "::mlir::ModuleOp"> {
  let summary = "Make each cf.assert halt the tile with a code of its own";
  let description = [{
    The messages take no room on the device. They go to the module's
    `hilt.assertions`, in the order of their codes.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::scf::SCFDialect"];
}

def ExpandCoreOpsPass : Pass<"expand-core-ops", "::mlir::ModuleOp"> {
  let summary = "Expand the math, arith and vector ops that LLVM lacks";
  let description = [{
    Math functions without an exact LLVM intrinsic become calls to the runtime.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::ub::UBDialect",
                           "::mlir::vector::VectorDialect"];
}

def ConvertCoreToLLVMPass : Pass<"convert-core-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert to the LLVM dialect, with a 32-bit index";
  let description = [{
    Upstream's passes cannot all be told the width of an index. This one runs
    their patterns together, and fails on the first op that is left.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // HILT_TRANSFORMS_PASSES_TD
