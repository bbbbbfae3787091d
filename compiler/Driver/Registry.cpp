#include "compiler/Driver/Registry.h"

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/SparseToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StreamToDevice/Passes.h"
#include "compiler/Conversion/ToStream/Passes.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Halo/IR/Halo.h"
#include "compiler/Dialect/Halo/Transforms/Passes.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"
#include "compiler/Dialect/Stream/IR/Stream.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"
#include "compiler/Quantization/Passes.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Tensors/TransferWriteBufferization.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace hilt {

void registerDialects(mlir::DialectRegistry &registry) {
  registerTransferWriteBufferization(registry);
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerBuiltinDialectTranslation(registry);
  mlir::registerLLVMDialectTranslation(registry);
  registry.insert<device::DeviceDialect, halo::HaloDialect,
                  stencil::StencilDialect, stream::StreamDialect>();
}

std::unique_ptr<mlir::MLIRContext> createContext() {
  mlir::DialectRegistry registry;
  registerDialects(registry);
  return std::make_unique<mlir::MLIRContext>(
      registry, mlir::MLIRContext::Threading::DISABLED);
}

void registerPasses() {
  mlir::registerAllPasses();
  registerTransformsPasses();
  registerQuantizationPasses();
  device::registerDevicePasses();
  halo::registerHaloPasses();
  stencil::registerStencilPasses();
  offload::registerLinalgToDevicePasses();
  halo::registerStencilToDevicePasses();
  sparse::registerSparseToDevicePasses();
  stream::registerStreamPasses();
  stream::registerToStreamPasses();
  stream::registerStreamToDevicePasses();
}

} // namespace hilt
