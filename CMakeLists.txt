cmake_minimum_required(VERSION 3.25)
# LLVM's package files need the C language.
project(hilt VERSION 0.1.0 LANGUAGES C CXX)

option(HILT_BUILD_TESTS "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# LLVM's libraries are in no standard folder, on Debian or under conda.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Dependencies)
include(Sanitizers)
include(Libraries)

add_subdirectory(compiler)
add_subdirectory(harness)
add_subdirectory(db)
add_subdirectory(tuner)
add_subdirectory(cli)
include(Install)

if(HILT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
