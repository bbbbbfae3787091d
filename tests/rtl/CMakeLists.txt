add_subdirectory(fpu)
