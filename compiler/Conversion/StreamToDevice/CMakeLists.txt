set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name StreamToDevice)
hilt_add_tablegen_target(HiltStreamToDeviceIncGen)

hilt_add_library(HiltStreamToDevice MLIR
  SOURCES
    Inlet.cpp
    Multiplier.cpp
    Outlet.cpp
    Replica.cpp
    StageProgram.cpp
    StageTile.cpp
    StreamToDevice.cpp
  LINK
    HiltConversionUtils
    HiltStreamTransforms)
