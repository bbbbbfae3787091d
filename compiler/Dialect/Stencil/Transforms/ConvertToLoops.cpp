// Each stencil operation is first rewritten alone, with unrealized casts around
// it. A dialect conversion then carries the new types through signatures and
// control flow, after which the casts cancel.

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_CONVERTSTENCILTOLOOPSPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

static ValueRange createCast(OpBuilder &builder, Location loc, TypeRange types,
                             ValueRange values) {
  return UnrealizedConversionCastOp::create(builder, loc, types, values)
      .getResults();
}

static Type toMemRefType(Type type) {
  auto field = dyn_cast<FieldType>(type);
  return field ? field.getMemRefType() : type;
}

/// The memory of a field. Any other value stays as it is.
static Value toMemRef(OpBuilder &builder, Value value) {
  if (!isa<FieldType>(value.getType()))
    return value;
  return createCast(builder, value.getLoc(), toMemRefType(value.getType()),
                    value)[0];
}

/// Views `memory` as a field or a memref of type `type`.
static Value createView(OpBuilder &builder, Location loc, Type type,
                        Value memory) {
  if (memory.getType() != toMemRefType(type))
    memory = memref::CastOp::create(builder, loc, toMemRefType(type), memory);
  return memory.getType() == type ? memory
                                  : createCast(builder, loc, type, memory)[0];
}

static Value createSum(OpBuilder &builder, Location loc, Value index,
                       int64_t offset) {
  if (offset == 0)
    return index;
  return arith::AddIOp::create(
      builder, loc, index,
      arith::ConstantIndexOp::create(builder, loc, offset));
}

/// The position of `point + offset` in the memory of `field`.
static SmallVector<Value> createIndices(OpBuilder &builder, Location loc,
                                        Value field, ValueRange point,
                                        ArrayRef<int64_t> offset) {
  Box bounds = *getBounds(field);
  SmallVector<Value> indices;
  for (auto [axis, coordinate] : llvm::enumerate(point))
    indices.push_back(
        createSum(builder, loc, coordinate, offset[axis] - bounds.lower[axis]));
  return indices;
}

//===----------------------------------------------------------------------===//
// Applies
//===----------------------------------------------------------------------===//

namespace {
///   before: stencil.apply(%a = %f : <[-1,9]xf32>) outs (%g : <[0,8]xf32>) {
///             %v = stencil.access %a[1]
///             stencil.return %v
///           } to <[0], [8]>
///   after:  scf.for %p = 0 to 8 {
///             %v = memref.load %f[%p + 2]
///             memref.store %v, %g[%p]
///           }
/// A wrapped element becomes a value and an i1 that says whether it is present.
class ApplyLowering {
public:
  ApplyLowering(RewriterBase &rewriter, ApplyOp apply)
      : rewriter(rewriter), apply(apply), range(*apply.getBounds()) {}

  void run() {
    for (Value operand : apply.getOperands())
      memories[operand] = toMemRef(rewriter, operand);
    createLoops();
    Operation *loopEnd = &*rewriter.getInsertionPoint();
    apply.getBody()->walk([&](Operation *op) {
      rewriter.setInsertionPoint(op);
      TypeSwitch<Operation *>(op)
          .Case<AccessOp, DynAccessOp, IndexOp, ReturnOp, StoreResultOp>(
              [&](auto typed) { lower(typed); });
    });
    rewriter.inlineBlockBefore(apply.getBody(), loopEnd, apply.getArgs());
    rewriter.eraseOp(apply);
  }

private:
  Value createIndex(int64_t value) {
    return arith::ConstantIndexOp::create(rewriter, apply.getLoc(), value);
  }

  void createLoops() {
    SmallVector<std::array<Value, 3>> headers;
    for (auto [lower, upper, step] : llvm::zip_equal(
             range.lower, range.upper, apply.getReturn().getTileShape()))
      headers.push_back(
          {createIndex(lower), createIndex(upper), createIndex(step)});
    for (auto [lower, upper, step] : headers) {
      auto loop =
          scf::ForOp::create(rewriter, apply.getLoc(), lower, upper, step);
      point.push_back(loop.getInductionVar());
      rewriter.setInsertionPoint(loop.getBody()->getTerminator());
    }
  }

  void replaceWithLoad(Operation *op, Value arg, ValueRange coordinates,
                       ArrayRef<int64_t> offset) {
    Value field = apply.getArgs()[cast<BlockArgument>(arg).getArgNumber()];
    rewriter.replaceOpWithNewOp<memref::LoadOp>(
        op, memories.at(field),
        createIndices(rewriter, op->getLoc(), field, coordinates, offset));
  }

