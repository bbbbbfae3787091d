set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Device)
hilt_add_tablegen_target(HiltDeviceTransformsIncGen)

hilt_add_library(HiltDeviceTransforms MLIR
  SOURCES
    LoopNest.cpp
    LowerToCore.cpp
    LowerToRegisters.cpp
    OutlineLaunches.cpp
    PlaceScratchpad.cpp
    ReuseRegisters.cpp
    SplitCopies.cpp
    StridedView.cpp
    VectorSteps.cpp
    Vectorize.cpp
  LINK
    HiltDevice
    HiltDiagnostics)
