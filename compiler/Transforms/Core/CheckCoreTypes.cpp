#include "compiler/Transforms/Passes.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_CHECKCORETYPESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// The core has no SIMD, so code and compile time grow with a vector's size.
constexpr int64_t MaxVectorElements = 1024;
constexpr unsigned MaxIntegerBits = 128;

/// Why the core cannot hold a value of `type`, or nothing.
std::string getObjection(Type type) {
  if (isa<FloatType>(type) &&
      !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type))
    return "its floats are f16, bf16, f32 and f64";
  if (auto integer = dyn_cast<IntegerType>(type);
      integer &&
      (integer.getWidth() == 0 || integer.getWidth() > MaxIntegerBits))
    return llvm::formatv("its integers have 1 to {0} bits", MaxIntegerBits);
  if (auto vector = dyn_cast<VectorType>(type);
      vector &&
      (vector.isScalable() || vector.getNumElements() > MaxVectorElements))
    return llvm::formatv("its vectors have a fixed size of at most {0}",
                         MaxVectorElements);
  if (auto shaped = dyn_cast<ShapedType>(type))
    return getObjection(shaped.getElementType());
  if (auto complex = dyn_cast<ComplexType>(type))
    return getObjection(complex.getElementType());
  return {};
}

LogicalResult checkTypes(Operation *op) {
  for (Type type : op->getResultTypes())
    if (std::string objection = getObjection(type); !objection.empty())
      return emitError(op->getLoc(), "the control core has no ")
             << type << ": " << objection;

  APInt value;
  if (op->getNumResults() == 1 && op->getResult(0).getType().isIndex() &&
      matchPattern(op, m_ConstantInt(&value)) && !value.isSignedIntN(32) &&
      !value.isIntN(32))
    return emitError(op->getLoc(), "the index ")
           << value.getSExtValue()
           << " does not fit the control core's 32 bits";
  return success();
}

struct CheckCoreTypesPass final
    : impl::CheckCoreTypesPassBase<CheckCoreTypesPass> {
  void runOnOperation() override {
    auto check = [](Operation *op) { return WalkResult(checkTypes(op)); };
    if (getOperation()->walk(check).wasInterrupted())
      return signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace hilt
