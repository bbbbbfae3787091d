#include "harness/reference/Transcendentals.h"

#include "compiler/Driver/Guard.h"
#include "compiler/Driver/Kernel.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"
#include "harness/reference/RunPasses.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace hilt {

/// Lists the ops that are exact, or made of correctly rounded steps, so that an
/// op which upstream adds cannot cause a false mismatch.
static bool isTranscendental(Operation *op) {
  if (isa<math::MathDialect>(op->getDialect()))
    return !isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::ClampFOp,
                math::CopySignOp, math::CountLeadingZerosOp,
                math::CountTrailingZerosOp, math::CtPopOp, math::FloorOp,
                math::FmaOp, math::FPowIOp, math::IPowIOp, math::IsFiniteOp,
                math::IsInfOp, math::IsNaNOp, math::IsNormalOp,
                math::RoundEvenOp, math::RoundOp, math::RsqrtOp, math::SqrtOp,
                math::TruncOp>(op);
  if (isa<complex::ComplexDialect>(op->getDialect()))
    return !isa<complex::AbsOp, complex::AddOp, complex::BitcastOp,
                complex::ConjOp, complex::ConstantOp, complex::CreateOp,
                complex::DivOp, complex::EqualOp, complex::ImOp, complex::MulOp,
                complex::NegOp, complex::NotEqualOp, complex::ReOp,
                complex::SignOp, complex::SubOp>(op);
  return isa<linalg::SoftmaxOp>(op);
}

static std::optional<std::string> describeFirst(ModuleOp module) {
  std::optional<std::string> first;
  module.walk([&](Operation *op) {
    if (!first && isTranscendental(op))
      first = formatAt(op->getLoc(), op->getName().getStringRef());
  });
  return first;
}

/// No more than the compiler's first stage does.
static void buildFolding(PassManager &pm) {
  pm.addPass(createDropFastMathPass());
  pm.addPass(createInlinerPass());
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createCanonicalizerPass());
}

llvm::Expected<std::optional<std::string>>
findTranscendentalOp(const Kernel &kernel, ArrayRef<TensorType> argumentTypes) {
  auto find = [&]() -> llvm::Expected<std::optional<std::string>> {
    std::unique_ptr<MLIRContext> context = createContext();
    auto module = kernel.specialize(*context, argumentTypes);
    if (!module)
      return module.takeError();
    DiagnosticCollector diagnostics(*context);
    if (failed(reference::runPasses(**module, buildFolding)))
      return diagnostics.takeError();
    return describeFirst(**module);
  };
  return runGuarded(kernel.getFileName(), find);
}

} // namespace hilt
