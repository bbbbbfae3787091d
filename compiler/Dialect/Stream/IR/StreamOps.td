// The ops of the stream dialect.

#ifndef HILT_STREAM_OPS_TD
#define HILT_STREAM_OPS_TD

include "compiler/Dialect/Stream/IR/StreamBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Stream_Op<string mnemonic, list<Trait> traits = []>
    : Op<Stream_Dialect, mnemonic, traits>;
class Stream_GraphMember<string mnemonic, list<Trait> traits = []>
    : Stream_Op<mnemonic, !listconcat(traits, [HasParent<"GraphOp">])>;

def Stream_Count : ConfinedAttr<I64Attr, [IntPositive]>;
def Stream_Position : ConfinedAttr<I64Attr, [IntNonNegative]>;
def Stream_Sizes : ConfinedAttr<DenseI64ArrayAttr, [
    DenseArrayMinCt<1>, DenseArrayStrictlyPositive<DenseI64ArrayAttr>]>;
def Stream_Layout : Attr<CPred<"::hilt::stream::isStaticLayout($_self)">,
                         "static strided layout"> {
  let storageType = "::mlir::StridedLayoutAttr";
  let returnType = "::mlir::StridedLayoutAttr";
  let convertFromStorage = "$_self";
}

def Stream_GraphOp : Stream_Op<"graph", [NoTerminator, SingleBlock,
    NoRegionArguments, RecursiveMemoryEffects]> {
  let summary = "Runs its processes at once, and waits for them";
  let description = [{
    Each stage has a tile, in a rectangle of that `height`. With `copies`, so many
    rectangles share out the rows of all stages.

    ```mlir
    stream.graph on #machine copies 4 {
      %x = stream.read "arg0" %a at 0 : memref<64xf32> -> <64, f32>
      %in = stream.fifo %x from 0 : <64, f32> -> <64, f32>
      %y = stream.stage "negf0" loops [64] ...
      %out = stream.fifo %y from 0 : <64, f32> -> <64, f32>
      stream.write %out to %b sizes [64] layout strided<[1]>
          : <64, f32> to memref<64xf32>
    }
    ```
  }];
  let arguments = (ins Stream_MachineAttr:$machine,
                       DefaultValuedOptionalAttr<Stream_Count, "1">:$copies,
                       DefaultValuedOptionalAttr<Stream_Count, "1">:$height);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    `on` qualified($machine) (`copies` $copies^)? (`height` $height^)?
    attr-dict-with-keyword $region
  }];
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "MachineAttr":$machine), [{
    $_state.getOrAddProperties<Properties>().machine = machine;
    $_state.addRegion()->emplaceBlock();
  }]>];
  let hasRegionVerifier = 1;
}

def Stream_ReadOp : Stream_GraphMember<"read"> {
  let summary = "Reads a range of global memory";
  let description = [{
    Here and in the other ops, an offset into a memref counts elements from the
    start of its allocation.
  }];
  let arguments = (ins StrAttr:$label, Arg<AnyStridedMemRef, "", [MemRead]>:$buffer,
                       Stream_Position:$offset);
  let results = (outs Stream_FlowType:$result);
  let assemblyFormat = [{
    $label $buffer `at` $offset attr-dict `:` type($buffer) `->` type($result)
  }];
  let extraClassDeclaration = [{ FifoOp getFifo(); }];
  let hasVerifier = 1;
}

def Stream_WriteOp : Stream_GraphMember<"write"> {
  let summary = "Writes a stage's result to global memory";
  let description = [{
    The elements go, in row-major order, to a view of the given sizes and
    layout. Unless that is one contiguous run, its rows are those of the stage.
  }];
  let arguments = (ins Stream_FlowType:$flow,
                       Arg<AnyStridedMemRef, "", [MemWrite]>:$buffer,
                       Stream_Sizes:$sizes, Stream_Layout:$layout);
  let assemblyFormat = [{
    $flow `to` $buffer `sizes` $sizes `layout` $layout attr-dict
    `:` type($flow) `to` type($buffer)
  }];
  let extraClassDeclaration = [{
    bool isContiguous();
    FifoOp getFifo();
  }];
  let hasVerifier = 1;
}

