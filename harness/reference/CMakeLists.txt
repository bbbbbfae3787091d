hilt_add_library(HiltReference MLIR
  SOURCES
    Checks.cpp
    HostLowering.cpp
    HostProgram.cpp
    NaiveBufferization.cpp
    NaiveStencilLowering.cpp
    Perturbation.cpp
    Reference.cpp
    Runtime.cpp
    SparseLowering.cpp
    Transcendentals.cpp
  LINK
    HiltHarnessData
    HiltKernel
    HiltStencilTransforms
    MLIRExecutionEngineShared)
