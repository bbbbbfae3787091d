hilt_add_dialect(Halo HaloBase.td)

hilt_add_library(HiltHalo MLIR
  SOURCES HaloDialect.cpp HaloOps.cpp
  LINK HiltDevice HiltStencil)
