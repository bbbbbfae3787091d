set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name StencilToDevice)
hilt_add_tablegen_target(HiltStencilToDeviceIncGen)

hilt_add_library(HiltStencilToDevice MLIR
  SOURCES
    ApplyBody.cpp
    ApplyLowering.cpp
    Blocks.cpp
    Distribute.cpp
    Elementwise.cpp
    Exchanges.cpp
    Faces.cpp
    Geometry.cpp
    Groups.cpp
    HaloToDevice.cpp
    IsolateFarTaps.cpp
    Layout.cpp
    LayoutCost.cpp
    Linearize.cpp
    Partitions.cpp
    Reaches.cpp
    StencilToHalo.cpp
    TileApplies.cpp
    TiledLaunch.cpp
    Tiling.cpp
    Usage.cpp
  LINK
    HiltConversionUtils
    HiltHaloTransforms
    HiltStencilTransforms)
