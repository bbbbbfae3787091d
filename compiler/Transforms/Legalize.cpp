// The passes that leave only what LLVM and the runtime can do on the control
// core.

#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Symbols.h"
#include "compiler/runtime/HaltCode.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_CHECKCORETYPESPASS
#define GEN_PASS_DEF_LOWERDYNAMICRESHAPESPASS
#define GEN_PASS_DEF_LOWERFLOATCLASSESPASS
#define GEN_PASS_DEF_LOWERASSERTIONSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// check-core-types
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// lower-dynamic-reshapes
//===----------------------------------------------------------------------===//

bool hasSeveralOpenSizes(memref::ExpandShapeOp op) {
  auto isOpen = [&](int64_t dim) {
    return op.getResultType().isDynamicDim(dim);
  };
  return llvm::any_of(op.getReassociationIndices(),
                      [&](ArrayRef<int64_t> group) {
                        return llvm::count_if(group, isOpen) > 1;
                      });
}

///   before: memref.expand_shape %m [[0, 1]] output_shape [%a, %b]
///   after:  memref.reinterpret_cast %base to sizes: [%a, %b], strides: [%b, 1]
void lowerReshape(memref::ExpandShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto source = memref::ExtractStridedMetadataOp::create(builder, op.getSrc());
  const SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  const auto [knownStrides, knownOffset] =
      op.getResultType().getStridesAndOffset();
  auto preferKnown = [&](int64_t known, Value value) -> OpFoldResult {
    if (ShapedType::isDynamic(known))
      return value;
    return builder.getIndexAttr(known);
  };

  SmallVector<OpFoldResult> strides(sizes.size());
  for (auto [axis, group] : llvm::enumerate(op.getReassociationIndices())) {
    Value stride = source.getStrides()[axis];
    for (int64_t dim : llvm::reverse(group)) {
      strides[dim] = preferKnown(knownStrides[dim], stride);
      stride = arith::MulIOp::create(
          builder, stride,
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), sizes[dim]));
    }
  }
  op.replaceAllUsesWith(memref::ReinterpretCastOp::create(
                            builder, op.getResultType(), source.getBaseBuffer(),
                            preferKnown(knownOffset, source.getOffset()), sizes,
                            strides)
                            .getResult());
  op.erase();
}

struct LowerDynamicReshapesPass final
    : impl::LowerDynamicReshapesPassBase<LowerDynamicReshapesPass> {
  void runOnOperation() override {
    getOperation()->walk([](memref::ExpandShapeOp op) {
      if (hasSeveralOpenSizes(op))
        lowerReshape(op);
    });
  }
};

//===----------------------------------------------------------------------===//
// lower-float-classes
//===----------------------------------------------------------------------===//

///   before: math.isnormal %x
///   after:  the least normal number <= |%x| <= the largest finite one
void lowerFloatClass(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  const Value magnitude = math::AbsFOp::create(builder, op->getOperand(0));
  const llvm::fltSemantics &semantics =
      cast<FloatType>(getElementTypeOrSelf(magnitude)).getFloatSemantics();
  auto compare = [&](arith::CmpFPredicate predicate,
                     const APFloat &bound) -> Value {
    return arith::CmpFOp::create(
        builder, predicate, magnitude,
        createScalarOrSplatConstant(builder, op->getLoc(), magnitude.getType(),
                                    bound));
  };
  Value result;
  if (isa<math::IsInfOp>(op)) {
    result = compare(arith::CmpFPredicate::OGT, APFloat::getLargest(semantics));
  } else {
    Value large = compare(arith::CmpFPredicate::OGE,
                          APFloat::getSmallestNormalized(semantics));
    Value finite =
        compare(arith::CmpFPredicate::OLE, APFloat::getLargest(semantics));
    result = arith::AndIOp::create(builder, large, finite);
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

struct LowerFloatClassesPass final
    : impl::LowerFloatClassesPassBase<LowerFloatClassesPass> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      if (isa<math::IsInfOp, math::IsNormalOp>(op))
        lowerFloatClass(op);
    });
  }
};

//===----------------------------------------------------------------------===//
// lower-assertions
//===----------------------------------------------------------------------===//

///   before: cf.assert %ok, "message"
///   after:  scf.if %ok {} else { func.call @hilt_halt(%code) }
void lowerAssertion(cf::AssertOp assertion, func::FuncOp halt, uint32_t code) {
  ImplicitLocOpBuilder builder(assertion.getLoc(), assertion);
  auto branch =
      scf::IfOp::create(builder, assertion.getArg(), /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.elseBlock());
  func::CallOp::create(
      builder, halt,
      arith::ConstantIntOp::create(builder, code, 32).getResult());
  assertion.erase();
}

struct LowerAssertionsPass final
    : impl::LowerAssertionsPassBase<LowerAssertionsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<cf::AssertOp> assertions;
    module.walk(
        [&](cf::AssertOp assertion) { assertions.push_back(assertion); });
    if (assertions.empty())
      return markAllAnalysesPreserved();

    auto builder = OpBuilder::atBlockBegin(module.getBody());
    auto halt =
        func::FuncOp::create(builder, module.getLoc(), HaltSymbol,
                             builder.getFunctionType(builder.getI32Type(), {}));
    halt.setPrivate();
    SmallVector<Attribute> messages;
    for (cf::AssertOp assertion : assertions) {
      const uint32_t code = runtime::HaltFirstAssertion + messages.size();
      messages.push_back(builder.getStringAttr(formatAt(
          assertion.getLoc(), "assertion failed: " + assertion.getMsg())));
      lowerAssertion(assertion, halt, code);
    }
    module->setDiscardableAttr(AssertionsAttrName,
                               builder.getArrayAttr(messages));
  }
};

} // namespace
} // namespace hilt
