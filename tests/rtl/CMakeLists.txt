add_subdirectory(fpu)
add_subdirectory(core)
