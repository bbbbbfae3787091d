hilt_add_dialect(Stencil StencilTypes.td)

hilt_add_library(HiltStencil MLIR
  SOURCES Box.cpp StencilOps.cpp StencilSyntax.cpp StencilTypes.cpp StencilVerifiers.cpp)
