// The passes that bring any kernel to the control core. Each has a source
// of its name in the folder of its section, where they stand in their order.

#ifndef HILT_TRANSFORMS_PASSES_TD
#define HILT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

//===----------------------------------------------------------------------===//
// Specialize
//===----------------------------------------------------------------------===//

def NormalizeKernelPass : Pass<"normalize-kernel", "::mlir::ModuleOp"> {
  let summary = "Respell the types and buffers that upstream cannot lower";
  let description = [{
    Transform scripts go, and integers become signless. Buffers that are constant,
    strided or unranked get a plain form. A copy within one buffer passes through a
    temporary. Like the next two passes, this one folds nothing, for the host
    reference starts from the result too.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect"];
}

def NormalizeTensorsPass : Pass<"normalize-tensors"> {
  let summary = "Respell ops on tensors that upstream refuses or gets wrong";
  let description = [{
    A pad whose body may fail is evaluated only on its border. A linalg op that
    writes part of its destination keeps the rest, and a select may choose between
    shapes. `tensor.bitcast`, a softmax on buffers, a `to_tensor` without `restrict`
    and a `materialize_in_destination` of tensors get forms that bufferize. Concats
    of sparse tensors, and elementwise ops that give one, keep their encodings.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def NormalizeVectorsPass : Pass<"normalize-vectors"> {
  let summary = "Respell vector ops that upstream refuses or gets wrong";
  let description = [{
    A transfer or gather takes its mask as an operand, since a `vector.mask` has no
    room for a cast or a copy. A contraction's factors get the type of its sums.
    Loads and stores of several dimensions become transfers. Elements such as i1 go
    through bytes, which LLVM does not pack, or else are refused.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::tensor::TensorDialect"];
}

def DropFastMathPass : Pass<"drop-fast-math"> {
  let summary = "Clear every fast-math flag";
  let description = [{
    Folders, conversions and LLVM then keep to IEEE arithmetic in the order of
    the source. It must run before anything is folded.
  }];
}

def DropMemorySpacesPass : Pass<"drop-memory-spaces", "::mlir::ModuleOp"> {
  let summary = "Move a kernel's buffers to global memory, whatever space they name";
  let description = [{
    Any tile may come to work on a buffer, and launches stage through the
    scratchpads what they need, in pieces that fit. A remark names each buffer
    that moves. A kernel with launches of its own is left alone.
  }];
}

def SeparateRankReductionsPass : Pass<"separate-rank-reductions"> {
  let summary = "Split each subview that both steps and drops dimensions in two";
  let description = [{
    Upstream tells which dimensions a `memref.subview` drops by their strides,
    and crashes where steps other than 1 have changed those.
  }];
}

def LowerGathersPass : Pass<"lower-gathers"> {
  let summary = "Spell tensor.gather and tensor.scatter element by element";
  let description = [{
    Upstream can neither bufferize nor lower these two ops.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}

def KeepLoopSizesOpenPass : Pass<"keep-loop-sizes-open"> {
  let summary = "Copy the first value of a tensor that may change its size in a loop";
  let description = [{
    Upstream's canonicalisation gives a tensor that a loop carries the static shape
    of its first value, whether or not the loop keeps that shape.
  }];
  let dependentDialects = ["::mlir::bufferization::BufferizationDialect"];
}

def MarkNestedIndicesPass : Pass<"mark-nested-indices"> {
  let summary = "Give each linalg.index in nested linalg ops its depth";
  let description = [{
    CSE would otherwise take the index of the inner op for that of the outer.
  }];
}

def ReportWorkPass : Pass<"report-work", "::mlir::ModuleOp"> {
  let summary = "Remark on the work from which bound_cycles follows";
  let description = [{
    Gives the operations that need a lane, those that a crossbar could do, and
    the bytes of global memory that must be read and written.
  }];
}

//===----------------------------------------------------------------------===//
// Sparse
//===----------------------------------------------------------------------===//

def FoldReencodingsPass : Pass<"fold-reencodings", "::mlir::ModuleOp"> {
  let summary = "Let linalg ops read an argument in the format that it is stored in";
  let description = [{
    An argument that is stored in another format than it declares reaches its
    users through an unrealized cast with the attribute `hilt.reencoded`. Each
    linalg op that the sparsifier can give any format reads the argument instead,
    and other ops read a conversion. If the argument has grown to whole blocks,
    the dense operands are padded to match. It is infeasible to change which
    zeros are stored, if some op can tell.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::tensor::TensorDialect"];
}

def NormalizeSparseOpsPass : Pass<"normalize-sparse-ops", "::mlir::ModuleOp"> {
  let summary = "Respell ops on sparse tensors that upstream refuses or gets wrong";
  let description = [{
    Named ops become generic, and each use of an empty tensor gets one of its own.
    The type of a slice gives its bounds. A cast that opens or closes a size becomes
    a call, and a select a branch. A dense product that is sampled gets the form
    that upstream fuses. Prints and deallocations go, and files are refused.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def CheckSparseSizesPass : Pass<"check-sparse-sizes"> {
  let summary = "Refuse sparse results that no tile could store";
  let description = [{
    A size must fit an index, blocks must divide it, and the dense levels must fit
    global memory.
  }];
}

def DensifyUnknownOpsPass : Pass<"densify-unknown-ops", "::mlir::ModuleOp"> {
  let summary = "Let ops that the sparsifier does not know work on dense copies";
  let description = [{
    Their sparse operands and results are converted, with a remark that says why.
    An op that computes a sparse result from dense values alone needs none.
  }];
}

def NormalizeSparseLinalgPass : Pass<"normalize-sparse-linalg", "::mlir::ModuleOp"> {
  let summary = "Give generic ops on sparse tensors forms that upstream lowers rightly";
  let description = [{
    An op that inserts starts from an empty tensor, and one that updates values from
    a copy. A size of just one block is left open. A reduction into a sparse tensor
    moves from a loop or a branch into a function.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def ScheduleSparseLoopsPass : Pass<"schedule-sparse-loops", "::mlir::ModuleOp"> {
  let summary = "Run `--sparse-reinterpret-map`, and keep the meaning of `linalg.index`";
  let description = [{
    Upstream gives a generic op a loop for each level, in the order of the levels,
    but leaves the loops' numbers in its body as they were.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::sparse_tensor::SparseTensorDialect"];
}

def SparsifyLinalgPass : Pass<"sparsify-linalg", "::mlir::ModuleOp"> {
  let summary = "Run upstream's sparsifier, and leave dense ops on tensors";
  let description = [{
    Each op with a sparse input and a dense result gets a buffer of its own to
    store into, so that the loops change no tensor. A sparse result with the entries
    of the one sparse input starts as a copy of that, and the loops store its values.
    An op for which the sparsifier emits no loops is an error that gives the cause.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::sparse_tensor::SparseTensorDialect",
                           "::mlir::tensor::TensorDialect"];
}

def MendNarrowIndicesPass : Pass<"mend-narrow-indices"> {
  let summary = "Read narrow positions and coordinates as unsigned, and check stores";
  let description = [{
    Upstream's insertions and conversions extend the sign of an index of 8 or 16 bits,
    and let one wrap. Each `arith.index_cast` of such a width is taken for theirs;
    `--normalize-sparse-ops` has respelt the kernel's own.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect"];
}

def MendSliceFiltersPass : Pass<"mend-slice-filters"> {
  let summary = "Correct how the sparsifier's loops skip the entries before a slice";
  let description = [{
    Upstream's loop over a slice ends at the second entry of a row that lies before
    the slice, and so loses the row. The host reference is corrected too.
  }];
}

def BindSparseStoragePass : Pass<"bind-sparse-storage", "::mlir::ModuleOp"> {
  let summary = "Leave only the arrays of sparse tensors in the entry's signature";
  let description = [{
    Runs after `--sparse-tensor-codegen`. The arrays of an argument get the lengths
    that the entry's `hilt.sparse_inputs` gives, and its storage specifier becomes
    constants. Those of a result are cut to their lengths, and its specifier
    becomes an array of the sizes of its levels.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect"];
}

def ExpandGrowthPass : Pass<"expand-growth"> {
  let summary = "Replace each `memref.realloc` by a copy into a buffer that stays";
  let description = [{
    Each insertion into a sparse tensor may replace any of its arrays. To track who
    owns them would cost a hundred times as much as the insertion, so they are never
    freed. They double, and so take at most four times their final length.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::memref::MemRefDialect"];
}

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

def ExpandZeroPointsPass : Pass<"expand-zero-points"> {
  let summary = "Bring sums of products of bytes to the form that crossbars take";
  let description = [{
    That form is `sum + ext(a) * ext(b)`, from i8 to i32. Zero points move into
    sums of `a` and of `b` and one elementwise op, which also converts to a sum
    of another width. A product on tensors first takes over the ops that widen
    its factors.
  }];
  let options = [
    Option<"strictFp", "strict-fp", "bool", "false",
           "Leave sums in floats, which round after each term, as they are">,
  ];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::tensor::TensorDialect"];
}

def FuseElementwisePass : Pass<"fuse-elementwise"> {
  let summary = "Fuse elementwise ops on tensors into their consumers";
  let description = [{
    A consumer is an elementwise op or a plain reduction, never a contraction or
    an op over windows. No work is repeated, be it under a broadcast or for
    several users. Splats and scalars move into bodies. A reshape moves out of
    the way of a fusion, and from between the sums of an int8 contraction and the
    elementwise op that reads them.
  }];
  let options = [
    Option<"maxOps", "max-ops", "unsigned", "48", "The most ops in a fused body">,
    Option<"maxOperands", "max-operands", "unsigned", "8",
           "The most operands of a fused op">,
  ];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::tensor::TensorDialect"];
}

def PrepareTensorsPass : Pass<"prepare-tensors", "::mlir::ModuleOp"> {
  let summary = "Bring tensor ops to destination style, for One-Shot Bufferize";
  let description = [{
    Pads, generates, concats, packs and softmaxes become plain linalg ops and
    slices, and a tensor of very many parts is put together in a buffer. A splat
    constant that is large, or that an op writes into, becomes a `linalg.fill`. The
    entry's tensor arguments are marked read-only, so they come back unchanged.
  }];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::tensor::TensorDialect"];
}

def PlanDestinationsPass : Pass<"plan-destinations"> {
  let summary = "Choose destinations that One-Shot Bufferize need not copy";
  let description = [{
    Each destination gets a `tensor.empty`, fill or broadcast of its own. An
    elementwise op reads a destination that must not change as an input. The op that
    computes a slice of a pad or a concat writes it in place, and a pad fills
    only its border if that is cheaper. CSE would undo much of this.
  }];
  let options = [
    Option<"fillBytes", "fill-bytes", "int64_t", "32768",
           "The bytes that a fill writes in the time that it takes to start one">,
  ];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::tensor::TensorDialect"];
}

def AllocateTensorsPass : Pass<"allocate-tensors"> {
  let summary = "Give each new tensor an explicit buffer in a memory space";
  let description = [{
    `tensor.pad`, `tensor.generate`, `tensor.from_elements`, `tensor.empty`,
    `bufferization.alloc_tensor` and a `vector.mask` that writes a tensor each
    get a `memref.alloc`, which One-Shot Bufferize then writes in place. An
    `alloc_tensor` that names a memory space keeps it.
  }];
  let options = [
    Option<"memorySpace", "memory-space", "std::string", [{""}],
           "An attribute, such as 1 or #device.scratchpad; none for global memory">,
  ];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::bufferization::BufferizationDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::tensor::TensorDialect"];
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

def FoldConstantsPass : Pass<"fold-constants", "::mlir::ModuleOp"> {
  let summary = "Evaluate the tensor ops that read only constants";
  let description = [{
    Slices, reshapes, pads, concats and linalg ops become constants, but for
    contractions, bodies with effects, and ops whose result is larger than what they
    read. So does a part of an elementwise body that is constant and smaller than the
    op. A subview of a constant global that a linalg op reads becomes a global of its
    own. An op that would exceed a limit stays, and is computed at run time.
  }];
  let options = [
    Option<"maxSteps", "max-steps", "int64_t", "int64_t{1} << 31",
           "The most scalar operations that the pass evaluates">,
    Option<"maxBytes", "max-bytes", "int64_t", "int64_t{1} << 30",
           "The most bytes of constants that the pass makes">,
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::tensor::TensorDialect"];
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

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

def ElideCopiesPass : Pass<"elide-copies", "::mlir::ModuleOp"> {
  let summary = "Remove the copies that only deliver a result";
  let description = [{
    Linalg ops that compute a temporary, only for it to be copied, write the
    copy's target instead. The entry function returns a contiguous view itself,
    and not a copy of it.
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

def PlaceBuffersPass : Pass<"place-buffers", "::mlir::ModuleOp"> {
  let summary = "Give buffers fixed places in global memory";
  let description = [{
    A `memref.alloc` of the entry function becomes an uninitialised global if
    its shape is static and no two of its instances can live at once. Buffers of
    one element type whose lives do not overlap share a global. The pass fails if
    the globals do not fit in global memory.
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

//===----------------------------------------------------------------------===//
// Core
//===----------------------------------------------------------------------===//

def ReportCoreOpsPass : Pass<"report-core-ops"> {
  let summary = "Remark on the work outside launches";
  let description = [{
    For a linalg op or a stencil apply, the remark gives the reason that an offload
    pass left in `hilt.declined`. A loop over single elements gets a remark, and
    the vector ops of a block share one.
  }];
}

def ConvertCoreLinalgToLoopsPass : Pass<"convert-core-linalg-to-loops"> {
  let summary = "Lower the linalg ops outside launches to loops";
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect",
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

def CheckCoreTypesPass : Pass<"check-core-types"> {
  let summary = "Refuse types and constants that the core's back end cannot take";
  let description = [{
    The core has floats of 16 to 64 bits, integers of up to 128 bits, vectors of up
    to 1024 elements, and an index of 32 bits.
  }];
}

def LowerFloatClassesPass : Pass<"lower-float-classes"> {
  let summary = "Spell math.isinf and math.isnormal as comparisons";
  let description = [{
    Upstream converts only `math.isnan` and `math.isfinite` to LLVM.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def ExpandCoreOpsPass : Pass<"expand-core-ops", "::mlir::ModuleOp"> {
  let summary = "Expand the math, arith and vector ops that LLVM lacks";
  let description = [{
    Math functions without an exact LLVM intrinsic become calls to the runtime.
    Masked loads and stores of many lanes become loops.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::ub::UBDialect",
                           "::mlir::vector::VectorDialect"];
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

def ConvertCoreToLLVMPass : Pass<"convert-core-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert to the LLVM dialect, with a 32-bit index";
  let description = [{
    Upstream's passes cannot all be told the width of an index. This one runs
    their patterns together, and fails on the first op that is left.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // HILT_TRANSFORMS_PASSES_TD
