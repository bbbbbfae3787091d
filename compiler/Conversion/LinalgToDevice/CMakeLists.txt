set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name LinalgToDevice)
hilt_add_tablegen_target(HiltLinalgToDeviceIncGen)

hilt_add_library(HiltLinalgToDevice MLIR
  SOURCES
    ContractionsToDevice.cpp
    CopiesToDevice.cpp
    CrossbarCost.cpp
    CrossbarPlan.cpp
    CrossbarRound.cpp
    CrossbarSearch.cpp
    CrossbarTile.cpp
    Epilogue.cpp
    Footprint.cpp
    Gathers.cpp
    LinalgToDevice.cpp
    Product.cpp
    Slots.cpp
    VectorCost.cpp
    VectorLaunch.cpp
    VectorNest.cpp
    VectorPlan.cpp
    VectorSplit.cpp
    VectorWork.cpp
  LINK HiltConversionUtils)
