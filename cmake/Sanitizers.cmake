# With HILT_SANITIZE, all host code is built under AddressSanitizer and UndefinedBehaviorSanitizer.

option(HILT_SANITIZE "Build under the sanitizers, and link the parsers' fuzzers to libFuzzer" OFF)
if(NOT HILT_SANITIZE)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -gline-tables-only)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

add_library(hilt_sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/SanitizerOptions.cpp)
link_libraries(hilt_sanitizer_options)
