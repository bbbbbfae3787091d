set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Quantization)
hilt_add_tablegen_target(HiltQuantizationIncGen)

hilt_add_library(HiltQuantizationPasses MLIR
  SOURCES FloatProducts.cpp ProbeRanges.cpp QuantizeProducts.cpp
  LINK HiltTransforms)
hilt_add_library(HiltQuantize MLIR SOURCES Quantize.cpp LINK HiltKernel)
