// The ops of the device dialect.

#ifndef HILT_DEVICE_OPS_TD
#define HILT_DEVICE_OPS_TD

include "compiler/Dialect/Device/IR/DeviceBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Device_Op<string mnemonic, list<Trait> traits = []>
    : Op<Device_Dialect, mnemonic, traits>;

// Queues, events and registers: what keeps these ops alive and in order.
def Device_Units : Resource<"::hilt::device::UnitsResource">;
def Device_UsesUnits : MemoryEffects<[MemWrite<Device_Units>]>;
// While the core sleeps, queued work reads and writes any memory.
def Device_Sleeps : MemoryEffects<[MemRead, MemWrite]>;

def Device_Channel : ConfinedAttr<I32Attr, [AttrConstraint<
    CPred<"::hilt::device::isChannel($_self)">, "that names a DMA channel">]>;
def Device_Event : ConfinedAttr<I32Attr, [AttrConstraint<
    CPred<"::hilt::device::isEvent($_self)">,
    "that names an event which the runtime leaves free">]>;
defvar Device_MaxTag = 1023;
def Device_Tag : ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<Device_MaxTag>]>;
def Device_Burst : ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<8191>]>;
def Device_MeshSide : ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<256>]>;

// What the units move, and what has a size in the scratchpad.
defvar Device_Scalars = [AnyInteger, Index, AnyFloat];

class Device_ScratchpadOf<Type memref> : ConfinedType<memref,
    [CPred<"::hilt::device::isScratchpad($_self)">],
    memref.summary # " in the scratchpad", "::mlir::MemRefType">;
def Device_Buffer : Device_ScratchpadOf<StaticShapeMemRefOf<Device_Scalars>>;
def Device_StreamMemRef : ConfinedType<AnyStridedMemRef,
    [CPred<"::hilt::device::isStream($_self)">], "memref of a stream",
    "::mlir::MemRefType">;

//===----------------------------------------------------------------------===//
// The mesh
//===----------------------------------------------------------------------===//

def Device_LaunchOp : Device_Op<"launch", [AffineScope, NoTerminator,
    SingleBlock, RecursiveMemoryEffects]> {
  let summary = "Runs a region on a rectangle of tiles and waits for them";
  let description = [{
    Tile (0, 0) forks the region onto the first `columns` by `rows` tiles, itself
    included. The block's arguments are the tile's column and row. The region may
    use any value from above, and sees all earlier stores to global memory. The
    op ends when the units of every tile are idle. By then each event must be
    back at zero and each stream drained. Scratchpad contents do not outlive it.

    Inside, a linalg op on scratchpad memrefs belongs to the queue of the
    vector unit, like `device.vector`. One with a single, parallel loop may also
    take stream views, each as one operand.

    ```mlir
    device.launch 4 by 2 {
    ^bb0(%x: index, %y: index):
      ...
    }
    ```
  }];
  let arguments = (ins Device_MeshSide:$columns, Device_MeshSide:$rows);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$columns `by` $rows attr-dict-with-keyword $region";
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "unsigned":$columns, "unsigned":$rows)>];
  let extraClassDeclaration = [{
    ::mlir::Value getX() { return getBody()->getArgument(0); }
    ::mlir::Value getY() { return getBody()->getArgument(1); }
  }];
  let hasVerifier = 1;
}

