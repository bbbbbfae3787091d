#include "compiler/Conversion/StreamToDevice/StageProgram.h"

#include "compiler/Conversion/StreamToDevice/Inlet.h"
#include "compiler/Conversion/StreamToDevice/Multiplier.h"
#include "compiler/Conversion/StreamToDevice/Outlet.h"
#include "compiler/Conversion/Utils/Bodies.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using hilt::device::UnitSet;
using hilt::offload::Box;

namespace hilt::stream {
namespace {

class StageProgram {
public:
  explicit StageProgram(StageTile &tile)
      : tile(tile), builder(tile.builder), stage(tile.stage),
        rows(tile.replica.getRows(stage)),
        allLoops(llvm::to_vector(llvm::seq<unsigned>(stage.getSizes().size()))),
        parallelLoops(llvm::filter_to_vector(allLoops, [&](unsigned loop) {
          return !stage.isReduction(loop);
        })) {}

  void build() {
    const Step whole{{builder, 0}, {{builder, 0}, rows.size}};
    load();
    for (FifoOp fifo : stage.getInputFifos())
      inlets.emplace_back(tile, fifo);
    for (OpResult result : stage.getOutputs())
      outlets.emplace_back(tile, result);
    if (stage.getCrossbars())
      multiplier.emplace(tile, getInput(whole, 1), getBox(whole));

    for (Outlet &outlet : outlets)
      outlet.begin();
    for (Inlet &inlet : inlets)
      inlet.begin();
    if (stage.reducesRows())
      initialize(whole);
    const auto length = static_cast<int64_t>(stage.getStep());
    builder.forEach(rows.size.ceilDiv(length), [&](Index number) {
      buildStep({number, whole.rows.getPiece(number, length)});
    });
    if (stage.reducesRows())
      put(whole);
    for (Outlet &outlet : outlets)
      outlet.end();
    for (Inlet &inlet : inlets)
      inlet.end();
    tile.finish();
  }

private:
  /// A reader's run would hold up the channel, so this comes first.
  void load() {
    for (auto [memref, range] : stage.getLoadedRanges()) {
      const Index length(builder, range.getLength());
      Value buffer = tile.allocate(range.getLength(), getElementType(memref));
      device::CopyOp::create(
          builder, tile.viewRange(memref, {builder, range.first}, length),
          buffer, offload::LoadChannel);
      loaded[memref] = {buffer, range.first};
    }
    if (!loaded.empty())
      builder.fence(UnitSet::channel(offload::LoadChannel));
  }

  Box getBox(const Step &step) {
    Box box{{{builder, 0}, step.rows.size}};
    for (const int64_t size : stage.getSizes().drop_front())
      box.push_back({{builder, 0}, {builder, size}});
    return box;
  }

  Window getInput(const Step &step, unsigned number) {
    Value input = stage.getInputs()[number];
    const Walk walk = stage.getInputWalk(number);
    for (Inlet &inlet : inlets)
      if (inlet.getFifo().getResult() == input)
        return inlet.getWindow(step, walk);
    if (!loaded.contains(input))
      return {input, {builder, 0}, {}};
    const auto [buffer, first] = loaded[input];
    const Index row = rows.first + step.rows.first;
    return {buffer, row * walk.getPitch() + (walk.offset - first),
            walk.strides};
  }

  /// The inputs that are not what the results start from.
  unsigned countBodyInputs() {
    return stage.getInputs().size() -
           (stage.getReduces().empty() ? 0 : outlets.size());
  }

  void initialize(const Step &step) {
    const Box box = getBox(step);
    for (auto [number, outlet] : llvm::enumerate(outlets)) {
      Value start = getInput(step, countBodyInputs() + number)
                        .view(builder, box, parallelLoops);
      Value target = outlet.getWindow(step).view(builder, box, parallelLoops);
      if (isa<MemRefType>(start.getType()))
        linalg::CopyOp::create(builder, start, target);
      else
        linalg::FillOp::create(builder, start, target);
    }
  }