  void lower(AccessOp op) {
    auto coordinates = llvm::map_to_vector(
        op.getAxes(), [&](int64_t axis) { return point[axis]; });
    replaceWithLoad(op, op.getGrid(), coordinates, op.getOffset());
  }

  void lower(DynAccessOp op) {
    replaceWithLoad(op, op.getGrid(), op.getCoordinates(), Point(point.size()));
  }

  void lower(IndexOp op) {
    rewriter.replaceOp(op, createSum(rewriter, op.getLoc(), point[op.getDim()],
                                     op.getOffset()[op.getDim()]));
  }

  void lower(StoreResultOp op) {
    Location loc = op.getLoc();
    Value value = op.getValue();
    Value present =
        arith::ConstantIntOp::create(rewriter, loc, value ? 1 : 0, /*width=*/1);
    if (!value)
      value =
          ub::PoisonOp::create(rewriter, loc, op.getType().getElementType());
    rewriter.replaceOp(
        op, createCast(rewriter, loc, op.getType(), {value, present}));
  }

  void lower(ReturnOp op) {
    SmallVector<Point> offsets = op.getTileOffsets();
    for (auto [i, field] : llvm::enumerate(apply.getOuts()))
      for (auto [offset, value] : llvm::zip_equal(offsets, op.getTile(i)))
        createStore(op, value, field, offset);
    rewriter.eraseOp(op);
  }

  void createStore(ReturnOp op, Value value, Value field,
                   ArrayRef<int64_t> offset) {
    Location loc = op.getLoc();
    OpBuilder::InsertionGuard guard(rewriter);
    auto enterIf = [&](Value condition) {
      rewriter.setInsertionPointToStart(
          scf::IfOp::create(rewriter, loc, condition).thenBlock());
    };
    // The last tile along an axis may reach past the range.
    for (auto [axis, size] : llvm::enumerate(op.getTileShape()))
      if (offset[axis] > (range.getSize(axis) - 1) % size)
        enterIf(arith::CmpIOp::create(
            rewriter, loc, arith::CmpIPredicate::slt, point[axis],
            createIndex(range.upper[axis] - offset[axis])));
    if (auto wrapped = dyn_cast<ResultType>(value.getType())) {
      ValueRange parts =
          createCast(rewriter, loc,
                     {wrapped.getElementType(), rewriter.getI1Type()}, value);
      value = parts[0];
      enterIf(parts[1]);
    }
    memref::StoreOp::create(rewriter, loc, value, memories.at(field),
                            createIndices(rewriter, loc, field, point, offset));
  }

  RewriterBase &rewriter;
  ApplyOp apply;
  Box range;
  SmallVector<Value> point;
  DenseMap<Value, Value> memories;
};
} // namespace

//===----------------------------------------------------------------------===//
// Fields
//===----------------------------------------------------------------------===//

static LogicalResult checkIsMemory(Operation *op, Type type) {
  auto memory = dyn_cast<MemRefType>(toMemRefType(type));
  if (memory && memory.getLayout().isIdentity() && !memory.getMemorySpace())
    return success();
  return op->emitOpError() << "expected a memref without layout or memory "
                              "space, got "
                           << type;
}

static LogicalResult lowerOp(RewriterBase &rewriter, Operation *op) {
  Location loc = op->getLoc();
  rewriter.setInsertionPoint(op);
  if (auto apply = dyn_cast<ApplyOp>(op)) {
    ApplyLowering(rewriter, apply).run();
  } else if (auto alloc = dyn_cast<AllocOp>(op)) {
    Value memory =
        memref::AllocOp::create(rewriter, loc, alloc.getType().getMemRefType());
    rewriter.replaceOp(op, createView(rewriter, loc, alloc.getType(), memory));
  } else if (isa<CastOp, ExternalLoadOp>(op)) {
    Value source = op->getOperand(0);
    if (failed(checkIsMemory(op, source.getType())))
      return failure();
    rewriter.replaceOp(op, createView(rewriter, loc, op->getResult(0).getType(),
                                      toMemRef(rewriter, source)));
  } else if (auto store = dyn_cast<ExternalStoreOp>(op)) {
    if (failed(checkIsMemory(op, store.getTarget().getType())))
      return failure();
    Value source = toMemRef(rewriter, store.getField());
    rewriter.replaceOpWithNewOp<memref::CopyOp>(
        op, source, toMemRef(rewriter, store.getTarget()));
  }
  return success();
}

