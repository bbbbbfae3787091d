// The stencil dialect, with its attributes and types.

#ifndef HILT_STENCIL_TYPES_TD
#define HILT_STENCIL_TYPES_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Stencil_Dialect : Dialect {
  let name = "stencil";
  let cppNamespace = "::hilt::stencil";
  let summary = "xDSL's dialect for computations on structured grids";
  let description = [{
    A function has one integer coordinate system of rank 1 to 3. Ranges are
    half-open and may start below zero. No boundary condition is implied: a
    halo is the part of a field that no store covers.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void registerAttributesAndTypes();
  }];
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

class Stencil_Attr<string name, string attrMnemonic>
    : AttrDef<Stencil_Dialect, name> {
  let mnemonic = attrMnemonic;
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Stencil_IndexAttr : Stencil_Attr<"Index", "index"> {
  let summary = "1 to 3 integers, as in #stencil.index<[1, -2]>";
  let parameters = (ins ArrayRefParameter<"int64_t">:$values);
  let returnType = "::llvm::ArrayRef<int64_t>";
  let convertFromStorage = "$_self.getValues()";
  let constBuilderCall =
      "::hilt::stencil::IndexAttr::get($_builder.getContext(), $0)";
}

def Stencil_BoundsAttr : Stencil_Attr<"Bounds", "bounds"> {
  let summary = "two corners, as in #stencil.bounds<[0, 0], [8, 4]>";
  let parameters = (ins ArrayRefParameter<"int64_t">:$lower,
                        ArrayRefParameter<"int64_t">:$upper);
  let builders = [
    AttrBuilder<(ins "const Box &":$box), [{
      return $_get($_ctxt, box.lower, box.upper);
    }]>
  ];
  let returnType = "::hilt::stencil::Box";
  let convertFromStorage = "$_self.getBox()";
  let constBuilderCall =
      "::hilt::stencil::BoundsAttr::get($_builder.getContext(), $0)";
  let extraClassDeclaration = [{
    Box getBox() const { return {Point(getLower()), Point(getUpper())}; }
  }];
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

// The C++ base class GridType is in Stencil.h.
class Stencil_GridType<string name, string typeMnemonic>
    : TypeDef<Stencil_Dialect, name, [], "::hilt::stencil::GridType"> {
  let mnemonic = typeMnemonic;
  let parameters = (ins "unsigned":$rank,
                        OptionalParameter<"BoundsAttr">:$boundsAttr,
                        "::mlir::Type":$elementType);
  let builders = [
    TypeBuilderWithInferredContext<(ins "const Box &":$bounds,
                                        "::mlir::Type":$elementType), [{
      ::mlir::MLIRContext *context = elementType.getContext();
      return $_get(context, bounds.getRank(), BoundsAttr::get(context, bounds),
                   elementType);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
}

def Stencil_FieldType : Stencil_GridType<"Field", "field"> {
  let summary = "stencil field";
  let description = [{
    Mutable, row-major memory: `!stencil.field<[-1,9]x[0,4]xf32>`, where point
    p is element p - lower, or `!stencil.field<?x?xf32>` without bounds.
  }];
}

def Stencil_TempType : Stencil_GridType<"Temp", "temp"> {
  let summary = "stencil temp";
  let description = [{
    An immutable grid of values with no storage of its own, spelled like a
    field. Its bounds are a minimum, which shape inference may widen.
  }];
}

def Stencil_ResultType : TypeDef<Stencil_Dialect, "Result"> {
  let mnemonic = "result";
  let summary = "stencil result";
  let description = "An element that may be absent, inside an apply.";
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

def Stencil_AnyGrid : AnyTypeOf<[Stencil_FieldType, Stencil_TempType], "",
                                "::hilt::stencil::GridType">;

#endif // HILT_STENCIL_TYPES_TD
