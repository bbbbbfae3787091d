hilt_add_executable(hilt-opt MLIR SOURCES hilt-opt.cpp LINK HiltKernel)
