# Finds everything that hilt builds against.

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR
  HINTS ${compiler_folder} REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix
  OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(MLIR 22.1 REQUIRED CONFIG HINTS ${llvm_prefix})
find_package(LLD REQUIRED CONFIG HINTS ${llvm_prefix})
find_package(SQLite3 REQUIRED)
find_package(CLI11 REQUIRED CONFIG)
find_package(tomlplusplus REQUIRED CONFIG)
# Debian's ONNX needs Protobuf found first, and Debian's Protobuf has no package file.
find_package(Protobuf QUIET CONFIG)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()
find_package(ONNX REQUIRED CONFIG)
find_program(VERILATOR verilator REQUIRED)

# Debian's CMake and ONNX have only the earlier names of these targets.
if(NOT TARGET SQLite3::SQLite3)
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
if(NOT TARGET ONNX::onnx_proto)
  add_library(ONNX::onnx_proto ALIAS onnx_proto)
endif()

list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR} ${MLIR_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

# ccache takes files that use a precompiled header only under these settings.
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
