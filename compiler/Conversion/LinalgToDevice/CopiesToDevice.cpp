// Fills and copies of global memory become launches, in which the tiles pass
// boxes through their scratchpads.

#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Conversion/LinalgToDevice/Slots.h"
#include "compiler/Conversion/Utils/LaunchBuilder.h"
#include "compiler/Conversion/Utils/Options.h"
#include "compiler/Conversion/Utils/Slices.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::offload {

#define GEN_PASS_DEF_CONVERTCOPIESTODEVICEPASS
#include "compiler/Conversion/LinalgToDevice/Passes.h.inc"

namespace {

/// The control core moves fewer elements in less time than a launch takes. It
/// waits for each load, but not for a store.
constexpr int64_t MinCopiedElements = 8;
constexpr int64_t MinFilledElements = 64;
/// A smaller box does not repay waking a tile.
constexpr int64_t MinBoxBytes = 256;
/// A box of this size hides the latency of global memory.
constexpr int64_t MaxCopiedBoxBytes = 8192;
/// A fill waits for no answer, but has to write its box first.
constexpr int64_t MaxFilledBoxBytes = 2048;
/// Two boxes on either side of a transposition.
constexpr int64_t MaxBoxesHeld = 4;

class MoveEmitter {
public:
  MoveEmitter(linalg::LinalgOp op, const Move &move)
      : move(move), type(cast<MemRefType>(move.target.value.getType())),
        builder(op),
        nest(builder, op,
             move.isFill() ? SmallVector<Access>{move.target}
                           : SmallVector<Access>{move.target, move.source}),
        loops(LoopSet(nest.getLoops()).sortByStride(Target)),
        shape(loops.size(), 1) {}

  void emit(const ConvertCopiesToDevicePassOptions &machine) {
    cut(machine);
    const Index boxes = countBoxes(builder, loops, shape);
    if (move.isFill())
      emitFill(boxes);
    else
      emitCopy(boxes);
  }

private:
  // The operands of the loop nest. A fill has no source.
  static constexpr unsigned Target = 0;
  static constexpr unsigned Source = 1;

  /// Lengthens the box along the shortest strides of `operand`, up to `points`.
  void grow(unsigned operand, int64_t points) {
    const SmallVector<unsigned> order = orderByStride(loops, operand);
    for (const unsigned loop : llvm::reverse(order)) {
      if (loops[loop].strides[operand].getConstant() == 0)
        continue;
      const int64_t room = points / (countPoints(shape) / shape[loop]);
      const int64_t size = loops[loop].estimateSize();
      if (room > shape[loop])
        shape[loop] = std::max(shape[loop], cutEvenly(size, room));
      if (shape[loop] < size)
        return;
    }
  }

  /// Chooses the shape of a box, and the tiles.
  void cut(const ConvertCopiesToDevicePassOptions &machine) {
    const int64_t tiles = int64_t{machine.columns} * machine.rows;
    const int64_t elementBytes = device::getElementBytes(type);
    const int64_t share =
        estimateBoxes(loops, shape) * elementBytes / 2 / tiles;
    const int64_t bytes = std::min<int64_t>(
        std::clamp(share, MinBoxBytes,
                   move.isFill() ? MaxFilledBoxBytes : MaxCopiedBoxBytes),
        machine.scratchpadBytes / MaxBoxesHeld);
    const int64_t points = std::max<int64_t>(bytes / elementBytes, 1);
    // The two ends of a transposition get runs of about the same length.
    if (!move.isFill()) {
      grow(Target, int64_t{1} << (llvm::Log2_64(points) / 2));
      grow(Source, points);
    }
    grow(Target, points);
    builder.useTiles(std::min(tiles, estimateBoxes(loops, shape)),
                     machine.rows);
  }

  Footprint getFootprint(unsigned operand) const {
    return Footprint::withoutGaps(loops, shape, operand);
  }
  Staging stage(unsigned operand, int64_t slots) {
    return {builder, slots, getFootprint(operand), nest.getOrigin(),
            type.getElementType()};
  }

  /// One box of the value serves for all.
  void emitFill(Index boxes) {
    const Staging target = stage(Target, 1);
    linalg::FillOp::create(builder, move.source.value, target.getBuffer());
    builder.fence(UnitSet::vector());
    builder.forEachTask(boxes, [&](Index number) {
      target.store({builder, 0}, getBox(builder, loops, shape, number));
    });
  }

  /// The vector unit takes part only in a transposition or a broadcast.
  void emitCopy(Index boxes) {
    const Staging source = stage(Source, 2);
    const bool isAlike = source.getLayout() == getFootprint(Target).getLayout();
    const Staging target =
        isAlike ? source.reuseFor(getFootprint(Target)) : stage(Target, 2);
    const Index tile = builder.getTile();
    const int64_t tiles = builder.getNumTiles();
    auto getOwn = [&](Index turn) {
      return getBox(builder, loops, shape, turn * tiles + tile);
    };

    SmallVector<LaunchBuilder::Stage> stages;
    stages.emplace_back([&](Index turn) { source.load(turn, getOwn(turn)); });
    if (!isAlike)
      stages.emplace_back([&](Index turn) {
        source.copyTo(target, turn, getOwn(turn),
                      llvm::to_vector(llvm::seq<unsigned>(loops.size())));
      });
    stages.emplace_back([&](Index turn) { target.store(turn, getOwn(turn)); });
    builder.pipeline((boxes - tile).ceilDiv(tiles), stages, getBoxUnits());
  }

  const Move &move;
  MemRefType type;
  LaunchBuilder builder;
  LoopNest nest;
  SmallVector<Loop> loops;
  BoxShape shape;
};

/// Why a move is better left to the control core, or nothing.
std::optional<StringRef> findObstacle(const Move &move,
                                      const Overlaps &overlaps) {
  auto type = cast<MemRefType>(move.target.value.getType());
  Type element = type.getElementType();
  if (!element.isIndex() &&
      (!element.isIntOrFloat() ||
       !llvm::is_contained({8U, 16U, 32U, 64U},
                           element.getIntOrFloatBitWidth())))
    return "its elements are not numbers of 8, 16, 32 or 64 bits";
  const int64_t fewest = move.isFill() ? MinFilledElements : MinCopiedElements;
  if (llvm::is_contained(type.getShape(), 0) ||
      (type.hasStaticShape() && type.getNumElements() < fewest))
    return "it is too small to repay a launch";
  if (!move.isFill() &&
      overlaps.mayOverlap(move.source.value, move.target.value))
    return "its source and its target may overlap";
  if (mayOverlapItself(type))
    return "elements of its result may share memory";
  return std::nullopt;
}

struct ConvertCopiesToDevicePass final
    : impl::ConvertCopiesToDevicePassBase<ConvertCopiesToDevicePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(), {&columns, &rows})))
      return signalPassFailure();
    const Overlaps overlaps(getOperation());
    for (linalg::LinalgOp op : findCandidates(getOperation())) {
      const std::optional<Move> move = matchMove(op);
      if (!move)
        continue;
      if (const std::optional<StringRef> reason =
              findObstacle(*move, overlaps)) {
        declineOffload(op, *reason);
        continue;
      }
      MoveEmitter(op, *move).emit({columns, rows, scratchpadBytes});
      op->erase();
    }
  }
};

} // namespace
} // namespace hilt::offload
