#include "compiler/Quantization/Quantize.h"

#include "compiler/Driver/Guard.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Quantization/Passes.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Endian.h"

using namespace mlir;

namespace hilt {

/// Runs `pass` on the kernel, once its calls are inlined and its shapes static.
static llvm::Expected<QuantizedKernel>
rewriteKernel(const Kernel &kernel, ArrayRef<TensorType> argumentTypes,
              std::unique_ptr<Pass> pass) {
  auto rewrite = [&]() -> llvm::Expected<QuantizedKernel> {
    const std::unique_ptr<MLIRContext> context = createContext();
    OwningOpRef<ModuleOp> module;
    if (llvm::Error error =
            kernel.specialize(*context, argumentTypes).moveInto(module))
      return error;

    DiagnosticCollector diagnostics(*context);
    PassManager pm(context.get());
    // Nothing may be canonicalised before the loops are ready for it.
    pm.addPass(createInlinerPass({}, [](OpPassManager &) {}));
    pm.addPass(createSymbolDCEPass());
    pm.addPass(createKeepLoopSizesOpenPass());
    pm.addPass(memref::createResolveShapedTypeResultDimsPass());
    pm.addPass(createCanonicalizerPass());
    pm.addPass(std::move(pass));
    pm.addPass(createCanonicalizerPass());
    if (failed(pm.run(*module)))
      return diagnostics.takeError();

    std::string text;
    llvm::raw_string_ostream os(text);
    module->print(os, OpPrintingFlags().enableDebugInfo());
    llvm::Expected<Kernel> result = Kernel::parse(text, kernel.getFileName());
    if (!result)
      return result.takeError();
    return QuantizedKernel{std::move(*result), diagnostics.takeRemarks()};
  };
  return runGuarded(kernel.getFileName(), rewrite);
}

llvm::Expected<Kernel> createProbe(const Kernel &kernel,
                                   ArrayRef<TensorType> argumentTypes) {
  llvm::Expected<QuantizedKernel> probe =
      rewriteKernel(kernel, argumentTypes, createProbeRangesPass());
  if (!probe)
    return probe.takeError();
  return std::move(probe->kernel);
}

void Calibration::add(ArrayRef<Tensor> probeResults) {
  for (auto [index, range] : llvm::enumerate(probeResults)) {
    auto read = [&](size_t position) {
      return llvm::bit_cast<float>(llvm::support::endian::read32le(
          &range.bytes[position * sizeof(float)]));
    };
    if (bounds.size() == 2 * index)
      bounds.insert(bounds.end(), {read(0), read(1)});
    bounds[2 * index] = std::min(bounds[2 * index], read(0));
    bounds[2 * index + 1] = std::max(bounds[2 * index + 1], read(1));
  }
}

llvm::Expected<QuantizedKernel> quantize(const Kernel &kernel,
                                         ArrayRef<TensorType> argumentTypes,
                                         const Calibration &calibration) {
  return rewriteKernel(
      kernel, argumentTypes,
      createQuantizeProductsPass(
          {.bounds = llvm::to_vector_of<double>(calibration.getBounds())}));
}

} // namespace hilt
