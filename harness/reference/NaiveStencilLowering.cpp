#include "harness/reference/NaiveStencilLowering.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "harness/reference/Checks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hilt::stencil;

namespace hilt::reference {

/// A field is a memref. A wrapped element is a vector of the element and a
/// flag, which is zero if it is absent.
static Type lowerType(Type type) {
  if (auto field = dyn_cast<FieldType>(type))
    return field.getMemRefType();
  if (auto wrapped = dyn_cast<ResultType>(type))
    return VectorType::get({2}, wrapped.getElementType());
  return type;
}

namespace {
/// The storage of a field or a temp.
struct Grid {
  Box bounds;
  Value values;
  /// Whether each element is present. Null if all of them are.
  Value present = nullptr;
};

struct Element {
  Value value;
  /// Null if it always is.
  Value present = nullptr;
};

class NaiveLowering {
public:
  explicit NaiveLowering(MLIRContext *context)
      : b(UnknownLoc::get(context), context) {}

  LogicalResult run(ModuleOp module);

private:
  Value createIndex(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  Value createFlag(bool value) {
    return arith::ConstantIntOp::create(b, value ? 1 : 0, /*width=*/1);
  }
  Value add(Value index, int64_t offset) {
    return b.createOrFold<arith::AddIOp>(index, createIndex(offset));
  }
  SmallVector<Value> add(ValueRange point, ArrayRef<int64_t> offset) {
    SmallVector<Value> sum;
    for (auto [coordinate, distance] : llvm::zip_equal(point, offset))
      sum.push_back(add(coordinate, distance));
    return sum;
  }
  /// These casts cancel once all types are lowered.
  Value convert(Value value, Type type) {
    if (value.getType() == type)
      return value;
    return UnrealizedConversionCastOp::create(b, type, value).getResult(0);
  }
  Value convert(Value value) {
    return convert(value, lowerType(value.getType()));
  }

  Value createIsInside(ValueRange point, const Box &box) {
    Value inside = createFlag(true);
    for (auto [x, lower, upper] : llvm::zip_equal(point, box.lower, box.upper))
      inside = arith::AndIOp::create(
          b, inside,
          arith::CmpIOp::create(b, arith::CmpIPredicate::ult, add(x, -lower),
                                createIndex(upper - lower)));
    return inside;
  }

  /// Leaves the insertion point in the innermost loop, and gives its point.
  SmallVector<Value> enterLoops(const Box &range, ArrayRef<int64_t> steps) {
    SmallVector<Value> point;
    for (auto [lower, upper, step] :
         llvm::zip_equal(range.lower, range.upper, steps)) {
      auto loop = scf::ForOp::create(b, createIndex(lower), createIndex(upper),
                                     createIndex(step));
      b.setInsertionPoint(loop.getBody()->getTerminator());
      point.push_back(loop.getInductionVar());
    }
    return point;
  }
  void enterIf(Value condition) {
    b.setInsertionPointToStart(scf::IfOp::create(b, condition).thenBlock());
  }

  //===--------------------------------------------------------------------===//
  // Grids
  //===--------------------------------------------------------------------===//

  Value allocate(const Box &bounds, Type element) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(
        &b.getBlock()->getParent()->getParentOfType<func::FuncOp>().front());
    return memref::AllocOp::create(b,
                                   MemRefType::get(bounds.getShape(), element));
  }

  /// Memory starts as zeros, so a point that is never written is absent.
  Grid createTemp(Value temp, bool isPartial) {
    Box bounds = *getBounds(temp);
    return grids[temp] = {
               bounds,
               allocate(bounds,
                        cast<TempType>(temp.getType()).getElementType()),
               isPartial ? allocate(bounds, b.getI1Type()) : Value()};
  }

  Grid getField(Value field) { return {*getBounds(field), convert(field)}; }

  Grid createSnapshot(Value field) {
    Grid source = getField(field);
    Value copy = allocate(source.bounds,
                          cast<FieldType>(field.getType()).getElementType());
    memref::CopyOp::create(b, source.values, copy);
    return {source.bounds, copy};
  }

  SmallVector<Value> getIndices(const Grid &grid, ValueRange point) {
    return add(point, llvm::map_to_vector(grid.bounds.lower, std::negate()));
  }

  Value load(const Grid &grid, Value memory, ValueRange point) {
    auto op = memref::LoadOp::create(b, memory, getIndices(grid, point));
    markInBounds(op);
    return op;
  }

