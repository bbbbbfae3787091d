add_subdirectory(Onnx)
