// The operations of the stencil dialect. Their syntax is xDSL's.

#ifndef HILT_STENCIL_OPS_TD
#define HILT_STENCIL_OPS_TD

include "StencilTypes.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Stencil_Op<string mnemonic, list<Trait> traits = []>
    : Op<Stencil_Dialect, mnemonic, traits> {
  let hasVerifier = 1;
}

def Stencil_IntegerAttr : TypedAttrBase<Index, "IntegerAttr",
    IndexAttr.predicate, "index attribute"> {
  let returnType = "int64_t";
  let convertFromStorage = "$_self.getInt()";
}

class Stencil_YieldsElementOf<string grid> : TypesMatchWith<
    "result is an element of the grid", grid, "result",
    "::llvm::cast<::hilt::stencil::GridType>($_self).getElementType()">;

//===----------------------------------------------------------------------===//
// Fields
//===----------------------------------------------------------------------===//

def Stencil_AllocOp : Stencil_Op<"alloc"> {
  let summary = "A new field with undefined contents";
  let results = (outs Res<Stencil_FieldType, "", [MemAlloc]>:$field);
  let assemblyFormat = "attr-dict `:` qualified(type($field))";
}

def Stencil_CastOp : Stencil_Op<"cast", [Pure]> {
  let summary = "The same memory, now with bounds";
  let arguments = (ins Stencil_FieldType:$field);
  let results = (outs Stencil_FieldType:$result);
  let assemblyFormat = [{
    custom<CastOperand>($field) attr-dict-with-keyword
    `:` qualified(type($field)) `->` qualified(type($result))
  }];
  let hasFolder = 1;
}

def Stencil_ExternalLoadOp : Stencil_Op<"external_load", [Pure]> {
  let summary = "Views foreign memory as a field";
  let description = [{
    The result is an alias, not a copy: element 0 becomes the field's lower
    corner.
  }];
  let arguments = (ins AnyType:$source);
  let results = (outs AnyTypeOf<[Stencil_FieldType, AnyMemRef]>:$result);
  let assemblyFormat = [{
    $source attr-dict-with-keyword `:` type($source) `->` type($result)
  }];
}

def Stencil_ExternalStoreOp : Stencil_Op<"external_store"> {
  let summary = "Writes a whole field back to foreign memory";
  let description = "Does nothing if the field is a view of that memory.";
  let arguments = (ins Arg<Stencil_FieldType, "", [MemRead]>:$field,
                       Arg<AnyType, "", [MemWrite]>:$target);
  let assemblyFormat = [{
    $field `to` $target attr-dict-with-keyword
    `:` qualified(type($field)) `to` type($target)
  }];
}

def Stencil_LoadOp : Stencil_Op<"load"> {
  let summary = "The values of a field at this moment";
  let description = "Later stores to the field do not alter the result.";
  let arguments = (ins Arg<Stencil_FieldType, "", [MemRead]>:$field);
  let results = (outs Stencil_TempType:$result);
  let assemblyFormat = [{
    $field attr-dict-with-keyword
    `:` qualified(type($field)) `->` qualified(type($result))
  }];
}

def Stencil_StoreOp : Stencil_Op<"store"> {
  let summary = "Sets field[p] = temp[p] on a range";
  let description = [{
    Points outside the range, and those where the temp's element is absent,
    keep their values.
  }];
  let arguments = (ins Stencil_TempType:$temp,
                       Arg<Stencil_FieldType, "", [MemWrite]>:$field,
                       Stencil_BoundsAttr:$bounds);
  let assemblyFormat = [{
    $temp `to` $field `` custom<StoreRange>($bounds) attr-dict-with-keyword
    `:` qualified(type($temp)) `to` qualified(type($field))
  }];
}

//===----------------------------------------------------------------------===//
// Temps
//===----------------------------------------------------------------------===//

def Stencil_BufferOp : Stencil_Op<"buffer", [Pure]> {
  let summary = "The same values, with a request for real storage";
  let description = [{
    With a field as its result, it is a new field that holds the values.
  }];
  let arguments = (ins Stencil_TempType:$temp);
  let results = (outs Stencil_AnyGrid:$result);
  let assemblyFormat = [{
    $temp attr-dict-with-keyword
    `:` qualified(type($temp)) custom<BufferResult>(type($result))
  }];
}

