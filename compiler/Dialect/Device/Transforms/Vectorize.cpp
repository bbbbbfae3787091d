#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/LoopNest.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_VECTORIZEPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// The temporaries of one launch. Only the vector unit touches them, and its
/// queue runs in order, so one op's can serve the next without a fence.
class TemporaryPool {
public:
  TemporaryPool(LaunchOp launch, int64_t elements)
      : launch(launch), elements(elements) {}

  int64_t getElements() const { return elements; }

  Value take(Type element) {
    if (SmallVector<Value> &spare = spares[element]; !spare.empty())
      return spare.pop_back_val();
    auto builder = OpBuilder::atBlockBegin(launch.getBody());
    return memref::AllocOp::create(builder, launch.getLoc(),
                                   getScratchpadType({elements}, element));
  }
  void give(Value buffer) {
    spares[cast<MemRefType>(buffer.getType()).getElementType()].push_back(
        buffer);
  }

private:
  LaunchOp launch;
  int64_t elements;
  DenseMap<Type, SmallVector<Value>> spares;
};

/// before: linalg.generic ins(%x, %y) outs(%z) { yield (x - y) * %w }
/// after:  scf.for each piece {
///           device.vector sub f32 (%x_piece, %y_piece) into %temporary
///           device.vector mul f32 (%temporary, %w) into %z_piece
///         }
class Vectorizer {
public:
  Vectorizer(linalg::LinalgOp op, TemporaryPool &pool, unsigned width)
      : op(op), builder(op), pool(pool), width(width) {}

  LogicalResult run() {
    if (failed(checkShape()) || failed(selectBody()))
      return failure();
    for (Operation *uniform : uniformOps)
      builder.clone(*uniform, uniforms);
    bypassFreeCasts();
    for (OpOperand &operand : op->getOpOperands())
      views.push_back(isa<MemRefType>(operand.get().getType())
                          ? StridedView::of(builder, operand.get())
                          : StridedView());
    enterPiece(LoopNest(builder, op, views));
    emitBody();
    op->erase();
    return success();
  }

private:
  struct Computation {
    Operation *op;
    SmallVector<VectorStep, 2> steps;
  };

  LogicalResult checkShape() {
    for (OpOperand &operand : op->getOpOperands()) {
      auto type = dyn_cast<MemRefType>(operand.get().getType());
      if (!type)
        continue;
      Type element = type.getElementType();
      if (!isScratchpad(type) || !type.isStrided() || !getLaneType(element) ||
          element.isInteger(1) || element.isIndex())
        return op->emitOpError(
                   "cannot give the vector unit an operand of type ")
               << type;
      AffineMap map = op.getMatchingIndexingMap(&operand);
      if (op.isDpsInit(&operand)
              ? !map.isPermutation()
              : !map.isProjectedPermutation(/*allowZeroInResults=*/true))
        return op->emitOpError("is not elementwise, as the vector unit needs");
    }
    return success();
  }

  bool isUniform(Value value) {
    return value.getParentBlock() != op.getBlock() ||
           uniforms.contains(value) ||
           uniformOps.contains(value.getDefiningOp());
  }

  /// Sorts the body's ops into those of the core and those of the lanes.
  LogicalResult selectBody() {
    for (OpOperand *operand : op.getDpsInputOperands())
      if (op.isScalar(operand))
        uniforms.map(op.getMatchingBlockArgument(operand), operand->get());
    for (Operation &inner : op.getBlock()->without_terminator()) {
      if (isa<linalg::IndexOp>(inner) || isOpTriviallyDead(&inner))
        continue;
      if (inner.getNumRegions() == 0 && isMemoryEffectFree(&inner) &&
          llvm::all_of(inner.getOperands(),
                       [&](Value value) { return isUniform(value); })) {
        uniformOps.insert(&inner);
        continue;
      }
      auto steps = selectSteps(&inner);
      if (!steps)
        return op->emitOpError("needs '")
               << inner.getName() << "', which the vector unit lacks";
      computations.push_back({&inner, std::move(*steps)});
    }
    return success();
  }

