hilt_add_library(HiltAnalysis MLIR
  SOURCES
    BodyCost.cpp
    Bound.cpp
    Demands.cpp
    Footprint.cpp
    LinalgWork.cpp
    PointSet.cpp
    SparseSpace.cpp
    StencilWork.cpp
    Variance.cpp
    Views.cpp
    Weights.cpp
    Work.cpp
  LINK
    HiltEntry
    HiltStencilTransforms
    HiltTarget)
