if(HILT_SANITIZE)
  # The coverage that guides libFuzzer slows all else, so only the parsers' libraries record it.
  # Unlike -fsanitize=fuzzer-no-link, this spelling leaves the precompiled headers valid.
  foreach(library HiltHarnessData HiltSourceText HiltStencil HiltTarget)
    target_compile_options(${library} PRIVATE
      -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
  add_library(HiltFuzzerMain INTERFACE)
  target_link_options(HiltFuzzerMain INTERFACE -fsanitize=fuzzer)
else()
  hilt_add_library(HiltFuzzerMain SOURCES Replay.cpp)
endif()

# hilt_add_fuzzer(<parser> [MLIR] SOURCES <file>... [LINK <library>...])
#
# The program <parser>-fuzzer, and a test that runs it on the files in corpus/<parser>.
function(hilt_add_fuzzer parser)
  set(name ${parser}-fuzzer)
  hilt_add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE HiltFuzzerMain)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${parser}/*)
  if(NOT corpus)
    message(FATAL_ERROR "${name} has no inputs in corpus/${parser}")
  endif()
  add_test(NAME ${name} COMMAND ${name} ${corpus})
endfunction()

hilt_add_fuzzer(constraint SOURCES ConstraintFuzzer.cpp LINK HiltTarget)
hilt_add_fuzzer(mtx SOURCES MtxFuzzer.cpp LINK HiltHarnessData)
hilt_add_fuzzer(npy SOURCES NpyFuzzer.cpp LINK HiltHarnessData)
hilt_add_fuzzer(rtl SOURCES RtlFuzzer.cpp LINK HiltTarget)
hilt_add_fuzzer(stencil MLIR SOURCES StencilFuzzer.cpp LINK HiltSourceText HiltStencil)
hilt_add_fuzzer(tns SOURCES TnsFuzzer.cpp LINK HiltHarnessData)
