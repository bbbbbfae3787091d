set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Device)
hilt_add_tablegen_target(HiltDeviceTransformsIncGen)

hilt_add_library(HiltDeviceTransforms MLIR
  SOURCES
    Lifetimes.cpp
    LowerPipelines.cpp
    LowerToCore.cpp
    LowerToRegisters.cpp
    OutlineLaunches.cpp
    PlaceScratchpad.cpp
    ReuseRegisters.cpp
    SplitCopies.cpp
    StridedView.cpp
    UniformOps.cpp
    VectorSteps.cpp
    Arithmetic/Approximations.cpp
    Arithmetic/ExpandOps.cpp
    Arithmetic/FloatExpansions.cpp
    Arithmetic/Formula.cpp
    Arithmetic/IntegerExpansions.cpp
    Arithmetic/Requantize.cpp
    Arithmetic/SimplifyFloats.cpp
    Arithmetic/WideIntegers.cpp
    Vectorize/BodySchedule.cpp
    Vectorize/BodyTasks.cpp
    Vectorize/CoreRemarks.cpp
    Vectorize/LoopNest.cpp
    Vectorize/LoopOrder.cpp
    Vectorize/Moves.cpp
    Vectorize/Pieces.cpp
    Vectorize/ShortenTasks.cpp
    Vectorize/StreamOperands.cpp
    Vectorize/Vectorize.cpp
  LINK
    HiltDevice
    HiltDiagnostics
    HiltDialectUtils)
