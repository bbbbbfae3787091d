hilt_add_dialect(Device DeviceBase.td)

hilt_add_library(HiltDevice MLIR SOURCES DeviceDialect.cpp DeviceOps.cpp)
