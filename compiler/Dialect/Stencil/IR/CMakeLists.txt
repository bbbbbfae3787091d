set(LLVM_TARGET_DEFINITIONS StencilTypes.td)
mlir_tablegen(StencilDialect.h.inc -gen-dialect-decls)
mlir_tablegen(StencilDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(StencilAttrs.h.inc -gen-attrdef-decls)
mlir_tablegen(StencilAttrs.cpp.inc -gen-attrdef-defs)
mlir_tablegen(StencilTypes.h.inc -gen-typedef-decls)
mlir_tablegen(StencilTypes.cpp.inc -gen-typedef-defs)
set(LLVM_TARGET_DEFINITIONS StencilOps.td)
mlir_tablegen(StencilOps.h.inc -gen-op-decls)
mlir_tablegen(StencilOps.cpp.inc -gen-op-defs)
hilt_add_tablegen_target(HiltStencilIncGen)

hilt_add_library(HiltStencil MLIR
  SOURCES Box.cpp StencilOps.cpp StencilSyntax.cpp StencilTypes.cpp StencilVerifiers.cpp)
