# How hilt's libraries and programs are declared.

# Headers are included by their path from the root of the checkout or, if generated, of the build.
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR} ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-designated-field-initializers)

# Every generated header is a dependency of this target, and this target of all code.
add_custom_target(hilt_generated)

# Two precompiled headers serve the whole tree: `llvm` and, for code that handles IR, `mlir`.
foreach(kind llvm mlir)
  file(CONFIGURE OUTPUT pch/${kind}.cpp CONTENT "")
  add_library(hilt_pch_${kind} OBJECT ${PROJECT_BINARY_DIR}/pch/${kind}.cpp)
  target_precompile_headers(hilt_pch_${kind} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/pch/${kind}.h)
endforeach()

function(hilt_configure_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MLIR" "" "SOURCES;LINK")
  target_sources(${name} PRIVATE ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINK} LLVM)
  add_dependencies(${name} hilt_generated)
  if(arg_MLIR)
    target_link_libraries(${name} PUBLIC MLIR)
    target_precompile_headers(${name} REUSE_FROM hilt_pch_mlir)
  else()
    target_precompile_headers(${name} REUSE_FROM hilt_pch_llvm)
  endif()
endfunction()

# hilt_add_library(<name> [MLIR] SOURCES <file>... [LINK <library>...])
function(hilt_add_library name)
  add_library(${name} STATIC)
  hilt_configure_target(${name} ${ARGN})
endfunction()

# hilt_add_executable(<name> [MLIR] SOURCES <file>... [LINK <library>...])
function(hilt_add_executable name)
  add_executable(${name})
  hilt_configure_target(${name} ${ARGN})
endfunction()

# Collects the mlir_tablegen() calls of the current folder under one target.
function(hilt_add_tablegen_target name)
  add_public_tablegen_target(${name})
  add_dependencies(hilt_generated ${name})
endfunction()

# Generates the code of dialect <name> from <name>Ops.td, and from <base>, which declares the
# dialect with its attributes, enums and types.
function(hilt_add_dialect name base)
  set(LLVM_TARGET_DEFINITIONS ${base})
  set(parts Dialect Enums Attrs Types)
  set(generators dialect enum attrdef typedef)
  foreach(part generator IN ZIP_LISTS parts generators)
    mlir_tablegen(${name}${part}.h.inc -gen-${generator}-decls)
    mlir_tablegen(${name}${part}.cpp.inc -gen-${generator}-defs)
  endforeach()
  set(LLVM_TARGET_DEFINITIONS ${name}Ops.td)
  mlir_tablegen(${name}Ops.h.inc -gen-op-decls)
  mlir_tablegen(${name}Ops.cpp.inc -gen-op-defs)
  hilt_add_tablegen_target(Hilt${name}IncGen)
endfunction()

# Generates <header>, in the current folder of the build, from a package below rtl/.
function(hilt_add_package_header header package)
  set(script ${PROJECT_SOURCE_DIR}/cmake/SvPackageToHeader.cmake)
  set(source ${PROJECT_SOURCE_DIR}/rtl/${package})
  add_custom_command(OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -DPACKAGE=${source} -DHEADER=${header} -P ${script}
    DEPENDS ${source} ${script})
  get_filename_component(name ${package} NAME_WE)
  add_custom_target(hilt_${name} DEPENDS ${header})
  add_dependencies(hilt_generated hilt_${name})
endfunction()
