set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Stream)
hilt_add_tablegen_target(HiltStreamTransformsIncGen)

hilt_add_library(HiltStreamTransforms MLIR
  SOURCES
    Accesses.cpp
    Buffers.cpp
    Compose.cpp
    Depths.cpp
    Estimate.cpp
    Placement.cpp
    Product.cpp
    Rates.cpp
    Schedule.cpp
    ShareReaders.cpp
    SizeFifos.cpp
    StageOutputs.cpp
  LINK
    HiltDiagnostics
    HiltStencilTransforms
    HiltStream
    HiltSupport)
