hilt_add_library(HiltCodeGen
  SOURCES Backend.cpp DeviceSource.cpp Executable.cpp Linker.cpp MemoryLayout.cpp SharedCode.cpp StackSize.cpp
  LINK HiltSupport HiltTarget lldELF lldCommon)

set(runtime_archive ${PROJECT_BINARY_DIR}/compiler/runtime/runtime.a)
add_dependencies(HiltCodeGen hilt_runtime)
set_source_files_properties(Linker.cpp PROPERTIES
  COMPILE_DEFINITIONS HILT_RUNTIME_ARCHIVE="${runtime_archive}"
  OBJECT_DEPENDS ${runtime_archive})
set_source_files_properties(DeviceSource.cpp PROPERTIES COMPILE_DEFINITIONS
  "HILT_DEVICE_CXX=\"${DEVICE_CXX}\";HILT_DEVICE_FLAGS=\"${HILT_DEVICE_FLAGS}\"")