def Stencil_CombineOp : Stencil_Op<"combine",
    [Pure, AttrSizedOperandSegments]> {
  let summary = "Joins temps along an axis";
  let description = [{
    A result is its `lower` operand where p[dim] < index, and its `upper`
    operand elsewhere. The results are those of the pairs, then one for each
    `lowerext` and each `upperext` operand, which is absent on the other side.

    ```mlir
    %r = stencil.combine 0 at 5 lower = (%a : !stencil.temp<?xf32>)
           upper = (%b : !stencil.temp<?xf32>) : !stencil.temp<?xf32>
    ```
  }];
  let arguments = (ins Stencil_IntegerAttr:$dim, Stencil_IntegerAttr:$index,
                       Variadic<Stencil_TempType>:$lower,
                       Variadic<Stencil_TempType>:$upper,
                       Variadic<Stencil_TempType>:$lowerext,
                       Variadic<Stencil_TempType>:$upperext);
  let results = (outs Variadic<Stencil_TempType>:$results);
  let assemblyFormat = [{
    $dim `at` $index
    `lower` `=` `(` $lower `:` custom<Types>(type($lower)) `)`
    `upper` `=` `(` $upper `:` custom<Types>(type($upper)) `)`
    (`lowerext` `=` $lowerext^ `:` qualified(type($lowerext)))?
    (`upperext` `=` $upperext^ `:` qualified(type($upperext)))?
    attr-dict-with-keyword `:` custom<Types>(type($results))
  }];
  let extraClassDeclaration = [{
    /// An operand, and the points at which a result takes its values.
    struct Part {
      ::mlir::OpOperand *operand;
      Box range;
    };
    /// The non-empty parts that make up `range` of `result`.
    ::llvm::SmallVector<Part, 2> getParts(::mlir::OpResult result,
                                          const Box &range);
    /// The lower and the upper operand of `result`, of which one may be null.
    std::array<::mlir::OpOperand *, 2> getSides(::mlir::OpResult result);
  }];
}

