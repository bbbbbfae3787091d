hilt_add_library(HiltAnalysis MLIR
  SOURCES
    BodyCost.cpp
    Bound.cpp
    Demands.cpp
    Footprint.cpp
    PointSet.cpp
    SparseSpace.cpp
    Variance.cpp
    Views.cpp
    Weights.cpp
    Work.cpp
  LINK
    HiltEntry
    HiltStencilTransforms
    HiltTarget)
