add_subdirectory(Utils)
add_subdirectory(Stencil)
add_subdirectory(Device)
add_subdirectory(Halo)
