set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Device)
hilt_add_tablegen_target(HiltDeviceTransformsIncGen)

hilt_add_library(HiltDeviceTransforms MLIR
  SOURCES
    Approximations.cpp
    BodySchedule.cpp
    ExpandOps.cpp
    Formula.cpp
    IntegerExpansions.cpp
    LoopNest.cpp
    LowerPipelines.cpp
    LowerToCore.cpp
    LowerToRegisters.cpp
    OutlineLaunches.cpp
    PlaceScratchpad.cpp
    ReuseRegisters.cpp
    SimplifyFloats.cpp
    SplitCopies.cpp
    StridedView.cpp
    VectorSteps.cpp
    Vectorize.cpp
  LINK
    HiltDevice
    HiltDiagnostics)
