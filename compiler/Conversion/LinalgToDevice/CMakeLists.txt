set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name LinalgToDevice)
hilt_add_tablegen_target(HiltLinalgToDeviceIncGen)

hilt_add_library(HiltLinalgToDevice MLIR
  SOURCES
    Boxes.cpp
    ContractionsToDevice.cpp
    CopiesToDevice.cpp
    CrossbarPlan.cpp
    Footprint.cpp
    LaunchBuilder.cpp
    LoopNest.cpp
    Matching.cpp
  LINK
    HiltDevice
    HiltDiagnostics
    HiltIndex)