def Stream_FifoOp : Stream_GraphMember<"fifo", [NoMemoryEffect]> {
  let summary = "Carries a flow to one consumer";
  let description = [{
    The consumer sees the part of the source that begins at `skip`, and drops
    the rest. `depth` counts words of the machine's vector width.
  }];
  let arguments = (ins Stream_FlowType:$source, Stream_Position:$skip,
                       OptionalAttr<StrAttr>:$label,
                       OptionalAttr<Stream_Count>:$depth);
  let results = (outs Stream_FlowType:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$source), [{
    build($_builder, $_state, source.getType(), source, /*skip=*/0,
          ::mlir::StringAttr(), ::mlir::IntegerAttr());
  }]>];
  let assemblyFormat = [{
    ($label^)? $source `from` $skip (`depth` $depth^)? attr-dict
    `:` type($source) `->` type($result)
  }];
  let extraClassDeclaration = [{
    /// Null for a reader, and for a writer.
    StageOp getProducer();
    StageOp getConsumer();
    /// Null for a stage.
    ReadOp getReader();
    WriteOp getWriter();
    /// The elements that are dropped at the end.
    int64_t getTail();
    int64_t getWordBytes();
  }];
  let hasVerifier = 1;
}

def Stream_StageOp : Stream_GraphMember<"stage", [AttrSizedOperandSegments,
    SingleBlock, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Computes flows from flows, some rows at a time";
  let description = [{
    Runs its body at each point of nested loops. A *row* is one iteration of the
    outermost loop, and a *step* is `step` rows. There is a layout for each input
    and then for each result, which gives its element at each point.

    An input is a FIFO, a scalar, or a memref, which the stage loads before it
    starts. Several inputs may be taps of one FIFO; what rows share of it stays
    in a line buffer. The body takes an element of each input.

    If some loops are listed in `reduces`, the last inputs are what the results
    start from, and the body takes the results so far in their place. Elements
    of a result that no point writes are `padding`.

    A `staged` op collects what a step gives to other stages in a buffer, and
    forwards it in bulk. With `crossbars`, the body is `sum + ext(a) * ext(b)`,
    and the second input holds the weights.

    ```mlir
    %d = stream.stage "subf0" loops [63] step 16
        ins(%in, %in : !stream.flow<64, f32>, !stream.flow<64, f32>)
        layouts [strided<[1], offset: 1>, strided<[1]>, strided<[1]>]
        -> !stream.flow<63, f32> {
    ^bb0(%next: f32, %this: f32):
      %0 = arith.subf %next, %this : f32
      stream.yield %0 : f32
    }
    ```
  }];
  let arguments = (ins
      StrAttr:$label, Stream_Sizes:$sizes,
      DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">:$reduces,
      Variadic<AnyType>:$inputs, Optional<AnyType>:$padding,
      TypedArrayAttrBase<Stream_Layout, "layouts">:$layouts,
      DefaultValuedOptionalAttr<Stream_Count, "1">:$step, UnitAttr:$staged,
      UnitAttr:$crossbars);
  let results = (outs Variadic<Stream_FlowType>:$outputs);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $label `loops` $sizes (`reduces` $reduces^)? (`step` $step^)?
    (`staged` $staged^)? (`crossbars` $crossbars^)?
    (`ins` `(` $inputs^ `:` type($inputs) `)`)?
    (`padding` `(` $padding^ `:` type($padding) `)`)?
    `layouts` $layouts `->` type($outputs) attr-dict-with-keyword $region
  }];
  let extraClassDeclaration = [{
    int64_t getRows() { return getSizes().front(); }
    bool isReduction(unsigned loop) {
      return llvm::is_contained(getReduces(), loop);
    }
    /// Whether the results are complete only after the last row.
    bool reducesRows() { return isReduction(0); }

    Walk getInputWalk(unsigned input);
    Walk getOutputWalk(unsigned output);
    /// Each once, in the order of the inputs, and of the results.
    llvm::SmallVector<FifoOp> getInputFifos();
    llvm::SmallVector<FifoOp> getOutputFifos();
    /// The range of each memref among the inputs that the stage loads.
    llvm::MapVector<::mlir::Value, Interval> getLoadedRanges();
    /// For the result of an input FIFO, or one of this op's results.
    Rows getRowsOf(::mlir::Value flow);
    /// The elements of such a flow that pass in a whole step.
    int64_t countStepElements(::mlir::Value flow);
    /// Whether some result has elements before or after those of the rows.
    bool givesMoreThanRows();
    /// The most elements that a row has of one flow.
    int64_t getWidestPitch();
    /// The stages of the graph that come before this one.
    int64_t getNumber();
    MachineAttr getMachine();
  }];
  let hasVerifier = 1;
}

def Stream_IndexOp : Stream_Op<"index", [Pure]> {
  let summary = "The iteration of a loop of the stage around it";
  let arguments = (ins Stream_Position:$loop);
  let results = (outs Index:$result);
  let assemblyFormat = "$loop attr-dict";
  let hasVerifier = 1;
}

def Stream_YieldOp : Stream_Op<"yield", [Pure, Terminator,
    HasParent<"StageOp">]> {
  let summary = "Gives an element of each result of a stage";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

#endif // HILT_STREAM_OPS_TD
