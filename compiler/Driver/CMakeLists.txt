hilt_add_library(HiltSourceText SOURCES SourceText.cpp LINK HiltSupport)

# What the host reference shares with the compiler. It links every pass, for hilt-opt.
hilt_add_library(HiltKernel MLIR
  SOURCES
    EntryChoice.cpp
    Kernel.cpp
    KernelParser.cpp
    Registry.cpp
    SizeClasses.cpp
  LINK
    HiltDeviceTransforms
    HiltLinalgToDevice
    HiltQuantizationPasses
    HiltSourceText
    HiltSparseToDevice
    HiltStencilToDevice
    HiltStencilTransforms
    HiltStreamToDevice
    HiltStreamTransforms
    HiltToStream
    HiltTransforms)

hilt_add_library(HiltDriver MLIR
  SOURCES
    Compiler.cpp
    FifoOutline.cpp
    Formats.cpp
    Offload.cpp
    Pipeline.cpp
    Program.cpp
  LINK
    HiltAnalysis
    HiltCodeGen
    HiltKernel
    HiltTarget)
