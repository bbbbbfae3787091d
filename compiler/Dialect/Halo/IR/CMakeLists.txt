hilt_add_dialect(Halo HaloBase.td)

hilt_add_library(HiltHalo MLIR SOURCES Halo.cpp LINK HiltDevice HiltStencil)
