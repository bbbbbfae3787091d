find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} NO_CMAKE_PATH REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
