add_subdirectory(fpu)
add_subdirectory(core)
add_subdirectory(units)