  /// Not before all steps are selected, as they depend on the types.
  void bypassFreeCasts() {
    for (const Computation &cast : computations) {
      if (!cast.steps.empty())
        continue;
      Value result = cast.op->getResult(0);
      aliases[result] = cast.op->getOperand(0);
      result.replaceAllUsesWith(cast.op->getOperand(0));
    }
    llvm::erase_if(computations, [](const Computation &computation) {
      return computation.steps.empty();
    });
  }

  ValueRange getYields() {
    return op.getBlock()->getTerminator()->getOperands();
  }

  /// Whether the last step can write the destination itself.
  bool endsInPlace() {
    return op.getNumDpsInits() == 1 && !computations.empty() &&
           computations.back().op == getYields().front().getDefiningOp();
  }

  bool needsTemporaries() {
    if (computations.empty())
      return op.getNumDpsInits() > 1;
    return !endsInPlace() || computations.size() > 1 ||
           computations.front().steps.size() > 1;
  }

  /// Opens loops over pieces that fit a descriptor and the temporaries.
  void enterPiece(const LoopNest &nest) {
    size_t rank = std::min<size_t>(nest.loops.size(), regmap::NumVectorLoops);
    SmallVector<int64_t> extents(nest.loops.size(), 1);
    int64_t room = pool.getElements();
    for (size_t i = extents.size(); i-- > extents.size() - rank;) {
      extents[i] = std::max<int64_t>(nest.loops[i].bound, 1);
      if (!needsTemporaries())
        continue;
      pieceStrides.insert(pieceStrides.begin(),
                          builder.getIndexAttr(elementsPerPiece));
      extents[i] = std::min(extents[i], room);
      room /= extents[i];
      elementsPerPiece *= extents[i];
    }

    SmallVector<OpFoldResult> corner;
    for (auto [loop, extent] : llvm::zip_equal(nest.loops, extents)) {
      bool isCut = extent < loop.bound || corner.size() < extents.size() - rank;
      corner.push_back(isCut ? builder.enterLoop(loop.size, extent)
                             : builder.getIndexAttr(0));
      pieceSizes.push_back(
          isCut ? getPieceSize(loop.size, corner.back(), extent) : loop.size);
    }
    pieceSizes.erase(pieceSizes.begin(), pieceSizes.end() - rank);

    auto cut = [&](StridedView view, size_t column) {
      view.strides = nest.getStrides(column);
      view.advance(builder, corner);
      view.strides.erase(view.strides.begin(), view.strides.end() - rank);
      view.sizes = pieceSizes;
      return view;
    };
    for (auto [column, view] : llvm::enumerate(views))
      if (view.buffer)
        places[op.getBlock()->getArgument(column)] =
            cut(view, column).build(builder);
    for (auto index : op.getBlock()->getOps<linalg::IndexOp>()) {
      StridedView ramp = cut({.offset = builder.getIndexAttr(0)},
                             views.size() + index.getDim());
      auto steps = llvm::map_to_vector(ramp.strides, [&](OpFoldResult step) {
        return builder.materialize(step);
      });
      places[index] =
          RampOp::create(builder, builder.materialize(ramp.offset), steps);
    }
  }

  OpFoldResult getPieceSize(OpFoldResult size, OpFoldResult start,
                            int64_t extent) {
    OpFoldResult whole = builder.getIndexAttr(extent);
    std::optional<int64_t> known = getConstantIntValue(size);
    if (extent == 1 || (known && *known % extent == 0))
      return whole;
    Value end = builder.materialize(size);
    Value left =
        builder.createOrFold<arith::SubIOp>(end, builder.materialize(start));
    return builder.createOrFold<arith::MinSIOp>(left,
                                                builder.materialize(whole));
  }

  /// A scalar as a lane holds it.
  Value widen(Value scalar) {
    Type word = builder.getI32Type();
    if (scalar.getType().isIndex())
      return arith::IndexCastOp::create(builder, word, scalar);
    if (scalar.getType().isInteger() && scalar.getType() != word)
      return arith::ExtUIOp::create(builder, word, scalar);
    return scalar;
  }

  Value getSource(Value value) {
    value = aliases.lookup_or(value, value);
    return isUniform(value) ? widen(uniforms.lookupOrDefault(value))
                            : places[value];
  }

