#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/BodySchedule.h"
#include "compiler/Dialect/Device/Transforms/LoopNest.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_VECTORIZEPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// The buffer that holds the temporaries of a launch. The vector unit's queue
/// runs in order, and the core waits for it before it touches them, so all ops
/// can use the same bytes.
class Workspace {
public:
  /// Each temporary may hold `maxPoints`, and all together take `maxBytes`.
  Workspace(LaunchOp launch, int64_t maxPoints, int64_t maxBytes)
      : launch(launch), maxPoints(maxPoints), maxBytes(maxBytes) {}

  /// The most points in a piece. If not even one fits, placing the buffers
  /// will tell the user how much is missing.
  int64_t getRoom(int64_t bytesPerPoint) const {
    return std::max<int64_t>(std::min(maxPoints, maxBytes / bytesPerPoint), 1);
  }

  /// The first `bytes` as a row of `element`s. The buffer grows to hold them.
  Value getView(IndexBuilder &builder, Type element, int64_t bytes) {
    MemRefType type = getScratchpadType({bytes}, builder.getI8Type());
    if (!buffer) {
      auto atStart = OpBuilder::atBlockBegin(launch.getBody());
      buffer = memref::AllocOp::create(atStart, launch.getLoc(), type);
    } else if (buffer.getType().getNumElements() < bytes) {
      buffer.setType(type);
    }
    int64_t count = bytes / getElementBytes(getScratchpadType({}, element));
    return memref::ViewOp::create(
        builder, getScratchpadType({count}, element), buffer,
        builder.materialize(builder.getIndexAttr(0)), ValueRange());
  }

private:
  LaunchOp launch;
  int64_t maxPoints;
  int64_t maxBytes;
  TypedValue<MemRefType> buffer;
};

/// The extent that cuts `size` into the fewest parts of at most `room`, as
/// evenly as it can. It is a multiple of `unit` if there is room for one.
int64_t cutEvenly(int64_t size, int64_t room, int64_t unit) {
  if (size <= room)
    return size;
  if (room < unit)
    unit = 1;
  int64_t parts = llvm::divideCeilSigned(size, room - room % unit);
  return llvm::divideCeilSigned(size, parts * unit) * unit;
}

