hilt_add_library(HiltIndex MLIR SOURCES Index.cpp)
