#include "compiler/Dialect/Device/Transforms/Vectorize/Pieces.h"

#include "compiler/Dialect/Device/Transforms/Vectorize/CoreRemarks.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::device {

Value Workspace::getView(ImplicitLocOpBuilder &builder, Type element,
                         int64_t bytes) {
  MemRefType type = getScratchpadType({bytes}, builder.getI8Type());
  if (!buffer) {
    auto atStart = OpBuilder::atBlockBegin(launch.getBody());
    buffer = memref::AllocOp::create(atStart, launch.getLoc(), type);
  } else if (buffer.getType().getNumElements() < bytes) {
    buffer.setType(type);
  }
  int64_t count = bytes / getElementBytes(element);
  return memref::ViewOp::create(builder, getScratchpadType({count}, element),
                                buffer, Index(builder, 0).getValue(),
                                ValueRange());
}

namespace {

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

class PieceEmitter {
public:
  PieceEmitter(ImplicitLocOpBuilder &builder, const LoopNest &nest,
               const BodySchedule &schedule, Workspace &workspace)
      : builder(builder), nest(nest), schedule(schedule), workspace(workspace),
        columns(nest.origins) {}

  void run() {
    enterOtherLoops(nest.parallel);
    for (auto [loop, extent] :
         llvm::zip_equal(schedule.loops, schedule.extents))
      pieceSizes.push_back(enterPieces(*loop, extent));
    enterOtherLoops(nest.reductions);
    auto views = llvm::map_to_vector(
        schedule.tasks, [&](const Task &task) { return resolvePlaces(task); });
    for (auto [task, values] : llvm::zip_equal(schedule.tasks, views))
      std::visit([&](const auto &work) { emit(work, task, values); },
                 task.work);
  }

private:
  using Place = Task::Place;
  using LoopSet = BodySchedule::LoopSet;

  /// The dimensions in which a task sees its places.
  struct Shape {
    LoopSet loops;
    /// Whether they are taken together, as one row.
    bool isFlat = false;
  };

  void enterOtherLoops(ArrayRef<LoopNest::Loop> loops) {
    for (const LoopNest::Loop &loop : loops)
      if (!llvm::is_contained(schedule.loops, &loop))
        enterLoops({&loop}, columns);
  }

  /// Opens a loop over the parts of `loop`, and returns the size of one.
  Index enterPieces(const LoopNest::Loop &loop, int64_t extent) {
    if (extent >= loop.bound)
      return loop.size;
    const Index start = enterLoop(loop.size, extent);
    advance(loop, start, columns);
    const std::optional<int64_t> known = loop.size.getConstant();
    if (extent == 1 || (known && *known % extent == 0))
      return {builder, extent};
    return min(loop.size - start, extent);
  }

  /// Those of `values`, one for each loop, that `set` has.
  static SmallVector<Index> pick(ArrayRef<Index> values, LoopSet set) {
    SmallVector<Index> picked;
    for (auto [position, value] : llvm::enumerate(values))
      if (set[position])
        picked.push_back(value);
    return picked;
  }

  Shape getShape(const Task &task) const {
    const LoopSet set = schedule.getLoops(task);
    if (set.count() < 2 || !schedule.canFlatten(task))
      return {set};
    const std::optional<int64_t> row =
        pick(pieceSizes, set).back().getConstant();
    return {set, !row || *row % schedule.width != 0};
  }

  StridedView getColumn(unsigned number, LoopSet set) const {
    auto strides =
        llvm::map_to_vector(schedule.loops, [&](const LoopNest::Loop *loop) {
          return loop->strides[number];
        });
    return {columns[number].buffer, columns[number].offset,
            pick(pieceSizes, set), pick(strides, set)};
  }

  /// Each gives a place as a scalar, a ramp or a memref of `shape`.
  Value resolve(Task::Uniform uniform, Shape) {
    if (auto constant = dyn_cast<Attribute>(uniform.value))
      return arith::ConstantOp::create(builder, cast<TypedAttr>(constant));
    auto scalar = cast<Value>(uniform.value);
    return isa<FloatType>(scalar.getType())
               ? scalar
               : convert(builder, scalar, builder.getI32Type());
  }

  Value resolve(Task::Operand operand, Shape shape) {
    Value &view = columnViews[{operand.number, shape.loops.to_ulong()}];
    if (!view)
      view = getColumn(operand.number, shape.loops).build(builder);
    return view;
  }

  Value resolve(Task::Coordinate coordinate, Shape shape) {
    StridedView ramp = getColumn(coordinate.column, shape.loops);
    Value start = ramp.offset.getValue();
    return RampOp::create(builder, start, getValues(ramp.strides));
  }