  void write(const Grid &grid, ValueRange point, Element element) {
    OpBuilder::InsertionGuard guard(b);
    SmallVector<Value> indices = getIndices(grid, point);
    if (grid.present)
      markInBounds(memref::StoreOp::create(
          b, element.present ? element.present : createFlag(true), grid.present,
          indices));
    if (element.present)
      enterIf(element.present);
    markInBounds(
        memref::StoreOp::create(b, element.value, grid.values, indices));
  }

  void copy(const Grid &source, const Grid &target, const Box &range) {
    OpBuilder::InsertionGuard guard(b);
    SmallVector<Value> point = enterLoops(range, Point(range.getRank(), 1));
    write(target, point,
          {load(source, source.values, point),
           source.present ? load(source, source.present, point) : Value()});
  }

  //===--------------------------------------------------------------------===//
  // Operations outside an apply. A temp without bounds is never read.
  //===--------------------------------------------------------------------===//

  void lower(AllocOp op) {
    Value memory = memref::AllocOp::create(b, op.getType().getMemRefType());
    op.replaceAllUsesWith(convert(memory, op.getType()));
  }

  void lowerView(Operation *op) {
    Type type = op->getResult(0).getType();
    Value view =
        memref::CastOp::create(b, lowerType(type), convert(op->getOperand(0)));
    op->getResult(0).replaceAllUsesWith(convert(view, type));
  }
  void lower(CastOp op) { lowerView(op); }
  void lower(ExternalLoadOp op) { lowerView(op); }

  void lower(ExternalStoreOp op) {
    memref::CopyOp::create(b, convert(op.getField()), convert(op.getTarget()));
  }

  void lower(LoadOp op) {
    if (getBounds(op))
      grids[op] = createSnapshot(op.getField());
  }

  void lower(StoreOp op) {
    copy(grids.at(op.getTemp()), getField(op.getField()), op.getBounds());
  }

  void lower(BufferOp op) {
    std::optional<Box> bounds = getBounds(op);
    if (!bounds)
      return;
    Grid source = grids.at(op.getTemp());
    if (isa<TempType>(op.getType()))
      return copy(source, createTemp(op, source.present != nullptr), *bounds);
    Value memory = memref::AllocOp::create(b, op.getType().getMemRefType());
    copy(source, {*bounds, memory}, *bounds);
    op.replaceAllUsesWith(convert(memory, op.getType()));
  }

  void lower(CombineOp op) {
    for (OpResult result : op.getResults()) {
      if (!getBounds(result))
        continue;
      Grid target = createTemp(result, /*isPartial=*/true);
      for (const CombineOp::Part &part : op.getParts(result, target.bounds))
        copy(grids.at(part.operand->get()), target, part.range);
    }
  }

  //===--------------------------------------------------------------------===//
  // Applies
  //===--------------------------------------------------------------------===//

  /// The element of a store_result that has one needs no flag.
  static Value unwrap(Value value) {
    auto wrapper = value.getDefiningOp<StoreResultOp>();
    return wrapper && wrapper.getValue() ? wrapper.getValue() : value;
  }

  Element getElement(Value returned) {
    auto wrapped = dyn_cast<ResultType>(returned.getType());
    if (!wrapped)
      return {returned};
    Value pair = convert(returned);
    Value flag = vector::ExtractOp::create(b, pair, 1);
    Value zero = arith::ConstantOp::create(b, b.getZeroAttr(flag.getType()));
    Value present =
        isa<FloatType>(flag.getType())
            ? Value(arith::CmpFOp::create(b, arith::CmpFPredicate::ONE, flag,
                                          zero))
            : arith::CmpIOp::create(b, arith::CmpIPredicate::ne, flag, zero);
    return {vector::ExtractOp::create(b, pair, 0), present};
  }

  Value lower(AccessOp op, ValueRange point) {
    const Grid &grid = grids.at(op.getGrid());
    auto projected = llvm::map_to_vector(
        op.getAxes(), [&](int64_t axis) { return point[axis]; });
    return load(grid, grid.values, add(projected, op.getOffset()));
  }

  Value lower(DynAccessOp op, ValueRange) {
    Box bounds = *getBounds(op.getGrid());
    cf::AssertOp::create(b, createIsInside(op.getCoordinates(), bounds),
                         "'stencil.dyn_access' op reads outside " +
                             bounds.str());
    const Grid &grid = grids.at(op.getGrid());
    return load(grid, grid.values, op.getCoordinates());
  }

  Value lower(IndexOp op, ValueRange point) {
    return add(point[op.getDim()], op.getOffset()[op.getDim()]);
  }

