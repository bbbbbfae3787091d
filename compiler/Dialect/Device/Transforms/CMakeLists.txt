set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Device)
hilt_add_tablegen_target(HiltDeviceTransformsIncGen)

hilt_add_library(HiltDeviceTransforms MLIR
  SOURCES
    Approximations.cpp
    BodySchedule.cpp
    BodyTasks.cpp
    CoreRemarks.cpp
    ExpandOps.cpp
    Formula.cpp
    IntegerExpansions.cpp
    Lifetimes.cpp
    LoopNest.cpp
    LoopOrder.cpp
    LowerPipelines.cpp
    LowerToCore.cpp
    LowerToRegisters.cpp
    Moves.cpp
    OutlineLaunches.cpp
    Pieces.cpp
    PlaceScratchpad.cpp
    Requantize.cpp
    ReuseRegisters.cpp
    ShortenTasks.cpp
    SimplifyFloats.cpp
    SplitCopies.cpp
    StreamOperands.cpp
    StridedView.cpp
    VectorSteps.cpp
    Vectorize.cpp
  LINK
    HiltDevice
    HiltDiagnostics
    HiltDialectUtils)