  Value resolve(Task::Temporary temporary, Shape shape) {
    Value &view = temporaryViews[{temporary.number, temporary.element,
                                  shape.loops.to_ulong(), shape.isFlat}];
    if (view)
      return view;
    const BodySchedule::Slot &slot = schedule.slots[temporary.number];
    SmallVector<Index> strides(pieceSizes.size(), {builder, 0});
    Index points(builder, 1);
    for (size_t position : llvm::reverse(llvm::seq(strides.size())))
      if (slot.loops[position]) {
        strides[position] = points;
        points = points * pieceSizes[position];
      }
    StridedView parts{
        workspace.getView(builder, temporary.element, schedule.bytes),
        {builder, slot.offset / slot.elementBytes},
        pick(pieceSizes, shape.loops),
        pick(strides, shape.loops)};
    if (shape.isFlat) {
      parts.sizes = {points};
      parts.strides = {Index(builder, 1)};
    }
    return view = parts.build(builder);
  }

  /// The sources, and then the targets.
  SmallVector<Value> resolvePlaces(const Task &task) {
    const Shape shape = getShape(task);
    return llvm::map_to_vector(task.getPlaces(), [&](const Place &place) {
      return std::visit([&](auto kind) { return resolve(kind, shape); }, place);
    });
  }

  static std::optional<Saturation> getRange(const Place &place) {
    const auto *operand = std::get_if<Task::Operand>(&place);
    return operand ? operand->range : std::nullopt;
  }

  void emit(const Task::Descriptor &descriptor, const Task &task,
            ArrayRef<Value> values) {
    auto op = VectorOp::create(builder, descriptor.kind, descriptor.type,
                               values.drop_back(), values.back(),
                               schedule.width, /*relation=*/nullptr);
    op.setRelation(descriptor.relation);
    op.setReduce(descriptor.reduces);
    op.setSaturation(getRange(task.targets.front()));
    SmallVector<int32_t> signedSources;
    for (auto [position, source] : llvm::enumerate(task.sources))
      if (getRange(source))
        signedSources.push_back(static_cast<int32_t>(position));
    if (!signedSources.empty())
      op.setSignedSources(signedSources);
  }

  void emit(const Task::Gather &gather, const Task &, ArrayRef<Value> values) {
    GatherOp::create(builder, gather.table, values[0], values[1],
                     schedule.width);
  }

  Value load(Value source, ValueRange point) {
    auto ramp = source.getDefiningOp<RampOp>();
    if (!ramp)
      return memref::LoadOp::create(builder, source, point);
    Index index(builder, ramp.getStart());
    for (auto [position, step] : llvm::zip_equal(point, ramp.getSteps()))
      index = index + Index(builder, position) * Index(builder, step);
    return index.getValue();
  }

  /// For a loop of the core that only moves a value between `ends`.
  void remarkOnMove(ArrayRef<Value> ends) {
    Type element = getElementTypeOrSelf(ends.front());
    if (isLaneElement(element))
      element = getElementTypeOrSelf(ends.back());
    emitRemark(builder.getLoc())
        << "a move of " << element
        << " runs on the control core: the vector unit has no such element";
  }

  /// The core's stores to the scratchpad land before its next command, so only
  /// the start of the loop needs a fence.
  void emit(const Task::CoreLoop &loop, const Task &task,
            ArrayRef<Value> views) {
    FenceOp::create(builder, UnitSet::vector());

    // Whatever follows goes behind the loops.
    OpBuilder::InsertionGuard guard(builder);
    auto point = llvm::map_to_vector(
        pick(pieceSizes, schedule.getLoops(task)),
        [](Index size) { return enterLoop(size).getValue(); });
    IRMapping values;
    for (auto [input, source, view] :
         llvm::zip_first(loop.inputs, task.sources, views)) {
      Value element = load(view, point);
      if (getRange(source))
        element =
            arith::ExtSIOp::create(builder, builder.getI32Type(), element);
      values.map(input, convert(builder, element, input.getType()));
    }
    for (Operation *inner : loop.ops)
      builder.clone(*inner, values);
    if (!remarkOnCoreOps(loop.ops))
      remarkOnMove(views);
    for (auto [output, view] :
         llvm::zip_equal(loop.outputs, views.take_back(task.targets.size())))
      memref::StoreOp::create(builder,
                              convert(builder, values.lookupOrDefault(output),
                                      getElementTypeOrSelf(view)),
                              view, point);
  }

  ImplicitLocOpBuilder &builder;
  const LoopNest &nest;
  const BodySchedule &schedule;
  Workspace &workspace;

  /// Where each starts in this piece.
  SmallVector<StridedView> columns;
  SmallVector<Index> pieceSizes;
  /// The views so far, by place and shape.
  DenseMap<std::pair<unsigned, uint64_t>, Value> columnViews;
  DenseMap<std::tuple<unsigned, Type, uint64_t, unsigned>, Value>
      temporaryViews;
};

} // namespace

void emitPieces(ImplicitLocOpBuilder &builder, const LoopNest &nest,
                const BodySchedule &schedule, Workspace &workspace) {
  PieceEmitter(builder, nest, schedule, workspace).run();
}

} // namespace hilt::device
