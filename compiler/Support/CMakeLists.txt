hilt_add_library(HiltSupport
  SOURCES
    Status.cpp
    TensorType.cpp)
