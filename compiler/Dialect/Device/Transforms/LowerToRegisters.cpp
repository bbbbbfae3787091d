#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

#include <bit>

using namespace mlir;
using namespace hilt::regmap;

namespace hilt::device {

#define GEN_PASS_DEF_LOWERTOREGISTERSPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// In the order of VectorKind, and of LaneType.
constexpr std::array HardwareOps{
    VecMove,       VecAdd,           VecSub,     VecMul,     VecFma, VecMin,
    VecMax,        VecCompare,       VecSelect,  VecAnd,     VecOr,  VecXor,
    VecShiftLeft,  VecShiftRight,    VecMinimum, VecMaximum, VecDiv, VecSqrt,
    VecRoundToInt, VecTruncateToInt, VecFromInt, VecConvert};
static_assert(HardwareOps.size() == getMaxEnumValForVectorKind() + 1);
constexpr std::array HardwareTypes{TypeF32, TypeF64, TypeI32, TypeU32};

class RegisterWriter {
public:
  explicit RegisterWriter(Operation *op) : builder(op) {}

  void lower(DmaOp op) {
    configure(RegDmaSource, locate(op.getSource()).offset);
    configure(RegDmaDestination, locate(op.getTarget()).offset);
    MemRefType type = op.getSource().getType();
    configure(RegDmaBytes,
              builder.multiply(locate(op.getSource()).sizes.front(),
                               builder.getIndexAttr(getElementBytes(type))));
    if (op.getPeers())
      configurePeers(op.getPeers());
    command(RegDmaStart,
            getWord(DmaControl{.channel = op.getChannel(),
                               .arrivalEvent = op.getArrival().value_or(0),
                               .remote = op.getPeers() != nullptr}));
  }

  void lower(SignalOp op) {
    configure(RegDmaBytes, op.getCount());
    configurePeers(op.getPeers());
    command(RegDmaStart, getWord(DmaControl{.channel = op.getChannel(),
                                            .arrivalEvent = op.getEvent(),
                                            .remote = 1,
                                            .signal = 1}));
  }

  void lower(StreamOpenOp op) {
    configure(RegStreamCapacity, op.getCapacity());
    configure(RegStreamBacking, op.getBacking() ? locate(op.getBacking()).offset
                                                : builder.getIndexAttr(0));
    configure(RegStreamBytes, op.getBytes());
    command(
        RegStreamOpen,
        pack(StreamControl{.stream = op.getStream().getNumber(),
                           .producerChannel = op.getChannel()},
             {{op.getX(), {.producerX = 1}}, {op.getY(), {.producerY = 1}}}));
  }

  void lower(WaitOp op) { command(RegWait + 4 * op.getEvent(), op.getCount()); }
  void lower(FenceOp op) {
    command(RegFence, getWord(op.getUnits().getMask()));
  }

  void lower(VectorOp op) {
    std::array<OperandMode, 4> modes{};
    for (auto [index, source] : llvm::enumerate(op.getSources()))
      modes[index] = configureOperand(index, source);
    modes[OperandD] = configureOperand(OperandD, op.getTarget());
    configure(RegVectorModes, getWord(modes));

    SmallVector<OpFoldResult> counts(
        llvm::reverse(locate(op.getTarget()).sizes));
    counts.resize(NumVectorLoops, builder.getIndexAttr(1));
    for (auto [loop, count] : llvm::enumerate(counts))
      configure(RegVectorCounts + 4 * loop, count);
    command(
        RegVectorStart,
        getWord(VectorControl{
            .op = HardwareOps[static_cast<size_t>(op.getKind())],
            .dataType = HardwareTypes[static_cast<size_t>(op.getLaneType())],
            .predicate = static_cast<uint32_t>(
                op.getRelation().value_or(Relation::None)),
            .width = op.getWidth()}));
  }

  void lower(CrossbarProgramOp op) {
    StridedView weights = configureCrossbarSource(op.getWeights());
    command(
        RegCrossbarStart,
        pack(CrossbarControl{.programming = 1, .isSigned = op.getIsSigned()},
             {{op.getCrossbar(), {.crossbar = 1}},
              {weights.sizes[1], {.columns = 1}}}));
  }

  void lower(CrossbarMultiplyOp op) {
    configureCrossbarSource(op.getInputs());
    StridedView sums = locate(op.getSums());
    configure(RegCrossbarDestination, sums.offset);
    configure(RegCrossbarDestinationStride, sums.strides[0]);
    command(RegCrossbarStart,
            pack(CrossbarControl{.isSigned = op.getIsSigned(),
                                 .doneEvent = op.getDone().value_or(0)},
                 {{op.getCrossbar(), {.crossbar = 1}}}));
  }

private:
  template <typename Bits>
  OpFoldResult getWord(Bits bits) {
    return builder.getIndexAttr(std::bit_cast<int32_t>(bits));
  }

