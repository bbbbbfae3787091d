set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Stencil)
hilt_add_tablegen_target(HiltStencilPassesIncGen)

hilt_add_library(HiltStencilTransforms MLIR
  SOURCES
    Bodies.cpp
    Bufferize.cpp
    Cells.cpp
    CodeBudget.cpp
    ControlFlow.cpp
    ConvertToLoops.cpp
    Copies.cpp
    ExpandDynAccess.cpp
    FieldAliases.cpp
    InferShapes.cpp
    Inline.cpp
    Needs.cpp
    Normalize.cpp
    Pipelines.cpp
    Predicate.cpp
    SplitTiles.cpp
  LINK
    HiltDialectUtils
    HiltStencil)
