hilt_add_library(HiltKernel MLIR
  SOURCES
    Registry.cpp
  LINK
    HiltDiagnostics)