  Value takeTemporary(Type type) {
    Value buffer =
        pool.take(isa<FloatType>(type) ? type : builder.getI32Type());
    Value view =
        StridedView{buffer, builder.getIndexAttr(0), pieceSizes, pieceStrides}
            .build(builder);
    temporaries.insert({view, buffer});
    return view;
  }

  void release(Value view) {
    if (Value buffer = temporaries.lookup(view)) {
      pool.give(buffer);
      temporaries.erase(view);
    }
  }

  void emit(VectorKind kind, LaneType type, ValueRange sources, Value target,
            std::optional<Relation> relation = std::nullopt) {
    VectorOp::create(builder, kind, type, sources, target, width,
                     relation ? builder.getAttr<RelationAttr>(*relation)
                              : nullptr);
  }

  void emitMove(Value source, Value target) {
    Type element = cast<MemRefType>(target.getType()).getElementType();
    emit(VectorKind::Move, getLaneType(element).value_or(LaneType::I32), source,
         target);
  }

  Value getOutput(size_t index) {
    return places[op.getRegionOutputArgs()[index]];
  }

  void releaseOperands(Operation *user) {
    auto isLater = [&](Operation *other) {
      return user->isBeforeInBlock(other);
    };
    for (Value operand : user->getOperands())
      if (!isUniform(operand) && llvm::none_of(operand.getUsers(), isLater))
        release(places[operand]);
  }

  void emitComputation(const Computation &computation, bool inPlace) {
    Value result = computation.op->getResult(0);
    Value target;
    for (const VectorStep &step : computation.steps) {
      auto sources = llvm::map_to_vector(
          step.sources, [&](const VectorStep::Source &source) -> Value {
            if (const auto *constant = std::get_if<TypedAttr>(&source))
              return arith::ConstantOp::create(builder, *constant);
            const auto *value = std::get_if<Value>(&source);
            return value ? getSource(*value) : target;
          });
      // Only a first step reads operands, and a point may overwrite its own.
      if (!target)
        releaseOperands(computation.op);
      if (inPlace && &step == &computation.steps.back())
        target = getOutput(0);
      else if (!target)
        target = takeTemporary(result.getType());
      emit(step.kind, step.type, sources, target, step.relation);
    }
    places[result] = target;
  }

  void emitBody() {
    for (const Computation &computation : computations)
      emitComputation(computation,
                      endsInPlace() && &computation == &computations.back());

    if (!endsInPlace()) {
      auto sources = llvm::map_to_vector(
          getYields(), [&](Value value) { return getSource(value); });
      // One destination may be what another is still to be given.
      for (auto [source, yield] :
           llvm::drop_begin(llvm::zip_equal(sources, getYields())))
        if (isa<BlockArgument>(yield) && !isUniform(yield)) {
          Value copy = takeTemporary(yield.getType());
          emitMove(source, copy);
          source = copy;
        }
      for (auto [index, source] : llvm::enumerate(sources))
        emitMove(source, getOutput(index));
    }
    for (auto [view, buffer] : temporaries)
      pool.give(buffer);
  }

  linalg::LinalgOp op;
  IndexBuilder builder;
  TemporaryPool &pool;
  unsigned width;

  /// For each operand; that of a scalar has no buffer.
  SmallVector<StridedView> views;
  SetVector<Operation *> uniformOps;
  IRMapping uniforms;
  /// The operand of each cast that needs no step.
  DenseMap<Value, Value> aliases;
  SmallVector<Computation> computations;

  SmallVector<OpFoldResult> pieceSizes;
  /// Those of a temporary.
  SmallVector<OpFoldResult> pieceStrides;
  int64_t elementsPerPiece = 1;
  /// The memref or ramp that holds each other value of the body.
  DenseMap<Value, Value> places;
  /// The buffer behind each view of a temporary that is in use.
  llvm::MapVector<Value, Value> temporaries;
};

struct VectorizePass final : impl::VectorizePassBase<VectorizePass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](LaunchOp launch) {
      TemporaryPool pool(launch, std::max(1U, temporaryElements.getValue()));
      launch.walk([&](linalg::LinalgOp op) {
        if (failed(Vectorizer(op, pool, width).run()))
          signalPassFailure();
      });
    });
  }
};

} // namespace
} // namespace hilt::device
