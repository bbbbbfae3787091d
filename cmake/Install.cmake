# What `cmake --install` and the Debian package hold. The programs find their data in
# ../share/hilt, so an installed tree can be moved as a whole.

install(TARGETS hilt hilt-onnx hilt-opt DESTINATION bin)
install(DIRECTORY configs rtl DESTINATION share/hilt
  PATTERN .clang-tidy EXCLUDE PATTERN *.db* EXCLUDE)

# The runtime's archive is part of `hilt`. Programs of checks are compiled against its headers.
install(DIRECTORY compiler/runtime ${PROJECT_BINARY_DIR}/compiler/Target
  DESTINATION share/hilt/include/compiler
  FILES_MATCHING PATTERN *.h PATTERN CMakeFiles EXCLUDE)

# `hilt completion` prints the first copy. The others are where each shell looks by itself.
install(DIRECTORY cli/completion DESTINATION share/hilt)
install(FILES cli/completion/hilt.bash DESTINATION share/bash-completion/completions RENAME hilt)
install(FILES cli/completion/hilt.fish DESTINATION share/fish/vendor_completions.d)
install(FILES cli/completion/hilt.zsh DESTINATION share/zsh/vendor-completions RENAME _hilt)

install(FILES LICENSE README.md DESTINATION share/doc/hilt)
install(DIRECTORY docs DESTINATION share/doc/hilt)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Tests and tunes accelerator designs on their RTL")
set(CPACK_PACKAGE_DESCRIPTION "\
hilt compiles stencil programs, tensor kernels and ONNX models for a mesh of
accelerator tiles, runs them on Verilator models and checks every result. It
sweeps hardware and compiler parameters and records the trials in SQLite.")
set(CPACK_PACKAGE_CONTACT "The hilt developers" CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# hilt builds models while it runs: with LZ4 and zlib for waves, and with clang's runtime and
# llvm-profdata for profiles.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, liblz4-dev, verilator (>= 5.006), zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-rt-22-dev, llvm-22")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gtkwave, slurm-client")
include(CPack)
