// The ops of the halo dialect.

#ifndef HILT_HALO_OPS_TD
#define HILT_HALO_OPS_TD

include "compiler/Dialect/Halo/IR/HaloBase.td"
include "compiler/Dialect/Stencil/IR/StencilTypes.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Halo_Op<string mnemonic, list<Trait> traits = []>
    : Op<Halo_Dialect, mnemonic, traits> {
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

def Halo_BlockOp : Halo_Op<"block"> {
  let summary = "A new field, of which each tile holds a block";
  let description = [{
    Only the points of `window` exist. A tile holds those of its cell in its
    scratchpad, and has room for `ghosts` further points below and above the
    cell on each axis. A `stencil.apply` on such fields is the work of all
    tiles: each computes the points of its cell.

    No apply writes a `read_only` block. A load fills its ghosts too, so it takes
    part in no exchange. Only such a block may be of lower rank than the
    partition; `along` then names the partition's axis for each of its own.

    ```mlir
    %u = halo.block #partition window <[-1], [9]> ghosts [1] [0]
        : !stencil.field<[-4,12]xf32>
    %c = halo.block #plane window <[0], [9]> ghosts [0] [1] read_only along [1]
        : !stencil.field<[-4,12]xf32>
    ```
  }];
  let arguments = (ins
      Halo_PartitionAttr:$partition, Stencil_BoundsAttr:$window,
      ConfinedAttr<DenseI64ArrayAttr,
                   [DenseArrayNonNegative<DenseI64ArrayAttr>]>:$ghostsBelow,
      ConfinedAttr<DenseI64ArrayAttr,
                   [DenseArrayNonNegative<DenseI64ArrayAttr>]>:$ghostsAbove,
      UnitAttr:$readOnly, OptionalAttr<DenseI64ArrayAttr>:$along);
  let results = (outs Res<Stencil_FieldType, "", [MemAlloc]>:$field);
  let assemblyFormat = [{
    $partition `window` $window `ghosts` $ghostsBelow $ghostsAbove
    (`read_only` $readOnly^)? (`along` $along^)? attr-dict
    `:` qualified(type($field))
  }];
  let extraClassDeclaration = [{
    /// `along`, or all axes without it.
    ::hilt::stencil::Point getAxes();
    /// On the axes of the partition.
    Ghosts getGhosts();
    /// The buffer that is large enough for the block of any tile.
    ::mlir::MemRefType getBufferType();
  }];
}

class Halo_TransferOp<string mnemonic>
    : Halo_Op<mnemonic, [AllTypesMatch<["source", "target"]>]> {
  let arguments = (ins Arg<Stencil_FieldType, "", [MemRead]>:$source,
                       Arg<Stencil_FieldType, "", [MemWrite]>:$target,
                       Stencil_BoundsAttr:$range);
  let assemblyFormat = [{
    $source `to` $target `on` $range attr-dict `:` qualified(type($source))
  }];
}

def Halo_LoadOp : Halo_TransferOp<"load"> {
  let summary = "Copies a range from a field in global memory to its blocks";
}

def Halo_StoreOp : Halo_TransferOp<"store"> {
  let summary = "Copies a range from the blocks to a field in global memory";
}

//===----------------------------------------------------------------------===//
// The exchange
//===----------------------------------------------------------------------===//

def Halo_FaceOp : Halo_Op<"face", [Pure]> {
  let summary = "Describes one direction of an exchange";
  let description = [{
    Each tile receives points of shape `sizes` from its neighbour on `side` of
    `axis`, and sends the view `outgoing` to the opposite neighbour, whose
    `sizes` are therefore that view's. Where there is no neighbour, the shape is
    empty. No tile's shape exceeds `bound`.

    ```mlir
    %west = halo.face low 0 receive [%depth, %rows, %length] within [1, 8, 64]
        send %lastPlane : memref<?x?x64xf32, ..., #device.scratchpad>
    ```
  }];
  let arguments = (ins
      Halo_SideAttr:$side, ConfinedAttr<I32Attr, [IntNonNegative]>:$axis,
      Variadic<Index>:$sizes,
      ConfinedAttr<DenseI64ArrayAttr,
                   [DenseArrayStrictlyPositive<DenseI64ArrayAttr>]>:$bound,
      StridedMemRefOf<[F32, F64, I32, I8, I1]>:$outgoing);
  let results = (outs Halo_FaceType:$result);
  let assemblyFormat = [{
    `` $side $axis `receive` ` ` `[` $sizes `]` `within` $bound `send` $outgoing
    attr-dict `:` type($outgoing)
  }];
  let extraClassDeclaration = [{
    unsigned getChunkAxis();
    /// What a chunk is to the first region of an exchange.
    ::mlir::MemRefType getChunkType();
  }];
}

def Halo_ExchangeOp : Halo_Op<"exchange",
    [AttrSizedOperandSegments, NoTerminator, SingleBlock]> {
  let summary = "Swaps faces with the neighbours in chunks, and uses them";
  let description = [{
    Each face is divided into `chunks` nearly equal parts, of which some may be
    empty. The first region runs whenever one more part of every face has
    arrived. For each face it takes three arguments: the part, which lasts only
    until the region ends, and where it begins and ends on the chunk axis. The
    second region runs once, after the last chunk. Neither writes what is sent.

    `commutes` promises that each op of the second region may just as well run
    before or between the chunks, as when both regions add to one accumulator.

    With `outs`, the second region ends in a `halo.yield`, and there need be no
    face. What it yields is stored into those views once all else is done.

    ```mlir
    halo.exchange %west over #partition chunks 2 commutes
        outs(%interior : memref<?x8x64xf32, ..., #device.scratchpad>) {
    ^bb0(%part: memref<?x?x?xf32, #device.scratchpad>, %begin: index, %end: index):
      // sum[0, :, begin:end] += weight * part
    } then {
      // sum[1:, :, :] += weight * block[:-1, :, :]
      halo.yield %sum : memref<?x8x64xf32, ..., #device.scratchpad>
    }
    ```
  }];
  let arguments = (ins Variadic<Halo_FaceType>:$faces,
                       Variadic<AnyStridedMemRef>:$outs,
                       Halo_PartitionAttr:$partition,
                       ConfinedAttr<I32Attr, [IntPositive]>:$chunks,
                       UnitAttr:$commutes);
  let regions = (region SizedRegion<1>:$chunkRegion,
                        SizedRegion<1>:$localRegion);
  let assemblyFormat = [{
    $faces `over` $partition `chunks` $chunks (`commutes` $commutes^)?
    (`outs` `(` $outs^ `:` type($outs) `)`)?
    attr-dict-with-keyword $chunkRegion `then` $localRegion
  }];
  let skipDefaultBuilders = 1;
  let builders = [
    // The blocks have their arguments and no ops.
    OpBuilder<(ins "::llvm::ArrayRef<FaceOp>":$faces, "PartitionAttr":$partition,
                   "unsigned":$chunks, "bool":$commutes)>
  ];
  let extraClassDeclaration = [{
    struct Chunk {
      ::mlir::Value part, begin, end;
    };
    /// The first region's arguments for a face.
    Chunk getChunk(unsigned face);
    FaceOp getFace(unsigned face);
    ::mlir::Block *getChunkBlock() { return &getChunkRegion().front(); }
    ::mlir::Block *getLocalBlock() { return &getLocalRegion().front(); }
    /// Null without `outs`.
    YieldOp getYield();
  }];
}

def Halo_YieldOp : Op<Halo_Dialect, "yield",
    [Pure, Terminator, HasParent<"ExchangeOp">]> {
  let summary = "Gives a result for each of the `outs` of an exchange";
  let description = [{
    A result has the shape of its destination. It is a view of a scratchpad
    buffer, is defined before the exchange, and is not used after it.
  }];
  let arguments = (ins Variadic<AnyStridedMemRef>:$results);
  let assemblyFormat = "$results attr-dict `:` type($results)";
}

//===----------------------------------------------------------------------===//
// Border tiles
//===----------------------------------------------------------------------===//

def Halo_IsBorderOp : Halo_Op<"is_border", [Pure]> {
  let summary = "Whether this tile is on the ring of a partition";
  let arguments = (ins Halo_PartitionAttr:$partition);
  let results = (outs I1:$result);
  let assemblyFormat = "$partition attr-dict";
}

#endif // HILT_HALO_OPS_TD
