hilt_add_dialect(Stream StreamBase.td)

hilt_add_library(HiltStream MLIR
  SOURCES
    StreamDialect.cpp
    StreamOps.cpp
    Walk.cpp
  LINK
    HiltDevice)
