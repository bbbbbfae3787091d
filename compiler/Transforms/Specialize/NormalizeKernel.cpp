// normalize-kernel: respells the types and buffers that upstream cannot lower
// as they are written.

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Aliases.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_NORMALIZEKERNELPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// A transform script says how to compile a kernel, and is no part of it.
void eraseTransformScripts(ModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (isa_and_present<transform::TransformDialect>(op.getDialect()) ||
        op.hasAttr(transform::TransformDialect::kWithNamedSequenceAttrName))
      op.erase();
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

/// Only casts can tell ui8 from i8, for all arithmetic is on signless integers.
void eraseSignedness(ModuleOp module) {
  auto getSignless = [](Type type) -> Type {
    return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth());
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](IntegerType type) { return getSignless(type); });
  // Such an attribute is a setting of an op, and not one of its values.
  replacer.addReplacement([](IntegerAttr number) {
    return std::pair<Attribute, WalkResult>(number, WalkResult::skip());
  });
  replacer.addReplacement([&](DenseIntElementsAttr elements) -> Attribute {
    Type element = elements.getElementType();
    return element.isIndex() ? elements
                             : elements.bitcast(getSignless(element));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

LogicalResult eraseIdleCast(UnrealizedConversionCastOp op,
                            PatternRewriter &rewriter) {
  if (op.getOperandTypes() != op.getResultTypes())
    return rewriter.notifyMatchFailure(op, "it changes a type");
  rewriter.replaceOp(op, op.getOperands());
  return success();
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

/// The names of the functions that are called.
using Callees = DenseSet<StringRef>;

/// Of two origins. The entry's arguments are distinct, but a helper may be
/// given one buffer twice, or a global.
bool mayBeOneBuffer(Value a, Value b, const Callees &callees) {
  auto globalA = a.getDefiningOp<memref::GetGlobalOp>();
  auto globalB = b.getDefiningOp<memref::GetGlobalOp>();
  if (globalA && globalB)
    return globalA.getName() == globalB.getName();
  auto isPassed = [&](Value origin) {
    auto function = origin.getParentRegion()->getParentOfType<func::FuncOp>();
    return function && callees.contains(function.getName()) &&
           llvm::is_contained(function.getArguments(), origin);
  };
  return a == b || ((globalA || isPassed(a)) && (globalB || isPassed(b)));
}

/// The ends of a copy in one buffer may overlap. Two copies move what was there
/// at the start, and each can be spread over the mesh.
///   before: memref.copy %upper, %lower
///   after:  memref.copy %upper, %temporary
///           memref.copy %temporary, %lower
void stageCopiesWithinBuffers(ModuleOp module) {
  const BufferViewFlowAnalysis flow(module);
  Callees callees;
  module.walk([&](func::CallOp call) { callees.insert(call.getCallee()); });
  module.walk([&](Operation *op) {
    if (!isa<linalg::CopyOp, memref::CopyOp>(op) ||
        !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
        op->getParentOfType<device::LaunchOp>())
      return;
    Value source = op->getOperand(0);
    Value target = op->getOperand(1);
    const SmallVector<Value> written = getOrigins(flow, target);
    auto mayBeWritten = [&](Value read) {
      return llvm::any_of(written, [&](Value other) {
        return mayBeOneBuffer(read, other, callees);
      });
    };
    if (source == target ||
        llvm::none_of(getOrigins(flow, source), mayBeWritten))
      return;
    OpBuilder builder(op);
    op->setOperand(0, createDenseCopy(builder, op->getLoc(), source));
  });
}

/// A copy of unknown rank would call upstream's runner library.
LogicalResult restoreRanks(memref::CopyOp op, PatternRewriter &rewriter) {
  auto getRanked = [](Value buffer) {
    auto cast = buffer.getDefiningOp<memref::CastOp>();
    return cast && isa<UnrankedMemRefType>(buffer.getType()) ? cast.getSource()
                                                             : buffer;
  };
  auto ends = llvm::map_to_vector(op->getOperands(), getRanked);
  if (llvm::equal(ends, op->getOperands()))
    return rewriter.notifyMatchFailure(op, "no cast hides a rank");
  rewriter.modifyOpInPlace(op, [&] { op->setOperands(ends); });
  return success();
}

///   before: memref.alloc() : memref<2x3xf32, strided<[8, 1]>>
///   after:  memref.reinterpret_cast of memref.alloc() : memref<11xf32>
template <typename AllocOp>
LogicalResult allocateSpan(AllocOp op, PatternRewriter &rewriter) {
  MemRefType type = op.getType();
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  // An open stride or offset is negative too.
  if (type.getLayout().isIdentity() || !type.hasStaticShape() ||
      failed(type.getStridesAndOffset(strides, offset)) || offset < 0 ||
      llvm::any_of(strides, [](int64_t stride) { return stride < 0; }))
    return rewriter.notifyMatchFailure(op, "it has no fixed, strided layout");
  uint64_t last = offset;
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides))
    last = llvm::SaturatingMultiplyAdd<uint64_t>(std::max<int64_t>(size - 1, 0),
                                                 stride, last);
  const int64_t span = std::min<uint64_t>(last, INT64_MAX - 1) + 1;
  Value flat =
      AllocOp::create(rewriter, op.getLoc(),
                      MemRefType::get({span}, type.getElementType(),
                                      AffineMap(), type.getMemorySpace()),
                      op.getAlignmentAttr());
  rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
      op, type, flat, offset, type.getShape(), strides);
  return success();
}

/// A scope must stay one block, which the loops in it do not.
LogicalResult inlineScope(memref::AllocaScopeOp op, PatternRewriter &rewriter) {
  Block &body = op.getBodyRegion().front();
  Operation *exit = body.getTerminator();
  for (auto alloca : llvm::to_vector(body.getOps<memref::AllocaOp>())) {
    Value buffer = moveToHeap(rewriter, alloca);
    rewriter.setInsertionPoint(exit);
    memref::DeallocOp::create(rewriter, op.getLoc(), buffer);
  }
  rewriter.inlineBlockBefore(&body, op);
  rewriter.replaceOp(op, exit->getOperands());
  rewriter.eraseOp(exit);
  return success();
}

void moveConstantBuffersToGlobals(ModuleOp module) {
  SymbolTable symbols(module);
  module.walk([&](arith::ConstantOp op) {
    auto type = dyn_cast<MemRefType>(op.getType());
    auto elements = dyn_cast<DenseElementsAttr>(op.getValue());
    if (!type || !elements || !type.getLayout().isIdentity())
      return;
    auto global =
        createPrivateGlobal(op.getLoc(), "constant", type,
                            elements.reshape(RankedTensorType::get(
                                type.getShape(), type.getElementType())));
    IRRewriter(op).replaceOpWithNewOp<memref::GetGlobalOp>(
        op, type, symbols.insert(global, module.begin()));
  });
}

struct NormalizeKernelPass final
    : impl::NormalizeKernelPassBase<NormalizeKernelPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    eraseTransformScripts(module);
    eraseSignedness(module);
    moveConstantBuffersToGlobals(module);

    // Unlike the greedy driver, this one folds nothing.
    RewritePatternSet patterns(&getContext());
    patterns.add(eraseIdleCast)
        .add(restoreRanks)
        .add(inlineScope)
        .add(allocateSpan<memref::AllocOp>)
        .add(allocateSpan<memref::AllocaOp>);
    walkAndApplyPatterns(module, std::move(patterns));
    stageCopiesWithinBuffers(module);
  }
};

} // namespace
} // namespace hilt
