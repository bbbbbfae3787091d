find_package(GTest REQUIRED CONFIG)
include(Tests)

add_subdirectory(rtl)
add_subdirectory(lit)