  Value lower(StoreResultOp op, ValueRange) {
    auto type = cast<VectorType>(lowerType(op.getType()));
    Value pair = arith::ConstantOp::create(
        b, op.getValue() ? b.getOneAttr(type) : b.getZeroAttr(type));
    if (op.getValue())
      pair = vector::InsertOp::create(b, op.getValue(), pair, 0);
    return convert(pair, op.getType());
  }

  void lower(ApplyOp apply) {
    std::optional<Box> range = apply.getRange();
    if (!range)
      return;
    Block *body = apply.getBody();
    for (auto [arg, operand] :
         llvm::zip(body->getArguments(), apply.getArgs())) {
      if (!isa<GridType>(arg.getType()))
        arg.replaceAllUsesWith(operand);
      else if (!arg.use_empty())
        grids.insert({arg, isa<TempType>(arg.getType())
                               ? Grid(grids.at(operand))
                               : createSnapshot(operand)});
    }
    ReturnOp terminator = apply.getReturn();
    for (OpOperand &operand : terminator->getOpOperands())
      operand.set(unwrap(operand.get()));
    bool isPartial =
        llvm::any_of(terminator.getOperandTypes(), llvm::IsaPred<ResultType>);
    auto targets = llvm::map_to_vector(apply.getOutputs(), [&](Value output) {
      return apply.isBufferForm() ? getField(output)
                                  : createTemp(output, isPartial);
    });

    SmallVector<Value> point = enterLoops(*range, terminator.getTileShape());
    Operation *loopEnd = &*b.getInsertionPoint();
    lowerBlock(body, point);
    loopEnd->getBlock()->getOperations().splice(
        loopEnd->getIterator(), body->getOperations(), body->begin(),
        terminator->getIterator());

    for (auto [i, target] : llvm::enumerate(targets)) {
      for (auto [offset, value] : llvm::zip_equal(terminator.getTileOffsets(),
                                                  terminator.getTile(i))) {
        b.setInsertionPoint(loopEnd);
        SmallVector<Value> destination = add(point, offset);
        if (terminator.getUnroll())
          enterIf(createIsInside(destination, *range));
        write(target, destination, getElement(value));
      }
    }
  }

  void lowerBlock(Block *body, ValueRange point) {
    body->walk([&](Operation *op) {
      b.setInsertionPoint(op);
      b.setLoc(op->getLoc());
      TypeSwitch<Operation *>(op)
          .Case<AccessOp, DynAccessOp, IndexOp, StoreResultOp>([&](auto typed) {
            if (!op->use_empty())
              op->getResult(0).replaceAllUsesWith(lower(typed, point));
            op->erase();
          });
    });
  }

  ImplicitLocOpBuilder b;
  DenseMap<Value, Grid> grids;
};
} // namespace

static LogicalResult checkCanBeLowered(Operation *op) {
  if (auto wrapper = dyn_cast<StoreResultOp>(op);
      wrapper && !wrapper.getType().getElementType().isIntOrIndexOrFloat())
    return op->emitOpError()
           << "expected a scalar, got " << wrapper.getType().getElementType();
  if (!isa<ExternalLoadOp, ExternalStoreOp>(op))
    return success();
  for (Type type : op->getOperandTypes())
    if (auto memory = dyn_cast<MemRefType>(lowerType(type));
        !memory || !memory.getLayout().isIdentity())
      return op->emitOpError()
             << "expected a memref without a layout, got " << type;
  return success();
}

LogicalResult NaiveLowering::run(ModuleOp module) {
  module.walk([](ReduceOp reduce) { reduce.erase(); });
  if (module
          .walk(
              [](Operation *op) -> WalkResult { return checkCanBeLowered(op); })
          .wasInterrupted())
    return failure();

  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
      [&](Operation *op) {
        if (isa<StencilDialect>(op->getDialect()))
          ops.push_back(op);
        return isa<ApplyOp>(op) ? WalkResult::skip() : WalkResult::advance();
      });
  for (Operation *op : ops) {
    b.setInsertionPoint(op);
    b.setLoc(op->getLoc());
    TypeSwitch<Operation *>(op)
        .Case<AllocOp, ApplyOp, BufferOp, CastOp, CombineOp, ExternalLoadOp,
              ExternalStoreOp, LoadOp, StoreOp>(
            [&](auto typed) { lower(typed); });
  }
  for (Operation *op : llvm::reverse(ops))
    op->erase();

  AttrTypeReplacer replacer;
  replacer.addReplacement(lowerType);
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

LogicalResult lowerStencilsNaively(ModuleOp module) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                    memref::MemRefDialect, scf::SCFDialect,
                    vector::VectorDialect>();
  return NaiveLowering(module.getContext()).run(module);
}

} // namespace hilt::reference
