set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name StencilToDevice)
hilt_add_tablegen_target(HiltStencilToDeviceIncGen)

hilt_add_library(HiltStencilToDevice MLIR
  SOURCES
    ApplyBody.cpp
    Blocks.cpp
    Distribute.cpp
    Geometry.cpp
    HaloToDevice.cpp
    Linearize.cpp
    Plan.cpp
    StencilToHalo.cpp
  LINK
    HiltDeviceTransforms
    HiltDiagnostics
    HiltHalo
    HiltIndex
    HiltStencilTransforms)
