set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Transforms)
hilt_add_tablegen_target(HiltTransformsIncGen)

hilt_add_library(HiltDiagnostics MLIR SOURCES Diagnostics.cpp LINK HiltSupport)
hilt_add_library(HiltEntry MLIR SOURCES Entry.cpp LINK HiltStencil HiltSupport)

hilt_add_library(HiltTransforms MLIR
  SOURCES
    ArrayBuilder.cpp
    BindArguments.cpp
    Buffers.cpp
    ByteFactor.cpp
    ConstantArray.cpp
    ConstantEvaluator.cpp
    ConvertCoreToLLVM.cpp
    CoreOps.cpp
    DropFastMath.cpp
    ElideCopies.cpp
    ExpandCoreOps.cpp
    ExpandZeroPoints.cpp
    FoldConstants.cpp
    FuseElementwise.cpp
    Legalize.cpp
    LowerGathers.cpp
    MemorySpaces.cpp
    NarrowFactors.cpp
    NormalizeKernel.cpp
    NormalizeTensors.cpp
    NormalizeVectors.cpp
    PlanDestinations.cpp
    PrepareTensors.cpp
    Products.cpp
    ReportWork.cpp
    ScalarKernels.cpp
    TransferWriteBufferization.cpp
    UpstreamGuards.cpp
  LINK
    HiltAnalysis
    HiltDevice
    HiltDiagnostics
    HiltEntry)
