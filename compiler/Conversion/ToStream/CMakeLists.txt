set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name ToStream)
hilt_add_tablegen_target(HiltToStreamIncGen)

hilt_add_library(HiltToStream MLIR
  SOURCES
    GraphBuilder.cpp
    Nest.cpp
    RowOrder.cpp
    ToStream.cpp
  LINK
    HiltLinalgToDevice
    HiltStencilToDevice
    HiltStreamTransforms)
