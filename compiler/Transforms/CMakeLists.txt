set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Transforms)
hilt_add_tablegen_target(HiltTransformsIncGen)

hilt_add_library(HiltDiagnostics MLIR SOURCES Diagnostics.cpp LINK HiltSupport)
hilt_add_library(HiltEntry MLIR
  SOURCES Entry.cpp SparseTypes.cpp
  LINK HiltDialectUtils HiltStencil HiltSupport)

hilt_add_library(HiltTransforms MLIR
  SOURCES
    ArrayBuilder.cpp
    ConstantArray.cpp
    NewBuffers.cpp
    Products.cpp
    Buffers/BindArguments.cpp
    Buffers/ElideCopies.cpp
    Buffers/FreeBuffers.cpp
    Buffers/NormalizeBuffers.cpp
    Buffers/PlaceBuffers.cpp
    Constants/ConstantEvaluator.cpp
    Constants/FoldConstants.cpp
    Constants/ScalarKernels.cpp
    Core/CheckCoreTypes.cpp
    Core/ConvertCoreLinalgToLoops.cpp
    Core/ConvertCoreToLLVM.cpp
    Core/ExpandCoreOps.cpp
    Core/LowerAssertions.cpp
    Core/LowerDynamicReshapes.cpp
    Core/LowerFloatClasses.cpp
    Core/ReportCoreOps.cpp
    Sparse/BindSparseStorage.cpp
    Sparse/Bodies.cpp
    Sparse/CheckSparseSizes.cpp
    Sparse/Conversions.cpp
    Sparse/DensifyUnknownOps.cpp
    Sparse/EmptyTensors.cpp
    Sparse/ExpandGrowth.cpp
    Sparse/FoldReencodings.cpp
    Sparse/MendNarrowIndices.cpp
    Sparse/MendSliceFilters.cpp
    Sparse/NormalizeSparseLinalg.cpp
    Sparse/NormalizeSparseOps.cpp
    Sparse/Preparation.cpp
    Sparse/SampledResults.cpp
    Sparse/ScheduleSparseLoops.cpp
    Sparse/SparsifyLinalg.cpp
    Specialize/DropFastMath.cpp
    Specialize/DropMemorySpaces.cpp
    Specialize/KeepLoopSizesOpen.cpp
    Specialize/LowerGathers.cpp
    Specialize/MarkNestedIndices.cpp
    Specialize/NormalizeKernel.cpp
    Specialize/NormalizeTensors.cpp
    Specialize/NormalizeVectors.cpp
    Specialize/ReportWork.cpp
    Specialize/SeparateRankReductions.cpp
    Tensors/AllocateTensors.cpp
    Tensors/ByteFactor.cpp
    Tensors/ExpandZeroPoints.cpp
    Tensors/FuseElementwise.cpp
    Tensors/NarrowFactors.cpp
    Tensors/PlanDestinations.cpp
    Tensors/PrepareTensors.cpp
    Tensors/TransferWriteBufferization.cpp
  LINK
    HiltAnalysis
    HiltDevice
    HiltDiagnostics
    HiltDialectUtils
    HiltEntry)
