configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME e2e COMMAND ${LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
