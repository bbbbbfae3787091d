# How GoogleTest programs and RTL benches are declared.

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch/test.cpp CONTENT "")
add_library(hilt_pch_test OBJECT ${PROJECT_BINARY_DIR}/pch/test.cpp)
target_compile_options(hilt_pch_test PRIVATE -O0)
target_link_libraries(hilt_pch_test PRIVATE GTest::gmock)
target_precompile_headers(hilt_pch_test PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/pch/llvm.h <gmock/gmock.h> <gtest/gtest.h>)

# hilt_add_test(<name> SOURCES <file>... [LINK <library>...])
#
# One GoogleTest program, which is one test to CTest. It is not optimised, to build quickly.
# Models go to a cache inside the build, so tests neither use nor fill the user's.
function(hilt_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock_main LLVM)
  target_precompile_headers(${name} REUSE_FROM hilt_pch_test)
  add_dependencies(${name} hilt_generated)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()

execute_process(COMMAND ${VERILATOR} --getenv VERILATOR_ROOT
  OUTPUT_VARIABLE verilator_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_library(HiltVerilated STATIC
  ${verilator_root}/include/verilated.cpp ${verilator_root}/include/verilated_threads.cpp)
target_include_directories(HiltVerilated SYSTEM PUBLIC
  ${verilator_root}/include ${verilator_root}/include/vltstd)
target_compile_options(HiltVerilated PRIVATE -w)

set(rtl_list ${PROJECT_SOURCE_DIR}/rtl/files.f)
file(STRINGS ${rtl_list} rtl_sources REGEX "^[^/].*sv$")
list(TRANSFORM rtl_sources PREPEND ${PROJECT_SOURCE_DIR}/rtl/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rtl_list})

# hilt_add_verilated(<name> TOP <module> [PARAMETERS <name>=<value>...])
#
# A library with class <name> in <name>.h: a module of rtl/, verilated with its assertions on.
function(hilt_add_verilated name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP" "PARAMETERS")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(TRANSFORM arg_PARAMETERS PREPEND -G)
  # Verilator decides how many files it writes, so they are compiled as one.
  add_custom_command(OUTPUT ${folder}/all.cpp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${VERILATOR} --cc --assert --x-initial unique --prefix ${name} --Mdir ${folder}
      --top-module ${arg_TOP} ${arg_PARAMETERS} ${rtl_sources}
    COMMAND sh -c "cd \"$0\" && cat ${name}*.cpp > all.cpp" ${folder}
    DEPENDS ${rtl_sources}
    COMMENT "Verilating ${arg_TOP}"
    VERBATIM)
  add_library(${name} STATIC ${folder}/all.cpp)
  target_compile_options(${name} PRIVATE -w)
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_link_libraries(${name} PUBLIC HiltVerilated)
endfunction()