  void buildStep(const Step &step) {
    for (Inlet &inlet : inlets)
      inlet.take(step);
    if (multiplier) {
      multiplier->multiply(getBox(step), getInput(step, 0), getInput(step, 2),
                           outlets.front().getWindow(step));
    } else {
      if (!stage.getReduces().empty() && !stage.reducesRows())
        initialize(step);
      compute(step);
    }
    if (!stage.reducesRows())
      put(step);
    for (Inlet &inlet : inlets)
      inlet.slide(step);
  }

  void put(const Step &step) {
    UnitSet channels;
    for (Outlet &outlet : outlets) {
      outlet.put(step);
      channels = channels | outlet.getForwardingChannels();
    }
    if (channels == UnitSet())
      return;
    // This step's slot is then full, and the next one's is free.
    builder.fence(channels | UnitSet::vector());
    for (Outlet &outlet : outlets)
      outlet.forward(step);
  }

  void compute(const Step &step) {
    const Box box = getBox(step);
    Block &body = *stage.getBody();
    IRMapping values;
    SmallVector<Value> inputs, outputs;
    // Equal taps are one operand, since each operand that is a stream pops it.
    DenseMap<std::pair<Value, Attribute>, size_t> taps;
    DenseMap<Value, size_t> operands;
    for (const unsigned number : llvm::seq(countBodyInputs())) {
      Value input = stage.getInputs()[number];
      if (input.getType().isIntOrIndexOrFloat()) {
        values.map(body.getArgument(number), input);
        continue;
      }
      const auto [tap, isNew] =
          taps.try_emplace({input, stage.getLayouts()[number]}, inputs.size());
      if (isNew)
        inputs.push_back(getInput(step, number).view(builder, box, allLoops));
      operands[body.getArgument(number)] = tap->second;
    }
    // Only an input can give the size of a loop that reduces.
    if (inputs.empty() && !stage.getReduces().empty())
      inputs.push_back(
          outlets.front().getWindow(step).view(builder, box, allLoops));
    for (Outlet &outlet : outlets)
      outputs.push_back(
          outlet.getWindow(step).view(builder, box, parallelLoops));

    const Index firstRow = rows.first + step.rows.first;
    offload::buildGeneric(
        builder, inputs, outputs, allLoops.size(), parallelLoops,
        [&](ValueRange arguments) {
          for (auto [element, operand] : operands)
            values.map(element, arguments[operand]);
          values.map(body.getArguments().drop_front(countBodyInputs()),
                     arguments.take_back(outputs.size()));
          cloneBody(values, firstRow);
        });
  }

  void cloneBody(IRMapping &values, Index firstRow) {
    Block &body = *stage.getBody();
    for (Operation &op : body.without_terminator())
      builder.clone(op, values);
    linalg::YieldOp::create(
        builder,
        llvm::map_to_vector(body.back().getOperands(), [&](Value value) {
          return values.lookupOrDefault(value);
        }));
    builder.getBlock()->walk([&](IndexOp op) {
      builder.setInsertionPoint(op);
      Index index(builder,
                  linalg::IndexOp::create(builder, op.getLoop()).getResult());
      op.replaceAllUsesWith(
          (op.getLoop() == 0 ? index + firstRow : index).getValue());
      op.erase();
    });
  }

  StageTile &tile;
  LaunchBuilder &builder;
  StageOp stage;
  Span rows;
  SmallVector<unsigned> allLoops, parallelLoops;
  /// For a memref, the buffer with its range, and where that range begins.
  DenseMap<Value, std::pair<Value, int64_t>> loaded;
  SmallVector<Inlet, 2> inlets;
  SmallVector<Outlet, 1> outlets;
  std::optional<Multiplier> multiplier;
};

} // namespace

void buildStageProgram(StageTile &tile) { StageProgram(tile).build(); }

} // namespace hilt::stream
