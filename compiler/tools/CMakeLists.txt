hilt_add_executable(hilt-opt MLIR SOURCES hilt-opt.cpp LINK HiltKernel)
hilt_add_executable(hilt-onnx SOURCES hilt-onnx.cpp LINK HiltOnnx)
set_source_files_properties(hilt-onnx.cpp hilt-opt.cpp
  PROPERTIES COMPILE_DEFINITIONS HILT_VERSION="${PROJECT_VERSION}")