/// Between an integer or index and the wider integer that stands for it.
Value convert(ImplicitLocOpBuilder &builder, Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (from.isIndex())
    return arith::IndexCastOp::create(builder, type, value);
  if (type.isIndex())
    return arith::IndexCastOp::create(
        builder, type, convert(builder, value, builder.getI32Type()));
  if (from.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtUIOp::create(builder, type, value);
  return arith::TruncIOp::create(builder, type, value);
}

void remarkOnCoreOp(Operation *op) {
  // The body of a named op has no place in the source.
  Operation *placed = isa<UnknownLoc>(op->getLoc()) ? op->getParentOp() : op;
  InFlightDiagnostic remark = emitRemark(placed->getLoc());
  remark << op->getName().getStringRef() << " runs on the control core: ";
  if (op->getNumRegions() != 0) {
    remark << "the vector unit has no control flow";
    return;
  }
  SetVector<Type> types(op->operand_type_begin(), op->operand_type_end());
  types.insert_range(op->getResultTypes());
  remark << "the vector unit has no such op on ";
  llvm::interleave(types, remark, " and ");
}

/// before: linalg.generic ins(%x, %y) outs(%z) { yield (x - y) * %w }
/// after:  scf.for each piece {
///           device.vector sub f32 (%x_piece, %y_piece) into %temporary
///           device.vector mul f32 (%temporary, %w) into %z_piece
///         }
class Vectorizer {
public:
  Vectorizer(linalg::LinalgOp op, Workspace &workspace, unsigned width)
      : op(op), schedule(op), builder(op), workspace(workspace), width(width) {}

  void run() {
    SmallVector<StridedView> views;
    for (Value operand : op->getOperands())
      views.push_back(isa<MemRefType>(operand.getType())
                          ? StridedView::of(builder, operand)
                          : StridedView());
    LoopNest nest(builder, op, views);
    enterPiece(nest, chooseExtents(nest), views);
    for (const Task &task : schedule.tasks)
      std::visit([&](const auto &work) { emit(work, task); }, task.work);
    op->erase();
  }

private:
  using Place = BodySchedule::Place;
  using Task = BodySchedule::Task;

  /// The most that a piece spans of each of the innermost loops, which a
  /// descriptor walks.
  SmallVector<int64_t> chooseExtents(const LoopNest &nest) {
    auto extents = llvm::map_to_vector(
        ArrayRef(nest.loops).take_back(regmap::NumVectorLoops),
        [](const LoopNest::Loop &loop) {
          return std::max<int64_t>(loop.bound, 1);
        });
    if (schedule.getBytesPerPoint() == 0)
      return extents;
    int64_t room = workspace.getRoom(schedule.getBytesPerPoint());
    for (int64_t &extent : llvm::reverse(extents)) {
      extent = cutEvenly(extent, room / pointsPerPiece,
                         &extent == &extents.back() ? width : 1);
      pointsPerPiece *= extent;
    }
    return extents;
  }

  /// Opens the loops over the pieces, and finds the operands' part in one.
  void enterPiece(const LoopNest &nest, SmallVector<int64_t> extents,
                  ArrayRef<StridedView> views) {
    size_t rank = extents.size();
    extents.insert(extents.begin(), nest.loops.size() - rank, 1);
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
      operands.push_back(view.buffer ? cut(view, column).build(builder)
                                     : Value());
    for (auto index : op.getBlock()->getOps<linalg::IndexOp>()) {
      StridedView ramp = cut({.offset = builder.getIndexAttr(0)},
                             views.size() + index.getDim());
      auto steps = llvm::map_to_vector(ramp.strides, [&](OpFoldResult step) {
        return builder.materialize(step);
      });
      ramps[index.getDim()] =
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

  /// Each gives a place as a scalar, a ramp or a memref of the piece's shape.
  Value resolve(BodySchedule::Uniform uniform) {
    if (auto constant = dyn_cast<Attribute>(uniform.value))
      return arith::ConstantOp::create(builder, cast<TypedAttr>(constant));
    auto scalar = cast<Value>(uniform.value);
    return isa<FloatType>(scalar.getType())
               ? scalar
               : convert(builder, scalar, builder.getI32Type());
  }
  Value resolve(BodySchedule::Operand operand) {
    return operands[operand.number];
  }
  Value resolve(BodySchedule::Index index) { return ramps[index.dimension]; }
  Value resolve(BodySchedule::Temporary temporary) {
    return getView(temporary, pieceSizes);
  }
  SmallVector<Value> resolveAll(ArrayRef<Place> places, bool isFlat = false) {
    return llvm::map_to_vector(places, [&](const Place &place) {
      if (const auto *temporary = std::get_if<BodySchedule::Temporary>(&place);
          temporary && isFlat)
        return getView(*temporary, countPoints());
      return std::visit([&](auto kind) { return resolve(kind); }, place);
    });
  }

  /// A temporary has no gaps, whatever the size of the piece.
  Value getView(BodySchedule::Temporary temporary,
                ArrayRef<OpFoldResult> sizes) {
    Value &view =
        temporaries[{temporary.number, temporary.element, sizes.size()}];
    if (view)
      return view;
    SmallVector<OpFoldResult> strides(sizes.size(), builder.getIndexAttr(1));
    for (size_t i = sizes.size() - 1; i > 0; --i)
      strides[i - 1] = builder.multiply(strides[i], sizes[i]);
    Value row = workspace.getView(builder, temporary.element,
                                  schedule.getBytesPerPoint() * pointsPerPiece);
    OpFoldResult offset =
        builder.getIndexAttr(schedule.getOffset(temporary) * pointsPerPiece);
    view = StridedView{row, offset, llvm::to_vector(sizes), strides}.build(
        builder);
    return view;
  }

  /// Lanes idle at the end of each row that the width does not divide. A task
  /// on temporaries alone can take the whole piece for one row.
  bool gainsByFlattening(const Task &task) const {
    std::optional<int64_t> row = getConstantIntValue(pieceSizes.back());
    return pieceSizes.size() > 1 && (!row || *row % width != 0) &&
           llvm::none_of(
               llvm::concat<const Place>(task.sources, task.targets),
               [](const Place &place) {
                 return std::holds_alternative<BodySchedule::Operand>(place) ||
                        std::holds_alternative<BodySchedule::Index>(place);
               });
  }

  OpFoldResult countPoints() {
    OpFoldResult count = builder.getIndexAttr(1);
    for (OpFoldResult size : pieceSizes)
      count = builder.multiply(count, size);
    return count;
  }

  void emit(const BodySchedule::Descriptor &descriptor, const Task &task) {
    auto places = llvm::to_vector<4>(task.sources);
    places.push_back(task.targets.front());
    SmallVector<Value> values = resolveAll(places, gainsByFlattening(task));
    VectorOp::create(builder, descriptor.kind, descriptor.type,
                     ArrayRef(values).drop_back(), values.back(), width,
                     descriptor.relation
                         ? builder.getAttr<RelationAttr>(*descriptor.relation)
                         : nullptr);
  }

  Value load(Value source, ValueRange point) {
    auto ramp = source.getDefiningOp<RampOp>();
    if (!ramp)
      return memref::LoadOp::create(builder, source, point);
    OpFoldResult index = ramp.getStart();
    for (auto [position, step] : llvm::zip_equal(point, ramp.getSteps()))
      index = builder.add(index, builder.multiply(position, step));
    return builder.materialize(index);
  }

  /// The core's stores to the scratchpad land before its next command, so only
  /// the start of the loop needs a fence.
  void emit(const BodySchedule::CoreLoop &loop, const Task &task) {
    SmallVector<Value> sources = resolveAll(task.sources);
    SmallVector<Value> targets = resolveAll(task.targets);
    FenceOp::create(builder, UnitSet::vector());

    // Whatever follows goes behind the loops.
    OpBuilder::InsertionGuard guard(builder);
    auto point = llvm::map_to_vector(pieceSizes, [&](OpFoldResult size) {
      return builder.materialize(builder.enterLoop(size, 1));
    });
    IRMapping values;
    for (auto [input, source] : llvm::zip_equal(loop.inputs, sources))
      values.map(input, convert(builder, load(source, point), input.getType()));
    for (Operation *inner : loop.ops) {
      builder.clone(*inner, values);
      if (!selectSteps(inner))
        remarkOnCoreOp(inner);
    }
    for (auto [output, target] : llvm::zip_equal(loop.outputs, targets))
      memref::StoreOp::create(
          builder,
          convert(builder, values.lookup(output), getElementTypeOrSelf(target)),
          target, point);
  }

  linalg::LinalgOp op;
  BodySchedule schedule;
  IndexBuilder builder;
  Workspace &workspace;
  unsigned width;

  SmallVector<OpFoldResult> pieceSizes;
  /// The most that there can be.
  int64_t pointsPerPiece = 1;
  /// Null for a scalar.
  SmallVector<Value> operands;
  DenseMap<unsigned, Value> ramps;
  /// The views so far, by number, element and rank.
  DenseMap<std::tuple<unsigned, Type, size_t>, Value> temporaries;
};

LogicalResult checkOperands(linalg::LinalgOp op) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<ShapedType>(operand.get().getType()))
      continue;
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    Type element = getElementTypeOrSelf(operand.get());
    if (!type || !isScratchpad(type) || !type.isStrided() ||
        !(element.isF32() || element.isF64() || element.isSignlessInteger(32) ||
          element.isSignlessInteger(1) || element.isSignlessInteger(8)))
      return op->emitOpError("cannot give the vector unit an operand of type ")
             << operand.get().getType();
    AffineMap map = op.getMatchingIndexingMap(&operand);
    if (op.isDpsInit(&operand)
            ? !map.isPermutation()
            : !map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return op->emitOpError("is not elementwise, as the vector unit needs");
  }
  return success();
}

LogicalResult vectorize(linalg::LinalgOp op, Workspace &workspace,
                        unsigned width) {
  if (failed(checkOperands(op)))
    return failure();
  hoistUniformOps(op);
  for (Operation &inner : op.getBlock()->without_terminator())
    if (!isa<linalg::IndexOp>(inner) && !canComputePointwise(&inner))
      return op->emitOpError("needs '")
             << inner.getName() << "', which the vector unit lacks";
  Vectorizer(op, workspace, width).run();
  return success();
}

struct VectorizePass final : impl::VectorizePassBase<VectorizePass> {
  using Base::Base;

  FailureOr<int64_t> getFreeBytes(LaunchOp launch) {
    if (scratchpadBytes == 0)
      return std::numeric_limits<int64_t>::max();
    FailureOr<int64_t> taken = measureBuffers(launch);
    if (failed(taken))
      return failure();
    int64_t size = 0;
    launch.walk([&](linalg::LinalgOp op) {
      size += std::ssize(op.getBlock()->getOperations()) + op.getNumDpsInputs();
    });
    int64_t left = scratchpadBytes - *taken;
    return std::max(left - estimateExtraStack(size), left / 4) /
           BufferAlignment * BufferAlignment;
  }

  void runOnOperation() override {
    getOperation()->walk([&](LaunchOp launch) {
      FailureOr<int64_t> freeBytes = getFreeBytes(launch);
      if (failed(freeBytes))
        return signalPassFailure();
      Workspace workspace(launch, temporaryElements, *freeBytes);
      launch.walk([&](linalg::LinalgOp op) {
        if (failed(vectorize(op, workspace, std::max(width.getValue(), 1U))))
          signalPassFailure();
      });
    });
  }
};

} // namespace
} // namespace hilt::device