  /// `fixed`, plus each value in the field that its partner sets to 1.
  template <typename Bits>
  OpFoldResult
  pack(Bits fixed,
       std::initializer_list<std::pair<OpFoldResult, Bits>> fields) {
    OpFoldResult word = getWord(fixed);
    for (auto [value, unit] : fields)
      word = builder.add(word, builder.multiply(value, getWord(unit)));
    return word;
  }

  Value toI32(OpFoldResult number) {
    Value value = builder.materialize(number);
    if (!value.getType().isIndex())
      return value;
    return builder.createOrFold<arith::IndexCastOp>(builder.getI32Type(),
                                                    value);
  }
  void configure(size_t address, OpFoldResult value) {
    ConfigureOp::create(builder, address, toI32(value));
  }
  void command(uint32_t address, OpFoldResult value) {
    CommandOp::create(builder, address, toI32(value));
  }

  /// A view whose offset is its address, and whose strides count bytes.
  StridedView locate(Value memref) {
    auto type = cast<MemRefType>(memref.getType());
    OpFoldResult size = builder.getIndexAttr(getElementBytes(type));
    if (auto stream = dyn_cast_if_present<StreamAttr>(type.getMemorySpace()))
      return {.offset =
                  getWord(StreamBase + StreamSpacing * stream.getNumber()),
              .sizes = getSizes(builder, memref),
              .strides = SmallVector<OpFoldResult>(type.getRank(), size)};
    StridedView view = StridedView::of(builder, memref);
    Value start =
        memref::ExtractAlignedPointerAsIndexOp::create(builder, view.buffer);
    view.offset = builder.add(builder.multiply(view.offset, size), start);
    for (OpFoldResult &stride : view.strides)
      stride = builder.multiply(stride, size);
    return view;
  }

  void configurePeers(Value peers) {
    auto tiles = peers.getDefiningOp<TilesOp>();
    configure(RegDmaPeers,
              pack(TileRange{}, {{tiles.getXFirst(), {.xFirst = 1}},
                                 {tiles.getYFirst(), {.yFirst = 1}},
                                 {tiles.getXLast(), {.xLast = 1}},
                                 {tiles.getYLast(), {.yLast = 1}}}));
  }

  StridedView configureCrossbarSource(Value memref) {
    StridedView view = locate(memref);
    configure(RegCrossbarSource, view.offset);
    configure(RegCrossbarSourceStride, view.strides[0]);
    configure(RegCrossbarCount, view.sizes[0]);
    return view;
  }

  /// The lower half of a scalar's bits, and any upper half.
  SmallVector<OpFoldResult> splitScalar(Value scalar) {
    Type word = builder.getI32Type();
    if (!scalar.getType().isF64())
      return {builder.createOrFold<arith::BitcastOp>(word, scalar)};
    Value bits =
        arith::BitcastOp::create(builder, builder.getI64Type(), scalar);
    Value upper = arith::ShRUIOp::create(
        builder, bits, arith::ConstantIntOp::create(builder, 32, 64));
    return {builder.createOrFold<arith::TruncIOp>(word, bits),
            builder.createOrFold<arith::TruncIOp>(word, upper)};
  }

  OperandMode configureOperand(size_t index, Value operand) {
    OperandMode mode;
    SmallVector<OpFoldResult> words;
    if (auto type = dyn_cast<MemRefType>(operand.getType())) {
      int64_t bytes = getElementBytes(type);
      mode.kind = KindMemory;
      if (bytes != 4)
        mode.element = bytes == 8 ? Element64 : Element8;
      StridedView view = locate(operand);
      words.push_back(view.offset);
      llvm::append_range(words, llvm::reverse(view.strides));
    } else if (auto ramp = operand.getDefiningOp<RampOp>()) {
      mode.kind = KindIndex;
      words.push_back(ramp.getStart());
      llvm::append_range(words, llvm::reverse(ramp.getSteps()));
    } else {
      words = splitScalar(operand);
    }
    for (auto [position, word] : llvm::enumerate(words))
      configure(RegVectorOperands +
                    4 * ((1 + NumVectorLoops) * index + position),
                word);
    return mode;
  }

  IndexBuilder builder;
};

/// Tiles and ramps have no form in memory, so their users must see their ops.
LogicalResult checkOperands(Operation *op) {
  for (Value operand : op->getOperands())
    if (isa<TilesType, RampType>(operand.getType()) &&
        !isa_and_present<TilesOp, RampOp>(operand.getDefiningOp()))
      return op->emitOpError("needs its operand of type ")
             << operand.getType() << " straight from the op that makes it";
  return success();
}

struct LowerToRegistersPass final
    : impl::LowerToRegistersPassBase<LowerToRegistersPass> {
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (failed(checkOperands(op)))
        return signalPassFailure();
      TypeSwitch<Operation *>(op)
          .Case<DmaOp, SignalOp, StreamOpenOp, WaitOp, FenceOp, VectorOp,
                CrossbarProgramOp, CrossbarMultiplyOp>([](auto concrete) {
            RegisterWriter(concrete).lower(concrete);
            concrete.erase();
          });
    });
  }
};

} // namespace
} // namespace hilt::device
