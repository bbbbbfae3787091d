hilt_add_library(HiltDialectUtils MLIR
  SOURCES Branches.cpp Generics.cpp Index.cpp Shapes.cpp)
