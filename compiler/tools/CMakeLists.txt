hilt_add_executable(hilt-opt MLIR SOURCES hilt-opt.cpp LINK HiltKernel)
hilt_add_executable(hilt-onnx SOURCES hilt-onnx.cpp LINK HiltOnnx)
