set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name SparseToDevice)
hilt_add_tablegen_target(HiltSparseToDeviceIncGen)

hilt_add_library(HiltSparseToDevice MLIR
  SOURCES
    AcrossEntries.cpp
    BlockProduct.cpp
    Body.cpp
    IndexSpace.cpp
    Levels.cpp
    LinearSum.cpp
    OuterLoops.cpp
    Output.cpp
    Plan.cpp
    Raising.cpp
    SparseLaunch.cpp
    SparseLoops.cpp
    SparseToDevice.cpp
    Staging.cpp
    Strips.cpp
    Traversal.cpp
    WithinEntries.cpp
  LINK HiltConversionUtils)
