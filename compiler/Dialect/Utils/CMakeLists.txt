hilt_add_library(HiltDialectUtils MLIR SOURCES Branches.cpp Index.cpp)
