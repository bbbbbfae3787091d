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

/// From one register of a row of them to the next.
constexpr uint32_t RegisterBytes = 4;

class RegisterWriter {
public:
  explicit RegisterWriter(Operation *op) : builder(op->getLoc(), op) {}

  void lower(DmaOp op) {
    const StridedView source = locate(op.getSource());
    configure(RegDmaSource, source.offset);
    configure(RegDmaDestination, locate(op.getTarget()).offset);
    configure(RegDmaBytes,
              source.sizes.front() * getElementBytes(op.getSource().getType()));
    if (op.getPeers())
      configurePeers(op.getPeers());
    command(RegDmaStart,
            getWord(DmaControl{.channel = op.getChannel(),
                               .arrivalEvent = op.getArrival().value_or(0),
                               .remote = op.getPeers() != nullptr,
                               .burst = op.getBurst().value_or(0)}));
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
                                                : Index(builder, 0));
    configure(RegStreamBytes, op.getBytes());
    command(
        RegStreamOpen,
        pack(StreamControl{.stream = op.getStream().getNumber(),
                           .producerChannel = op.getChannel(),
                           .tag = op.getTag().value_or(0)},
             {{op.getX(), {.producerX = 1}}, {op.getY(), {.producerY = 1}}}));
  }

  void lower(WaitOp op) {
    command(RegWait + RegisterBytes * op.getEvent(), {builder, op.getCount()});
  }
  void lower(FenceOp op) {
    command(RegFence, getWord(op.getUnits().getMask()));
  }

  void lower(VectorOp op) {
    Modes modes{};
    for (auto [index, source] : llvm::enumerate(op.getSources())) {
      bool isIdentity = op.getReduce() && index + 1 == op.getSources().size();
      size_t operand = isIdentity ? size_t{OperandC} : index;
      modes[operand] = configureOperand(operand, source);
    }
    modes[OperandD] = configureOperand(OperandD, op.getTarget());
    for (int32_t index : op.getSignedSources().value_or(ArrayRef<int32_t>()))
      modes[index].element = ElementI8;
    if (std::optional<Saturation> range = op.getSaturation())
      modes[OperandD].element =
          range == Saturation::Signed ? ElementI8 : ElementU8;
    startVector(
        modes, locate(op.getTarget()).sizes,
        {.op = HardwareOps[static_cast<size_t>(op.getKind())],
         .dataType = HardwareTypes[static_cast<size_t>(op.getLaneType())],
         .reduce = op.getReduce(),
         .predicate =
             static_cast<uint32_t>(op.getRelation().value_or(Relation::None)),
         .width = op.getWidth()});
  }

  void lower(MoveOp op) {
    Modes modes{};
    Value source = op.getSource();
    modes[OperandA] =
        isa<MemRefType>(source.getType())
            ? configureView(OperandA, locateWords(op, source), op.getWord())
            : configureOperand(OperandA, source);
    StridedView target = locateWords(op, op.getTarget());
    modes[OperandD] = configureView(OperandD, target, op.getWord());
    startVector(modes, target.sizes,
                {.op = VecMove, .dataType = TypeI32, .width = op.getWidth()});
  }

  void lower(GatherOp op) {
    Modes modes{};
    modes[OperandB] = configureOperand(OperandB, op.getIndices());
    modes[OperandC] = configureOperand(OperandC, op.getTable());
    modes[OperandD] = configureOperand(OperandD, op.getTarget());
    startVector(modes, locate(op.getTarget()).sizes,
                {.op = VecGather, .dataType = TypeI32, .width = op.getWidth()});
  }

  void lower(CrossbarProgramOp op) {
    StridedView weights = configureCrossbarSource(op.getWeights());
    command(
        RegCrossbarStart,
        pack(CrossbarControl{.programming = 1, .isSigned = op.getIsSigned()},
             {{op.getCrossbar(), {.crossbar = 1}},
              {weights.sizes[1].getMixed(), {.columns = 1}}}));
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
  using Modes = std::array<OperandMode, 4>;

  template <typename Bits>
  Index getWord(Bits bits) {
    return {builder, std::bit_cast<int32_t>(bits)};
  }

  /// `fixed`, plus each value in the field that its partner sets to 1.
  template <typename Bits>
  Index pack(Bits fixed,
             std::initializer_list<std::pair<OpFoldResult, Bits>> fields) {
    Index word = getWord(fixed);
    for (auto [value, unit] : fields)
      word = word + Index(builder, value) * getWord(unit);
    return word;
  }

  Value toI32(Value number) {
    if (!number.getType().isIndex())
      return number;
    return builder.createOrFold<arith::IndexCastOp>(builder.getI32Type(),
                                                    number);
  }
  void configure(size_t address, Value value) {
    ConfigureOp::create(builder, address, toI32(value));
  }
  void configure(size_t address, Index value) {
    configure(address, value.getValue());
  }
  void command(uint32_t address, Index value) {
    CommandOp::create(builder, address, toI32(value.getValue()));
  }

  /// A view whose offset is its address, and whose strides count bytes.
  StridedView locate(Value memref) {
    auto type = cast<MemRefType>(memref.getType());
    const Index size(builder, getElementBytes(type));
    if (auto stream = dyn_cast_if_present<StreamAttr>(type.getMemorySpace()))
      return {.offset =
                  getWord(StreamBase + StreamSpacing * stream.getNumber()),
              .sizes = getSizes(builder, memref),
              .strides = SmallVector<Index>(type.getRank(), size)};
    StridedView view = StridedView::of(builder, memref);
    Value start =
        memref::ExtractAlignedPointerAsIndexOp::create(builder, view.buffer);
    view.offset = view.offset * size + Index(builder, start);
    for (Index &stride : view.strides)
      stride = stride * size;
    return view;
  }

  /// The same, for an end of `op`, with words for elements.
  StridedView locateWords(MoveOp op, Value memref) {
    StridedView view = locate(memref);
    if (op.hasRowsOfOneWord()) {
      view.sizes.pop_back();
      view.strides.pop_back();
      return view;
    }
    const int64_t word = op.getWord();
    const int64_t element = getElementBytes(op.getTarget().getType());
    Index &count = view.sizes.back();
    count =
        word <= element ? count * (element / word) : count / (word / element);
    view.strides.back() = Index(builder, word);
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
  SmallVector<Value> splitScalar(Value scalar) {
    Type word = builder.getI32Type();
    if (scalar.getType().getIntOrFloatBitWidth() == 32)
      return {builder.createOrFold<arith::BitcastOp>(word, scalar)};
    Value bits =
        builder.createOrFold<arith::BitcastOp>(builder.getI64Type(), scalar);
    Value upper = arith::ShRUIOp::create(
        builder, bits, arith::ConstantIntOp::create(builder, 32, 64));
    return {builder.createOrFold<arith::TruncIOp>(word, bits),
            builder.createOrFold<arith::TruncIOp>(word, upper)};
  }

  /// An operand has a register for its base, and then one for each loop's
  /// stride, innermost first.
  static size_t getOperandRegister(size_t index, size_t word) {
    return RegVectorOperands +
           RegisterBytes * ((1 + NumVectorLoops) * index + word);
  }

  /// `strides` are outermost first.
  void configureWalk(size_t index, Index base, ArrayRef<Index> strides) {
    configure(getOperandRegister(index, 0), base);
    for (auto [loop, stride] : llvm::enumerate(llvm::reverse(strides)))
      configure(getOperandRegister(index, 1 + loop), stride);
  }

  OperandMode configureView(size_t index, const StridedView &view,
                            int64_t elementBytes) {
    configureWalk(index, view.offset, view.strides);
    OperandMode mode{.kind = KindMemory};
    if (elementBytes != 4)
      mode.element = elementBytes == 8 ? Element64 : Element8;
    return mode;
  }

  OperandMode configureOperand(size_t index, Value operand) {
    if (auto type = dyn_cast<MemRefType>(operand.getType()))
      return configureView(index, locate(operand), getElementBytes(type));
    if (auto ramp = operand.getDefiningOp<RampOp>()) {
      configureWalk(index, {builder, ramp.getStart()},
                    getIndices(builder, getAsOpFoldResult(ramp.getSteps())));
      return {.kind = KindIndex};
    }
    for (auto [word, half] : llvm::enumerate(splitScalar(operand)))
      configure(getOperandRegister(index, word), half);
    return {.kind = KindScalar};
  }

  void startVector(Modes modes, ArrayRef<Index> sizes, VectorControl control) {
    configure(RegVectorModes, getWord(modes));
    SmallVector<Index> counts(llvm::reverse(sizes));
    counts.resize(NumVectorLoops, Index(builder, 1));
    for (auto [loop, count] : llvm::enumerate(counts))
      configure(RegVectorCounts + RegisterBytes * loop, count);
    command(RegVectorStart, getWord(control));
  }

  ImplicitLocOpBuilder builder;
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
                MoveOp, GatherOp, CrossbarProgramOp, CrossbarMultiplyOp>(
              [](auto concrete) {
                RegisterWriter(concrete).lower(concrete);
                concrete.erase();
              });
    });
  }
};

} // namespace
} // namespace hilt::device
