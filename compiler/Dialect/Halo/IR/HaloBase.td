// The halo dialect with its attributes and types.

#ifndef HILT_HALO_BASE_TD
#define HILT_HALO_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Halo_Dialect : Dialect {
  let name = "halo";
  let cppNamespace = "::hilt::halo";
  let summary = "Fields that are spread over the tiles of a launch";
  let description = [{
    Every tile of a `device.launch` runs each of these ops, in the same order.

    Rationale:

    - A partition cuts the coordinate system, not a field. Fields with different
      bounds, and applies with different ranges, then agree on who owns a point.
    - The outermost cells are unbounded, so a boundary point has an owner like
      any other. A tile at the edge needs no code of its own: the face that it
      would receive from beyond the edge is empty.
    - Shapes that differ between tiles are values, with a static bound for the
      memory that they need. Nothing in the IR grows with the mesh.
  }];
  let dependentDialects = ["::hilt::device::DeviceDialect",
                           "::hilt::stencil::StencilDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Halo_PartitionAttr : AttrDef<Halo_Dialect, "Partition"> {
  let mnemonic = "partition";
  let summary = "Gives each tile a cell of the coordinate system";
  let description = [{
    The `tiles[0]` columns of the launch cut axis `axes[0]`, and its `tiles[1]`
    rows cut axis `axes[1]`. If the two are one axis, its cells follow a path
    that winds down the first column, up the second, and so on. Either way,
    adjacent cells are on adjacent tiles.

    The cuts divide `domain` as evenly as they can, larger parts first. The
    first and the last cell of an axis go on without end.

    `ring` has two flags for each axis of the domain. They give the first and
    the last cell to a border tile, which holds only what lies outside the
    domain. The cells between them then divide it.

    ```mlir
    #halo.partition<domain = <[0, 0], [12, 10]>, axes = [0, 1], tiles = [3, 2]>
    #halo.partition<domain = <[0, 0], [12, 10]>, axes = [0, 1], tiles = [4, 3],
                    ring = [1, 1, 0, 1]>
    ```
  }];
  let parameters = (ins "::hilt::stencil::BoundsAttr":$domain,
                        ArrayRefParameter<"int64_t">:$axes,
                        ArrayRefParameter<"int64_t">:$tiles,
                        OptionalArrayRefParameter<"int64_t">:$ring);
  let assemblyFormat = [{
    `<` `domain` `=` $domain `,` `axes` `=` `[` $axes `]` `,`
    `tiles` `=` `[` $tiles `]` (`,` `ring` `=` `[` $ring^ `]`)? `>`
  }];
  let extraClassDeclaration = [{
    unsigned getRank() const { return getDomain().getLower().size(); }
    AxisCuts getCuts(unsigned axis) const;
    bool cuts(unsigned axis) const { return getCuts(axis).cells > 1; }
    bool hasRing() const { return ::llvm::is_contained(getRing(), 1); }
    /// `offset` with zeros on the axes that are not cut.
    ::hilt::stencil::Point getCrossing(::llvm::ArrayRef<int64_t> offset) const;
    /// How many axes `offset` crosses cuts on.
    unsigned countCrossedAxes(::llvm::ArrayRef<int64_t> offset) const;
    /// Whether each point, moved by `offset`, stays in its cell or lands in one
    /// that shares a face with it.
    bool keepsAdjacent(::llvm::ArrayRef<int64_t> offset) const;
    /// On each axis, the most points of `box` that one cell has once it is
    /// grown by `ghosts`.
    ::hilt::stencil::Point getLargestShare(const ::hilt::stencil::Box &box,
                                           const Ghosts &ghosts = {}) const;
  }];
  let genMnemonicAlias = 1;
  let genVerifyDecl = 1;
}

def Halo_Side : I32Enum<"Side", "an end of an axis", [
    I32EnumCase<"Low", 0, "low">,
    I32EnumCase<"High", 1, "high">]> {
  let cppNamespace = "::hilt::halo";
}
def Halo_SideAttr : EnumAttr<Halo_Dialect, Halo_Side, "side">;

def Halo_FaceType : TypeDef<Halo_Dialect, "Face"> {
  let mnemonic = "face";
  let summary = "what an exchange moves in one direction";
}

#endif // HILT_HALO_BASE_TD