/// Gives the `?` arguments and results of `function` their shapes.
static void fixSignature(RewriterBase &rewriter, func::FuncOp function) {
  auto isUnbounded = [](Value value) {
    return isa<FieldType>(value.getType()) && !getBounds(value);
  };
  Block &entry = function.front();
  SmallVector<Type> results(function.getResultTypes());
  if (auto terminator = dyn_cast<func::ReturnOp>(entry.getTerminator())) {
    rewriter.setInsertionPoint(terminator);
    for (auto [type, operand] :
         llvm::zip_equal(results, terminator->getOpOperands())) {
      if (!isUnbounded(operand.get()))
        continue;
      type = getStorageType(operand.get());
      operand.set(createView(rewriter, terminator.getLoc(), type,
                             toMemRef(rewriter, operand.get())));
    }
  }
  rewriter.setInsertionPointToStart(&entry);
  for (BlockArgument arg :
       llvm::make_filter_range(entry.getArguments(), isUnbounded)) {
    Type field = arg.getType();
    auto uses = llvm::to_vector(llvm::make_pointer_range(arg.getUses()));
    arg.setType(getStorageType(arg));
    Value view = createView(rewriter, arg.getLoc(), field, arg);
    for (OpOperand *use : uses)
      use->set(view);
  }
  function.setType(rewriter.getFunctionType(entry.getArgumentTypes(), results));
}

//===----------------------------------------------------------------------===//
// Signatures and control flow
//===----------------------------------------------------------------------===//

namespace {
/// Selects between fields, or between wrapped elements part by part.
struct ConvertSelect final : OpConversionPattern<arith::SelectOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::SelectOp op, OneToNOpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    SmallVector<Value> parts;
    for (auto [a, b] :
         llvm::zip_equal(adaptor.getTrueValue(), adaptor.getFalseValue()))
      parts.push_back(arith::SelectOp::create(
          rewriter, op.getLoc(), adaptor.getCondition().front(), a, b));
    rewriter.replaceOpWithMultiple(op, {parts});
    return success();
  }
};
} // namespace

static LogicalResult convertTypes(ModuleOp module) {
  MLIRContext *context = module.getContext();
  TypeConverter converter;
  converter.addConversion(toMemRefType);
  converter.addConversion([&](ResultType type, SmallVectorImpl<Type> &parts) {
    parts.append({type.getElementType(), IntegerType::get(context, 1)});
    return success();
  });
  converter.addSourceMaterialization(
      [](OpBuilder &builder, Type type, ValueRange values, Location loc) {
        return createCast(builder, loc, type, values)[0];
      });
  converter.addTargetMaterialization([](OpBuilder &builder, TypeRange types,
                                        ValueRange values,
                                        Location loc) -> SmallVector<Value> {
    return createCast(builder, loc, types, values);
  });

  ConversionTarget target(*context);
  target.addLegalOp<UnrealizedConversionCastOp>();
  target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp op) {
    return converter.isSignatureLegal(op.getFunctionType());
  });
  target.markUnknownOpDynamicallyLegal(
      [&](Operation *op) { return converter.isLegal(op); });

  RewritePatternSet patterns(context);
  patterns.add<ConvertSelect>(converter, context);
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns,
                                                                 converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  cf::populateCFStructuralTypeConversions(converter, patterns);
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  if (failed(applyFullConversion(module, target, std::move(patterns))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

static LogicalResult checkIsBufferized(Operation *op) {
  auto apply = dyn_cast<ApplyOp>(op);
  if (isa<BufferOp, CombineOp, LoadOp, ReduceOp, StoreOp>(op) ||
      (apply && (!apply.isBufferForm() ||
                 llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TempType>))))
    return op->emitOpError("expected to have been removed by "
                           "--stencil-normalize and --stencil-bufferize");
  return success();
}

namespace {
struct ConvertToLoops final
    : impl::ConvertStencilToLoopsPassBase<ConvertToLoops> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    IRRewriter rewriter(&getContext());
    if (module
            .walk([](Operation *op) -> WalkResult {
              return checkIsBufferized(op);
            })
            .wasInterrupted())
      return signalPassFailure();

    for (auto function : module.getOps<func::FuncOp>())
      if (!function.isExternal() && function.symbolKnownUseEmpty(module))
        fixSignature(rewriter, function);
    WalkResult walk = module.walk(
        [&](Operation *op) -> WalkResult { return lowerOp(rewriter, op); });
    if (walk.wasInterrupted() || failed(convertTypes(module)))
      signalPassFailure();
  }
};
} // namespace

} // namespace hilt::stencil
