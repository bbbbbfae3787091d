file(READ ModelInterface.h model_interface)
file(READ ModelShim.cpp.in model_shim)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ModelInterface.h ModelShim.cpp.in)
configure_file(EmbeddedSources.h.in EmbeddedSources.h @ONLY)

hilt_add_library(HiltSim
  SOURCES
    Diagnosis.cpp
    GlobalMemory.cpp
    HugePages.cpp
    Instance.cpp
    Mesh.cpp
    Model.cpp
    ModelCompiler.cpp
    Recipe.cpp
    RtlText.cpp
    Simulation.cpp
    Standstill.cpp
    Team.cpp
    Timeline.cpp
    Toolchain.cpp
    WaitChain.cpp
    Watch.cpp
  LINK
    HiltSupport
    HiltTarget)
get_filename_component(compiler ${CMAKE_CXX_COMPILER} NAME)
set_source_files_properties(Toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "HILT_MODEL_COMPILER=\"${compiler}\";HILT_PROFILE_TOOL=\"${LLVM_TOOLS_BINARY_DIR}/llvm-profdata\"")