def Stencil_ApplyOp : Stencil_Op<"apply",
    [AttrSizedOperandSegments, IsolatedFromAbove, SingleBlock,
     RecursiveMemoryEffects,
     DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Runs its block once for each point of a range";
  let description = [{
    The value form has temps as results, and their bounds as its range. The
    buffer form writes its `outs` fields on the range after `to`. Only `args`
    have block arguments. Every access sees the values from before the apply.

    ```mlir
    stencil.apply(%a = %f : !stencil.field<[-1,9]xf32>)
        outs (%g : !stencil.field<[-1,9]xf32>) {
      %v = stencil.access %a[-1] : !stencil.field<[-1,9]xf32>
      stencil.return %v : f32
    } to <[0], [8]>
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$args,
                       Variadic<Stencil_FieldType>:$outs,
                       OptionalAttr<Stencil_BoundsAttr>:$bounds);
  let results = (outs Variadic<Stencil_TempType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let builders = [
    // The buffer form, with a block that has its arguments and no operations.
    OpBuilder<(ins "::mlir::ValueRange":$args, "::mlir::ValueRange":$outs,
                   "const Box &":$range)>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    bool isBufferForm() { return !getOuts().empty(); }
    /// The `outs` of the buffer form, or the results of the value form.
    ::mlir::ValueRange getOutputs();
    unsigned getRank();
    /// The points to compute. The buffer form always knows them.
    std::optional<Box> getRange();
    ReturnOp getReturn();

    /// The `stencil.access` and `stencil.dyn_access` ops that read `args[i]`.
    ::llvm::SmallVector<::mlir::Operation *> getAccesses(unsigned i);
    /// The points that `access` reads while `range` is computed.
    Box getFootprint(::mlir::Operation *access, const Box &range);
    /// The hull of the footprints on `args[i]`, if it is accessed at all. A
    /// `stencil.dyn_access` counts as reading all of a grid that has bounds.
    std::optional<Box> getFootprintOnArg(unsigned i, const Box &range);
    /// Whether each point reads `args[i]` at that same point only.
    bool readsPointwise(unsigned i);
  }];
}

//===----------------------------------------------------------------------===//
// The block of an apply, at point p
//===----------------------------------------------------------------------===//

def Stencil_AccessOp : Stencil_Op<"access",
    [Pure, Stencil_YieldsElementOf<"grid">]> {
  let summary = "Reads grid[p + offset]";
  let description = [{
    `offset_mapping` names the apply's axis for each axis of the grid. The
    custom form marks the others: `%a[_, 2, _]` reads a[p[1] + 2].
  }];
  let arguments = (ins Stencil_AnyGrid:$grid, Stencil_IndexAttr:$offset,
                       OptionalAttr<Stencil_IndexAttr>:$offset_mapping);
  let results = (outs AnyType:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$grid, "::llvm::ArrayRef<int64_t>":$offset)>
  ];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    /// `offset_mapping`, or the identity without one.
    Point getAxes();
  }];
}

def Stencil_DynAccessOp : Stencil_Op<"dyn_access",
    [NoMemoryEffect, Stencil_YieldsElementOf<"grid">]> {
  let summary = "Reads a grid at absolute coordinates";
  let description = [{
    The coordinates are promised to lie from p + lb to p + ub, inclusive.
  }];
  let arguments = (ins Stencil_AnyGrid:$grid, Variadic<Index>:$coordinates,
                       Stencil_IndexAttr:$lb, Stencil_IndexAttr:$ub);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $grid `[` $coordinates `]` `in` $lb `:` $ub attr-dict-with-keyword
    `:` type($grid)
  }];
}

def Stencil_IndexOp : Stencil_Op<"index", [Pure]> {
  let summary = "The coordinate p[dim] + offset[dim], which may be negative";
  let arguments = (ins Stencil_IntegerAttr:$dim, Stencil_IndexAttr:$offset);
  let results = (outs Index:$result);
  let assemblyFormat = "$dim $offset attr-dict-with-keyword";
}

def Stencil_StoreResultOp : Stencil_Op<"store_result", [Pure]> {
  let summary = "Wraps an element, or without an operand leaves it absent";
  let arguments = (ins Optional<AnyType>:$value);
  let results = (outs Stencil_ResultType:$result);
  let hasCustomAssemblyFormat = 1;
}

def Stencil_ReturnOp : Stencil_Op<"return",
    [Pure, Terminator, HasParent<"ApplyOp">]> {
  let summary = "Gives an element, bare or wrapped, for each output";
  let description = [{
    With `unroll`, p advances from the range's lower corner in tiles of that
    shape, and one run fills a tile. The operands are grouped by output, and
    row-major within the tile. What lies outside the range is dropped.
  }];
  let arguments = (ins Variadic<AnyType>:$values,
                       OptionalAttr<Stencil_IndexAttr>:$unroll);
  let builders = [
    OpBuilder<(ins "::mlir::ValueRange":$values), [{
      build($_builder, $_state, values, IndexAttr());
    }]>
  ];
  let assemblyFormat = [{
    $values (`unroll` $unroll^)? attr-dict-with-keyword `:` type($values)
  }];
  let extraClassDeclaration = [{
    /// `unroll`, or all ones without it.
    Point getTileShape();
    /// The offsets from p of the tile's points, in the operands' order.
    ::llvm::SmallVector<Point> getTileOffsets();
    /// The operands for output `i`: one for each point of the tile.
    ::mlir::OperandRange getTile(unsigned i);
  }];
}

def Stencil_ReduceOp : Stencil_Op<"reduce",
    [AllTypesMatch<["value", "init"]>, SingleBlock, RecursiveMemoryEffects]> {
  let summary = "A fold over all points, whose result cannot be observed";
  let arguments = (ins AnyType:$value, AnyType:$init);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $value `init` $init $region attr-dict `:` type($value)
  }];
}

def Stencil_YieldOp : Stencil_Op<"yield",
    [Pure, Terminator, HasParent<"ReduceOp">]> {
  let summary = "Ends the block of a reduce";
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // HILT_STENCIL_OPS_TD
