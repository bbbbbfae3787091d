set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Halo)
hilt_add_tablegen_target(HiltHaloTransformsIncGen)

hilt_add_library(HiltHaloTransforms MLIR
  SOURCES
    MaterializeStores.cpp
    SkipBorder.cpp
  LINK
    HiltHalo)
