find_program(LLVM_MC llvm-mc HINTS ${LLVM_TOOLS_BINARY_DIR} NO_CMAKE_PATH REQUIRED)
find_program(LD_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} NO_CMAKE_PATH REQUIRED)

math(EXPR text_base 0x01000000) # Program::TextBase
hilt_add_verilated(CoreRtl TOP core PARAMETERS BootAddress=${text_base})
hilt_add_test(core-test SOURCES CoreBench.cpp CoreTest.cpp Program.cpp RandomProgram.cpp
  LINK CoreRtl)
set_source_files_properties(Program.cpp PROPERTIES COMPILE_DEFINITIONS
  "HILT_LLVM_MC=\"${LLVM_MC}\";HILT_LD_LLD=\"${LD_LLD}\"")
