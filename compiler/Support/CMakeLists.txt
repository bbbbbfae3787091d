hilt_add_library(HiltSupport
  SOURCES
    Files.cpp
    Packing.cpp
    SparseFormat.cpp
    Status.cpp
    Suggest.cpp
    Tensor.cpp
    TensorType.cpp
    Text.cpp
    Tools.cpp
    Unpacking.cpp)

hilt_add_library(HiltToml
  SOURCES Toml.cpp
  LINK HiltSupport tomlplusplus::tomlplusplus)

# getDataPath() looks in ../share/hilt from the running program. In a build that folder links
# to the checkout, so an edit to the RTL or to a target needs no build step.
file(REAL_PATH ${PROJECT_SOURCE_DIR} source_dir)
file(REAL_PATH ${PROJECT_BINARY_DIR} binary_dir)
file(MAKE_DIRECTORY ${binary_dir}/share/hilt ${binary_dir}/tests)
foreach(folder configs rtl)
  file(RELATIVE_PATH path ${binary_dir}/share/hilt ${source_dir}/${folder})
  file(CREATE_LINK ${path} ${binary_dir}/share/hilt/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ../share ${binary_dir}/tests/share SYMBOLIC)
