# The device runtime: freestanding C++ for the control core, as the archive runtime.a.

# These touch no hardware, so tests also build them for the host.
set(portable_sources
  Conversions.cpp
  Heap.cpp
  math/Exponential.cpp
  math/Rounding.cpp
  math/Trigonometric.cpp)
set(device_sources
  Launch.cpp
  Libcalls.cpp
  Memory.cpp
  Start.cpp)

# CMAKE_PREFIX_PATH would outrank the hint, and may hold the tools of another LLVM.
find_program(DEVICE_CXX clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_CMAKE_PATH REQUIRED)
find_program(DEVICE_AR llvm-ar HINTS ${LLVM_TOOLS_BINARY_DIR} NO_CMAKE_PATH REQUIRED)

# A section for each function lets the linker drop what a program does not use.
set(core_flags
  --target=riscv32-unknown-elf -march=rv32imfd -mabi=ilp32d -mstrict-align
  -std=c++20 -O2 -ffreestanding -fno-exceptions -fno-rtti -fno-unroll-loops -fno-math-errno
  -ffp-contract=off -ffunction-sections -fdata-sections -fno-threadsafe-statics)
# The limit on frames backs the stack that compiler/CodeGen/StackSize.cpp sets aside for the runtime.
set(device_flags ${core_flags}
  -Wall -Wextra -Werror -Wframe-larger-than=192
  -I${PROJECT_SOURCE_DIR} -isystem ${PROJECT_BINARY_DIR})

# hilt compiles programs of checks while it runs, against these headers.
list(JOIN core_flags " " flags)
set(HILT_DEVICE_FLAGS ${flags} PARENT_SCOPE)
set(include ${PROJECT_BINARY_DIR}/share/hilt/include/compiler)
file(MAKE_DIRECTORY ${include})
file(CREATE_LINK ../../../../compiler/Target ${include}/Target SYMBOLIC)
file(REAL_PATH ${include} real_include)
file(REAL_PATH ${CMAKE_CURRENT_SOURCE_DIR} real_source)
file(RELATIVE_PATH path ${real_include} ${real_source})
file(CREATE_LINK ${path} ${include}/runtime SYMBOLIC)

foreach(source IN LISTS portable_sources device_sources)
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${DEVICE_CXX} ${device_flags} -MD -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${name}.o
    DEPENDS ${source}
    DEPFILE ${name}.d
    COMMENT "Building ${source} for the control core")
  list(APPEND objects ${name}.o)
endforeach()

add_custom_command(OUTPUT runtime.a
  COMMAND ${CMAKE_COMMAND} -E rm -f runtime.a
  COMMAND ${DEVICE_AR} rcs runtime.a ${objects}
  DEPENDS ${objects})
add_custom_target(hilt_runtime DEPENDS runtime.a)
add_dependencies(hilt_runtime hilt_regmap_pkg)

add_library(HiltRuntimeOnHost STATIC EXCLUDE_FROM_ALL ${portable_sources})
target_compile_options(HiltRuntimeOnHost PRIVATE -ffp-contract=off)

# Never built. It puts the other sources in the compilation database, or clang-tidy would borrow
# the flags of a file with a similar name.
file(GLOB_RECURSE checks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.cpp)
add_library(HiltRuntimeFlags OBJECT EXCLUDE_FROM_ALL ${device_sources} ${checks})
target_compile_options(HiltRuntimeFlags PRIVATE ${core_flags})
