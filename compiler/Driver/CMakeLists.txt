# What the host reference shares with the compiler. It links every pass, for hilt-opt.
hilt_add_library(HiltKernel MLIR
  SOURCES
    EntryChoice.cpp
    Kernel.cpp
    KernelParser.cpp
    Registry.cpp
    SizeClasses.cpp
    SourceText.cpp
  LINK
    HiltDeviceTransforms
    HiltLinalgToDevice
    HiltQuantizationPasses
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
