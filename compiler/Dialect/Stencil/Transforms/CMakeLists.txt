set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Stencil)
hilt_add_tablegen_target(HiltStencilPassesIncGen)

hilt_add_library(HiltStencilTransforms MLIR
  SOURCES
    Bufferize.cpp
    ConvertToLoops.cpp
    Copies.cpp
    FieldAliases.cpp
    InferShapes.cpp
    Needs.cpp
    Normalize.cpp
  LINK
    HiltStencil)
