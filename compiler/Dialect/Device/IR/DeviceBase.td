// The device dialect with its attributes and types.

#ifndef HILT_DEVICE_BASE_TD
#define HILT_DEVICE_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Device_Dialect : Dialect {
  let name = "device";
  let cppNamespace = "::hilt::device";
  let summary = "Work for the tiles of a mesh and for the units of a tile";
  let description = [{
    A `device.launch` forks a region onto the tiles. Inside it, most ops queue
    work for a unit of the tile (a DMA channel, the vector unit, a crossbar) and
    return at once. Each queue runs in order. Different queues, and the control
    core, are ordered only by `device.fence`, `device.wait` and streams.

    Rationale:

    - Data is always a memref, and its memory space says where it is: none for
      global memory, `#device.scratchpad`, or `#device.stream<n>`. The hardware
      gives all three an address, and upstream's views, linalg ops and alias
      analysis then serve for all three.
    - There are no completion tokens. The hardware has counting events and
      fences, which cross loop iterations and tiles as tokens cannot, and the
      pass that plans a schedule knows best which of them it needs.
    - Channels, events and streams are attributes. They are few, so a pass
      assigns them like registers, and the verifier checks them.
    - The program is the same on every tile, and positions are values. Nothing
      in the IR grows with the mesh.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Device_ScratchpadAttr : AttrDef<Device_Dialect, "Scratchpad"> {
  let mnemonic = "scratchpad";
  let summary = "The memory space of the tile's own scratchpad";
  let description = [{
    A buffer has the same address on every tile, so a view of it also names the
    corresponding place on a peer.
  }];
}

def Device_StreamAttr : AttrDef<Device_Dialect, "Stream"> {
  let mnemonic = "stream";
  let summary = "The memory space of one of the tile's FIFOs";
  let description = [{
    An op that reads a memref of this space pops its elements in row-major
    order, and one that writes it pushes them. Offsets and strides mean nothing.
  }];
  let parameters = (ins "unsigned":$number);
  let assemblyFormat = "`<` $number `>`";
  let genVerifyDecl = 1;
}

def Device_TilesType : TypeDef<Device_Dialect, "Tiles"> {
  let mnemonic = "tiles";
  let summary = "a rectangle of tiles";
}

def Device_RampType : TypeDef<Device_Dialect, "Ramp"> {
  let mnemonic = "ramp";
  let summary = "an i32 that is linear in the loops of a vector descriptor";
}

def Device_VectorKind : I32Enum<"VectorKind", "an op of the vector unit", [
    I32EnumCase<"Move", 0, "move">,
    I32EnumCase<"Add", 1, "add">,
    I32EnumCase<"Sub", 2, "sub">,
    I32EnumCase<"Mul", 3, "mul">,
    I32EnumCase<"Fma", 4, "fma">,
    I32EnumCase<"Min", 5, "min">,
    I32EnumCase<"Max", 6, "max">,
    I32EnumCase<"Compare", 7, "compare">,
    I32EnumCase<"Select", 8, "select">,
    I32EnumCase<"And", 9, "and">,
    I32EnumCase<"Or", 10, "or">,
    I32EnumCase<"Xor", 11, "xor">,
    I32EnumCase<"ShiftLeft", 12, "shift_left">,
    I32EnumCase<"ShiftRight", 13, "shift_right">,
    I32EnumCase<"Minimum", 14, "minimum">,
    I32EnumCase<"Maximum", 15, "maximum">,
    I32EnumCase<"Div", 16, "div">,
    I32EnumCase<"Sqrt", 17, "sqrt">,
    I32EnumCase<"RoundToInt", 18, "round_to_int">,
    I32EnumCase<"TruncateToInt", 19, "truncate_to_int">,
    I32EnumCase<"FromInt", 20, "from_int">,
    I32EnumCase<"Convert", 21, "convert">]> {
  let cppNamespace = "::hilt::device";
}

def Device_LaneType : I32Enum<"LaneType", "the type that a lane computes in", [
    I32EnumCase<"F32", 0, "f32">,
    I32EnumCase<"F64", 1, "f64">,
    I32EnumCase<"I32", 2, "i32">,
    I32EnumCase<"U32", 3, "u32">]> {
  let cppNamespace = "::hilt::device";
}

def Device_Relation : I32BitEnum<"Relation", "outcomes of a comparison", [
    I32BitEnumCaseNone<"None", "none">,
    I32BitEnumCaseBit<"Less", 0, "less">,
    I32BitEnumCaseBit<"Equal", 1, "equal">,
    I32BitEnumCaseBit<"Greater", 2, "greater">,
    I32BitEnumCaseBit<"Unordered", 3, "unordered">]> {
  let cppNamespace = "::hilt::device";
}

def Device_Saturation : I32Enum<"Saturation", "the range of a saturated byte", [
    I32EnumCase<"Signed", 0, "signed">,
    I32EnumCase<"Unsigned", 1, "unsigned">]> {
  let cppNamespace = "::hilt::device";
}

def Device_VectorKindAttr : EnumAttr<Device_Dialect, Device_VectorKind, "kind">;
def Device_LaneTypeAttr : EnumAttr<Device_Dialect, Device_LaneType, "lane_type">;
def Device_SaturationAttr : EnumAttr<Device_Dialect, Device_Saturation, "saturation">;
def Device_RelationAttr : EnumAttr<Device_Dialect, Device_Relation, "relation"> {
  let assemblyFormat = "`<` $value `>`";
}

#endif // HILT_DEVICE_BASE_TD