def Device_LaunchFuncOp : Device_Op<"launch_func", [Device_Sleeps,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "A launch whose region has become a function";
  let description = [{
    The function takes the tile's column and row, and then the arguments.
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Device_MeshSide:$columns,
                       Device_MeshSide:$rows, Variadic<AnyType>:$arguments);
  let assemblyFormat = [{
    $columns `by` $rows $callee `(` $arguments `)` attr-dict
    (`:` type($arguments)^)?
  }];
}

def Device_TilesOp : Device_Op<"tiles", [Pure]> {
  let summary = "A rectangle of tiles, bounds included";
  let arguments = (ins Index:$xFirst, Index:$yFirst, Index:$xLast, Index:$yLast);
  let results = (outs Device_TilesType:$result);
  let assemblyFormat = [{
    ` ` `(` $xFirst `,` $yFirst `)` `to` `(` $xLast `,` $yLast `)` attr-dict
  }];
  let builders = [OpBuilder<(ins "::mlir::Value":$x, "::mlir::Value":$y), [{
    build($_builder, $_state, x, y, x, y);
  }]>];
}

def Device_BarrierOp : Device_Op<"barrier", [Device_Sleeps]> {
  let summary = "Sleeps until all tiles of the launch are here, with idle units";
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

def Device_BufferOp : Device_Op<"buffer", [Pure]> {
  let summary = "A scratchpad allocation that has been given its place";
  let description = [{
    `offset` counts bytes from the start of the space that launches share.
  }];
  let arguments = (ins ConfinedAttr<I32Attr, [IntNonNegative]>:$offset);
  let results = (outs Device_Buffer:$result);
  let assemblyFormat = "`at` $offset attr-dict `:` type($result)";
}

def Device_StreamViewOp : Device_Op<"stream_view", [Pure]> {
  let summary = "Gives a shape to the next elements of a stream";
  let description = [{
    The view holds nothing, and can be used any number of times.

    ```mlir
    %face = device.stream_view(%n) : memref<?x16xf32, #device.stream<2>>
    ```
  }];
  let arguments = (ins Variadic<Index>:$dynamicSizes);
  let results = (outs Device_StreamMemRef:$result);
  let assemblyFormat = "`(` $dynamicSizes `)` attr-dict `:` type($result)";
  let builders = [OpBuilder<(ins "unsigned":$stream, "::mlir::Type":$element,
      "::llvm::ArrayRef<::mlir::OpFoldResult>":$sizes)>];
  let hasVerifier = 1;
}

def Device_StreamOpenOp : Device_Op<"stream_open", [Device_UsesUnits]> {
  let summary = "Empties a stream of this tile and grants its producer credits";
  let description = [{
    The FIFO holds `capacity` bytes, in `backing` if that is given. `channel` of
    tile (`x`, `y`) may then send it `bytes` in all; they are 0 if no DMA channel
    is the producer. Before a second stream names the same channel of the same
    tile, the first must have received all its bytes. The harness knows the
    stream by its `tag`.
  }];
  let arguments = (ins
      Device_StreamAttr:$stream, Index:$capacity, Index:$bytes, Index:$x,
      Index:$y, Device_Channel:$channel,
      Arg<Optional<Device_Buffer>, "", [MemRead, MemWrite]>:$backing,
      OptionalAttr<Device_Tag>:$tag);
  let assemblyFormat = [{
    $stream `capacity` $capacity `bytes` $bytes `from` `(` $x `,` $y `)`
    `channel` $channel (`tag` $tag^)? attr-dict
    (`backing` $backing^ `:` type($backing))?
  }];
  let builders = [OpBuilder<(ins "unsigned":$stream, "::mlir::Value":$capacity,
      "::mlir::Value":$bytes, "::mlir::Value":$x, "::mlir::Value":$y,
      "unsigned":$channel, CArg<"::mlir::Value", "{}">:$backing), [{
    build($_builder, $_state, StreamAttr::get($_builder.getContext(), stream),
          capacity, bytes, x, y, channel, backing, ::mlir::IntegerAttr());
  }]>];
  let extraClassDeclaration =
      "static constexpr unsigned MaxTag = " # !cast<string>(Device_MaxTag) # ";";
}

//===----------------------------------------------------------------------===//
// DMA
//===----------------------------------------------------------------------===//

class Device_TransferOp<string mnemonic>
    : Device_Op<mnemonic, [Device_UsesUnits]> {
  let arguments = (ins
      Arg<StridedMemRefOf<Device_Scalars>, "", [MemRead]>:$source,
      Arg<StridedMemRefOf<Device_Scalars>, "", [MemWrite]>:$target,
      Device_Channel:$channel,
      Optional<Device_TilesType>:$peers,
      OptionalAttr<Device_Event>:$arrival,
      OptionalAttr<Device_Burst>:$burst);
  let assemblyFormat = [{
    $source `to` $target (`on` $peers^)? `channel` $channel
    (`arrival` $arrival^)? (`burst` $burst^)? attr-dict
    `:` type($source) `to` type($target)
  }];
  let builders = [OpBuilder<(ins "::mlir::Value":$source,
      "::mlir::Value":$target, "unsigned":$channel,
      CArg<"::mlir::Value", "{}">:$peers), [{
    build($_builder, $_state, source, target, channel, peers,
          ::mlir::IntegerAttr(), ::mlir::IntegerAttr());
  }]>, OpBuilder<(ins "::mlir::Value":$source, "::mlir::Value":$target,
      "unsigned":$channel, "::mlir::Value":$peers, "unsigned":$arrival), [{
    build($_builder, $_state, source, target, channel, peers,
          $_builder.getI32IntegerAttr(arrival), ::mlir::IntegerAttr());
  }]>];
  let hasVerifier = 1;
}

def Device_CopyOp : Device_TransferOp<"copy"> {
  let summary = "Queues a copy between strided views on a DMA channel";
  let description = [{
    The views have one shape, which may be empty, and do not overlap. With
    `peers` the target is on each of those tiles instead of this one. The event
    `arrival` counts the bytes written, on the tile that has the target. Global
    memory can be one end of a copy without peers. With a `burst`, each run moves
    that many bytes at a time, once a stream has all of them or room for all.

    ```mlir
    device.copy %face to %halo on %east channel 1 arrival 3
        : memref<?x8xf32, strided<[80, 1]>, #device.scratchpad>
        to memref<?x8xf32, #device.scratchpad>
    ```
  }];
}

def Device_DmaOp : Device_TransferOp<"dma"> {
  let summary = "Queues one contiguous run on a DMA channel";
  let description = [{
    A `device.copy` whose views have rank 1 and stride 1, and are not empty.
  }];
}

def Device_SignalOp : Device_Op<"signal", [Device_UsesUnits]> {
  let summary = "Adds to an event of some tiles, behind a channel's earlier runs";
  let arguments = (ins Device_Event:$event, Index:$count,
                       Device_TilesType:$peers, Device_Channel:$channel);
  let assemblyFormat = "$event `,` $count `on` $peers `channel` $channel attr-dict";
}

def Device_PipelineOp : Device_Op<"pipeline", [NoTerminator, SingleBlock,
    RecursiveMemoryEffects]> {
  let summary = "Loads, computes and stores a number of independent items";
  let description = [{
    Each region runs `slices` times for each of `count` items. It takes the
    item's number, the slice's, and the item's scratchpad buffers, which the op
    allocates. The regions only queue copies and vector work: all that one has
    queued for an item is done before the next begins on that item.

    If the op is `overlapped`, the regions take turns slice by slice, each on
    another item. The queues are short, so it takes such turns to keep them all
    filled. A buffer then exists once for each region from the first that uses
    it to the last.

    ```mlir
    device.pipeline %blocks slices 8 overlapped load {
    ^bb0(%item: index, %slice: index, %in: !block, %out: !block):
      ...
    } compute {
      ...
    } store {
      ...
    }
    ```
  }];
  let arguments = (ins Index:$count,
                       ConfinedAttr<I32Attr, [IntPositive]>:$slices,
                       UnitAttr:$overlapped);
  let regions = (region SizedRegion<1>:$load, SizedRegion<1>:$compute,
                        SizedRegion<1>:$store);
  let assemblyFormat = [{
    $count `slices` $slices (`overlapped` $overlapped^)? attr-dict-with-keyword
    `load` $load `compute` $compute `store` $store
  }];
  let skipDefaultBuilders = 1;
  let builders = [
    // The blocks have their arguments and no ops.
    OpBuilder<(ins "::mlir::Value":$count, "unsigned":$slices,
                   "bool":$overlapped, "::mlir::TypeRange":$buffers)>
  ];
  let extraClassDeclaration = [{
    /// A region's arguments.
    struct Stage {
      explicit Stage(::mlir::Region &region);

      ::mlir::Value item, slice;
      ::mlir::ValueRange buffers;
    };
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Waiting
//===----------------------------------------------------------------------===//

def Device_WaitOp : Device_Op<"wait", [Device_Sleeps]> {
  let summary = "Sleeps until an event has a count, then takes that count";
  let arguments = (ins Device_Event:$event, Index:$count);
  let assemblyFormat = "$event `,` $count attr-dict";
}

def Device_FenceOp : Device_Op<"fence", [Device_Sleeps]> {
  let summary = "Sleeps until some units of this tile have finished their queues";
  let description = [{
    `stores` are the core's own stores to global memory.

    ```mlir
    device.fence channels [0, 1] vector
    ```
  }];
  let arguments = (ins OptionalAttr<DenseI32ArrayAttr>:$channels,
                       UnitAttr:$vector, UnitAttr:$crossbars, UnitAttr:$stores);
  let assemblyFormat = [{
    (`channels` $channels^)? (`vector` $vector^)? (`crossbars` $crossbars^)?
    (`stores` $stores^)? attr-dict
  }];
  let builders = [OpBuilder<(ins "::hilt::device::UnitSet":$units)>];
  let extraClassDeclaration = [{ UnitSet getUnits(); }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Computing
//===----------------------------------------------------------------------===//

def Device_RampOp : Device_Op<"ramp", [Pure]> {
  let summary = "A source of `device.vector` that counts instead of loading";
  let description = [{
    At each point, `start` plus the point's indices times the steps. There is a
    step for each dimension of the destination.
  }];
  let arguments = (ins Index:$start, Variadic<Index>:$steps);
  let results = (outs Device_RampType:$result);
  let assemblyFormat = "$start `steps` `[` $steps `]` attr-dict";
}

def Device_LaneMemRef : StridedMemRefOf<[F32, F64, I32, Index, I8, I1]>;
def Device_Width : ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<63>]>;

def Device_VectorOp : Device_Op<"vector", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Queues one descriptor on the vector unit";
  let description = [{
    Computes `kind` of the sources at each point of `target`, `width` points a
    cycle. The target has at most three dimensions, and may be empty. A source is
    a scalar, a ramp, or a memref of the target's shape; a stride of 0 broadcasts.
    A truth value or an index is an i32. A move between i32 and f32 keeps the
    bits. No point may read what another writes.

    An i8 or i1 element is a byte. It is read with zeros above it, or with its
    sign by the sources whose positions are listed as `signed`. It is written
    truncated, unless the op says how to `saturate` it.

    With `reduce`, the target's last stride is 0, and each row writes one result:
    the sum of the products for `fma`, and else `kind` of all values of the first
    source, in no fixed order. The last source is the scalar identity.

    ```mlir
    device.vector fma f32 (%tap, %weight, %sum) into %sum width 4
        : (memref<8x64xf32, strided<[66, 1]>, #device.scratchpad>, f32,
           memref<8x64xf32, #device.scratchpad>)
        -> memref<8x64xf32, #device.scratchpad>
    ```
  }];
  let arguments = (ins
      Device_VectorKindAttr:$kind, Device_LaneTypeAttr:$laneType,
      Variadic<AnyTypeOf<[F32, F64, I32, Device_RampType,
                          Device_LaneMemRef]>>:$sources,
      Device_LaneMemRef:$target, Device_Width:$width,
      OptionalAttr<Device_RelationAttr>:$relation, UnitAttr:$reduce,
      OptionalAttr<DenseI32ArrayAttr>:$signedSources,
      OptionalAttr<Device_SaturationAttr>:$saturation);
  let assemblyFormat = [{
    (`reduce` $reduce^)? $kind $laneType (`is` $relation^)? ` ` `(` $sources `)`
    (`signed` $signedSources^)? `into` $target (`saturate` $saturation^)?
    `width` $width attr-dict
    `:` `(` type($sources) `)` `->` type($target)
  }];
  let builders = [OpBuilder<(ins "::hilt::device::VectorKind":$kind,
      "::hilt::device::LaneType":$laneType, "::mlir::ValueRange":$sources,
      "::mlir::Value":$target, "unsigned":$width,
      "::hilt::device::RelationAttr":$relation), [{
    build($_builder, $_state, kind, laneType, sources, target, width, relation,
          /*reduce=*/false, /*signedSources=*/nullptr, /*saturation=*/nullptr);
  }]>];
  let hasVerifier = 1;
}

def Device_MoveOp : Device_Op<"move", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Queues one descriptor that copies or fills rows of any element";
  let description = [{
    The last dimension of the views is a contiguous row, which the vector unit
    takes as words of 1, 4 or 8 bytes, at any alignment. A row must be a whole
    number of them. There are at most two more dimensions, or three if a row is
    just one word. A source that is an i64 gives every word its low bytes.

    ```mlir
    device.move %window to %patches word 8 width 4
        : memref<6x3x24xi8, strided<[8, 64, 1]>, #device.scratchpad>
        to memref<6x3x24xi8, #device.scratchpad>
    ```
  }];
  let arguments = (ins
      AnyTypeOf<[I64, Device_ScratchpadOf<AnyStridedMemRef>]>:$source,
      Device_ScratchpadOf<AnyStridedMemRef>:$target, I32Attr:$word,
      Device_Width:$width);
  let assemblyFormat = [{
    $source `to` $target `word` $word `width` $width attr-dict
    `:` type($source) `to` type($target)
  }];
  let extraClassDeclaration = [{
    /// Whether a row is known to be one word, and so takes no loop.
    bool hasRowsOfOneWord();
  }];
  let hasVerifier = 1;
}

def Device_GatherOp : Device_Op<"gather", [Device_UsesUnits]> {
  let summary = "Queues one descriptor that looks indices up in a table";
  let description = [{
    Sets each point of `target` to the element of `table` at that point's index,
    one point a cycle. The indices are read `width` at a time. Elements are
    extended and truncated as by `device.vector`.
  }];
  let arguments = (ins
      Arg<Device_ScratchpadOf<Device_LaneMemRef>, "", [MemRead]>:$table,
      Arg<Device_ScratchpadOf<StridedMemRefOf<[I32, Index]>>, "",
          [MemRead]>:$indices,
      Arg<Device_ScratchpadOf<Device_LaneMemRef>, "", [MemWrite]>:$target,
      Device_Width:$width);
  let assemblyFormat = [{
    $table `[` $indices `]` `into` $target `width` $width attr-dict
    `:` type($table) `[` type($indices) `]` `->` type($target)
  }];
  let hasVerifier = 1;
}

def Device_CrossbarProgramOp : Device_Op<"crossbar_program", [Device_UsesUnits]> {
  let summary = "Queues the writing of weights into a crossbar";
  let arguments = (ins
      Index:$crossbar,
      Arg<Device_ScratchpadOf<MemRefRankOf<[I8], [2]>>, "", [MemRead]>:$weights,
      UnitAttr:$isSigned);
  let assemblyFormat = [{
    $crossbar `with` (`signed` $isSigned^)? $weights attr-dict `:` type($weights)
  }];
  let hasVerifier = 1;
}

def Device_CrossbarMultiplyOp : Device_Op<"crossbar_multiply", [Device_UsesUnits]> {
  let summary = "Queues the product of some vectors with a crossbar's weights";
  let description = [{
    Overwrites each row of `sums` with that row of `inputs` times the weights,
    and then adds 1 to the event `done`. No view is empty.
  }];
  let arguments = (ins
      Index:$crossbar,
      Arg<Device_ScratchpadOf<MemRefRankOf<[I8], [2]>>, "", [MemRead]>:$inputs,
      Arg<Device_ScratchpadOf<MemRefRankOf<[I32], [2]>>, "", [MemWrite]>:$sums,
      UnitAttr:$isSigned, OptionalAttr<Device_Event>:$done);
  let assemblyFormat = [{
    $crossbar `by` (`signed` $isSigned^)? $inputs `into` $sums (`done` $done^)?
    attr-dict `:` type($inputs) `into` type($sums)
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

def Device_ConfigureOp : Device_Op<"configure", [Device_UsesUnits]> {
  let summary = "Sets a descriptor register, which keeps its value";
  let description = [{ `address` is an offset in the register map. }];
  let arguments = (ins I32Attr:$address, I32:$value);
  let assemblyFormat = "$address `,` $value attr-dict";
}

def Device_CommandOp : Device_Op<"command", [Device_Sleeps]> {
  let summary = "Stores to a register that queues a descriptor or waits";
  let arguments = (ins I32Attr:$address, I32:$value);
  let assemblyFormat = "$address `,` $value attr-dict";
}

#endif // HILT_DEVICE_OPS_TD
