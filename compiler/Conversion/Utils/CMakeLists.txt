hilt_add_library(HiltConversionUtils MLIR
  SOURCES
    Bodies.cpp
    Boxes.cpp
    LaunchBuilder.cpp
    LoopNest.cpp
    Matching.cpp
    Overlaps.cpp
    Slices.cpp
    Views.cpp
  LINK
    HiltDeviceTransforms
    HiltTransforms)
