hilt_add_library(HiltOnnx MLIR
  SOURCES
    Array.cpp
    ArrayLoops.cpp
    ArrayMoves.cpp
    ConvOps.cpp
    DataType.cpp
    ElementwiseOps.cpp
    ExternalData.cpp
    Graph.cpp
    GraphReader.cpp
    MatMulOps.cpp
    NodeContext.cpp
    OnnxModel.cpp
    Operators.cpp
    PoolOps.cpp
    Proto.cpp
    QuantizeOps.cpp
    Quantized.cpp
    ReductionOps.cpp
    Scalar.cpp
    ShapeOps.cpp
    SliceOps.cpp
    TensorReader.cpp
    Window.cpp
  LINK
    HiltSupport
    HiltTransforms)
# Private, so that its definitions reach no other library's sources.
target_link_libraries(HiltOnnx PRIVATE ONNX::onnx_proto protobuf::libprotobuf)
