find_package(GTest REQUIRED CONFIG)
include(Tests)

add_subdirectory(rtl)
add_subdirectory(lit)
add_subdirectory(sim)
add_subdirectory(support)
add_subdirectory(target)
add_subdirectory(harness)
