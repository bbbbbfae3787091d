hilt_add_library(HiltIndex MLIR SOURCES Index.cpp)

add_subdirectory(LinalgToDevice)
add_subdirectory(StencilToDevice)
