hilt_add_library(HiltDiagnostics MLIR SOURCES Diagnostics.cpp LINK HiltSupport)
