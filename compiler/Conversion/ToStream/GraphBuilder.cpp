#include "compiler/Conversion/ToStream/GraphBuilder.h"

#include "compiler/Conversion/ToStream/RowOrder.h"
#include "compiler/Dialect/Stream/Transforms/Accesses.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace hilt::stream {

static int64_t countElements(const Nest::Operand &operand) {
  return cast<MemRefType>(operand.value.getType()).getNumElements();
}

bool canPad(const Nest &nest) {
  constexpr int64_t MaxGrowth = 8;
  const Nest::Operand &output = nest.outputs.front();
  auto type = cast<MemRefType>(output.value.getType());
  if (nest.outputs.size() != 1 || nest.loops.front().reduces ||
      !type.hasStaticShape() || !type.getLayout().isIdentity())
    return false;
  const SmallVector<int64_t> sizes = nest.getSizes();
  const Walk &walk = output.walk;
  const int64_t before = walk.offset - walk.offset % walk.getPitch();
  return walk.getFirstRow(sizes).end <= before + walk.getPitch() &&
         before + sizes.front() * walk.getPitch() <= countElements(output) &&
         countElements(output) <= MaxGrowth * walk.countPoints(sizes);
}

namespace {

/// "arg0" for the first argument of the kernel.
std::string getReaderLabel(Value buffer) {
  auto argument = dyn_cast<BlockArgument>(getStorage(buffer));
  if (!argument ||
      !isa<FunctionOpInterface>(argument.getOwner()->getParentOp()))
    return "load";
  return "arg" + std::to_string(argument.getArgNumber());
}

class GraphBuilder {
public:
  GraphBuilder(const Nest &nest, Value padding, MachineAttr machine)
      : nest(nest), sizes(nest.getSizes()), padding(padding),
        builder(nest.op->getLoc(), nest.op),
        graph(GraphOp::create(builder, machine)) {
    builder.setInsertionPointToStart(graph.getBody());
  }

  GraphOp build(StringRef label) {
    buildInputs();
    SmallVector<Type> results;
    const Walk dense = Walk::pack(sizes, nest.listLoops(/*reducing=*/false));
    for (const Nest::Operand &output : nest.outputs) {
      walks.push_back(padding ? output.walk : dense);
      results.push_back(FlowType::get(padding ? countElements(output)
                                              : dense.countPoints(sizes),
                                      getElementType(output.value)));
    }
    const auto layouts =
        llvm::map_to_vector(walks, [&](const Walk &walk) -> Attribute {
          return getLayout(builder.getContext(), walk);
        });
    auto stage = StageOp::create(
        builder, results, label, sizes,
        llvm::to_vector_of<int64_t>(nest.listLoops(/*reducing=*/true)), inputs,
        padding, builder.getArrayAttr(layouts));
    stage.setCrossbars(nest.usesCrossbars);
    for (auto [output, flow] :
         llvm::zip_equal(nest.outputs, stage.getOutputs()))
      buildWriter(output, flow);
    buildBody(stage);
    return graph;
  }

private:
  /// Inputs that share a FIFO and its line buffer.
  struct Taps {
    const Nest::Operand *first;
    Interval range;
    SmallVector<unsigned> members;
  };

  bool canJoin(const Taps &taps, const Nest::Operand &input) {
    const Interval range = input.walk.getRange(sizes);
    const int64_t room = graph.getMachine().getScratchpadBytes() / 4;
    return input.value == taps.first->value &&
           input.walk.getPitch() == taps.first->walk.getPitch() &&
           range.overlaps(taps.range) &&
           (range.hull(taps.range).getLength() - range.getLength()) *
                   getElementBytes(input.value) <=
               room;
  }

  void buildInputs() {
    SmallVector<Taps> groups;
    for (auto [number, input] : llvm::enumerate(nest.inputs)) {
      inputs.push_back(input.value);
      walks.push_back(input.walk);
      if (!isReadInOrder(nest, input))
        continue;
      const Interval range = input.walk.getRange(sizes);
      auto *taps = llvm::find_if(groups, [&, &tap = input](const Taps &group) {
        return canJoin(group, tap);
      });
      if (taps == groups.end())
        taps = &groups.emplace_back(Taps{&input, range, {}});
      taps->range = taps->range.hull(range);
      taps->members.push_back(number);
    }
    for (const auto &[first, range, members] : groups) {
      Value fifo = FifoOp::create(
          builder,
          ReadOp::create(
              builder,
              FlowType::get(range.getLength(), getElementType(first->value)),
              getReaderLabel(first->value), first->value, range.first));
      for (const unsigned number : members) {
        inputs[number] = fifo;
        walks[number].offset -= range.first;
      }
    }
  }

  void buildWriter(const Nest::Operand &output, Value flow) {
    SmallVector<int64_t> shape;
    Walk view{.offset = padding ? 0 : output.walk.offset};
    const SmallVector<unsigned> loops = nest.listLoops(/*reducing=*/false);
    if (padding || output.walk.strides == Walk::pack(sizes, loops).strides) {
      shape = {cast<FlowType>(flow.getType()).getLength()};
      view.strides = {1};
    } else {
      for (const unsigned loop : loops) {
        shape.push_back(sizes[loop]);
        view.strides.push_back(output.walk.strides[loop]);
      }
    }
    WriteOp::create(builder, FifoOp::create(builder, flow), output.value, shape,
                    getLayout(builder.getContext(), view));
  }

  /// Replaces an op of the copied body that only a linalg op may have.
  void translate(Operation *op) {
    builder.setInsertionPoint(op);
    Value result;
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      const auto *loop = llvm::find_if(nest.loops, [&](const Nest::Loop &loop) {
        return loop.index == index.getDim();
      });
      result = loop == nest.loops.end()
                   ? Value(arith::ConstantIndexOp::create(builder, 0))
                   : IndexOp::create(builder, loop - nest.loops.begin());
    } else if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
      result = affine::expandAffineMap(builder, op->getLoc(), apply.getMap(),
                                       apply.getMapOperands())
                   ->front();
    }
    if (result) {
      op->getResult(0).replaceAllUsesWith(result);
      op->erase();
    }
  }

  void buildBody(StageOp stage) {
    linalg::LinalgOp op = nest.op;
    Block *body = builder.createBlock(&stage.getRegion());
    IRMapping values;
    for (OpOperand *input : op.getDpsInputOperands())
      if (op.isScalar(input) && op.payloadUsesValueFromOperand(input))
        values.map(op.getMatchingBlockArgument(input), input->get());
    for (const Nest::Operand &input : nest.inputs)
      values.map(input.element,
                 body->addArgument(input.element.getType(), op.getLoc()));
    for (Operation &inner : op.getBlock()->without_terminator())
      builder.clone(inner, values);
    YieldOp::create(builder, llvm::map_to_vector(
                                 op.getBlock()->getTerminator()->getOperands(),
                                 [&](Value value) {
                                   return values.lookupOrDefault(value);
                                 }));
    body->walk([&](Operation *inner) { translate(inner); });
  }

  const Nest &nest;
  SmallVector<int64_t> sizes;
  Value padding;
  ImplicitLocOpBuilder builder;
  GraphOp graph;
  /// Those of the stage, with the walks of its results behind its inputs'.
  SmallVector<Value> inputs;
  SmallVector<Walk> walks;
};

} // namespace

GraphOp buildGraph(const Nest &nest, StringRef label, Value padding,
                   MachineAttr machine) {
  return GraphBuilder(nest, padding, machine).build(label);
}

} // namespace hilt::stream
