#include "compiler/Conversion/LinalgToDevice/VectorLaunch.h"

#include "compiler/Conversion/LinalgToDevice/Slots.h"
#include "compiler/Conversion/LinalgToDevice/VectorNest.h"
#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Conversion/Utils/LaunchBuilder.h"
#include "compiler/Conversion/Utils/Views.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using hilt::device::UnitSet;
using linalg::LinalgOp;

namespace hilt::offload {
namespace {

/// Each tile passes its boxes through three stages:
///
///   load     each input whose footprint has changed, and in a task's first
///            round the outputs that the body reads and no initialiser sets
///   compute  in the first round the initialisers, and then the body
///   store    the outputs, after the last round
class VectorEmitter {
public:
  VectorEmitter(const VectorWork &work, const VectorMachine &machine)
      : work(work), op(work.op), machine(machine), gathers(op), builder(op),
        nest(builder, work, gathers), problem(nest.getProblem()) {
    VectorMachine rest = machine;
    heldTables = gathers.chooseHeldTables(rest.scratchpadBytes);
    plan = planVectorWork(problem, rest);
  }

  /// Gives up the launch, and returns its estimated cycles.
  double discard() {
    builder.getBlock()->getParentOp()->erase();
    return plan.cycles;
  }

  void emit() {
    builder.useTiles(plan.tiles, machine.rows);
    for (auto [number, operand] : llvm::enumerate(nest.getOperands()))
      stagings.emplace_back(
          builder, plan.slots[number], problem.getFootprint(plan.shape, number),
          nest.getOrigin(), getElementTypeOrSelf(operand.value));
    const ArrayRef<unsigned> order = plan.order;
    const Index tasks = countPieces(order.take_front(problem.numParallel));
    const Index rounds = countPieces(order.drop_front(problem.numParallel));
    const std::optional<int64_t> total = tasks.getConstant();
    // A size that the type calls dynamic may yet be the constant 0.
    if (total == 0)
      return;

    const Index share = tasks.ceilDiv(plan.tiles);
    const Index first = builder.getTile() * share;
    const bool allHaveTasks =
        isProduct(tasks, share, {builder, builder.getNumTiles()});
    const Index left = allHaveTasks ? share : tasks - first;
    // A tile without a box would divide by zero where a size is 0.
    builder.when(min(min(left, 1), rounds).equals(1), [&] {
      holdTables();
      const bool isEven = total && *total % *share.getConstant() == 0;
      const Index own = isEven ? share : min(left, share);
      emitSteps(first * rounds, own * rounds, rounds);
    });
  }

private:
  /// A box that a tile works on.
  struct Step {
    /// Its number among all boxes, and among the tile's.
    Index number, turn;
    Index round;
    Box box;
  };

  Index countPieces(ArrayRef<unsigned> loops) {
    Index count(builder, 1);
    for (const unsigned loop : loops)
      count = count * problem.loops[loop].size.ceilDiv(plan.shape[loop]);
    return count;
  }

  void emitSteps(Index first, Index count, Index rounds) {
    const auto cut = llvm::filter_to_vector(plan.order, [&](unsigned loop) {
      return countPieces(loop).getConstant() != 1;
    });
    SmallVector<Loop> loops;
    BoxShape shape;
    for (const unsigned loop : cut) {
      loops.push_back(problem.loops[loop]);
      shape.push_back(plan.shape[loop]);
    }
    auto getStep = [&](Index turn) {
      const Index number = first + turn;
      Step step{number, turn, turn % rounds, {}};
      for (const Loop &loop : problem.loops)
        step.box.push_back({{builder, 0}, loop.size});
      for (auto [loop, span] :
           llvm::zip_equal(cut, getBox(builder, loops, shape, number)))
        step.box[loop] = span;
      return step;
    };
    const UnitSet units = getBoxUnits();
    if (!plan.isOverlapped)
      return builder.forEach(count, [&](Index turn) {
        const Step step = getStep(turn);
        load(step);
        builder.fence(units);
        compute(step);
        builder.fence(units);
        store(step, rounds);
        // An output that is loaded again must have left first.
        if (count.getConstant() != 1 &&
            llvm::any_of(problem.operands, [](const auto &operand) {
              return operand.isLoaded && operand.isStored;
            }))
          builder.fence(units);
      });

    // The body comes last, since the core waits while it queues a long one.
    builder.forEach(count + 2, [&](Index turn) {
      auto run = [&](int64_t lag, function_ref<void(const Step &)> stage) {
        const Index own = turn - lag;
        builder.when(own.isWithin(count), [&] { stage(getStep(own)); });
      };
      run(0, [&](const Step &step) { load(step); });
      run(2, [&](const Step &step) { store(step, rounds); });
      run(1, [&](const Step &step) { compute(step); });
      builder.fence(units);
    });
  }

  /// For how many boxes in a row the operand's footprint is the same.
  Index getPeriod(unsigned operand) {
    return countPieces(getHoldingLoops(problem, plan, operand));
  }

  Index getSlot(unsigned operand, const Step &step) {
    return step.number / getPeriod(operand);
  }

  /// Where the box starts in one of the op's loops.
  Index getCorner(const Step &step, unsigned original) {
    const std::optional<unsigned> loop = nest.findLoop(original);
    return loop ? step.box[*loop].first : Index(builder, 0);
  }

  /// The first fence covers these copies.
  void holdTables() {
    for (Value table : heldTables) {
      auto type = cast<MemRefType>(table.getType());
      Value copy =
          allocateScratchpad(builder, type.getShape(), type.getElementType());
      device::CopyOp::create(builder, table, copy, LoadChannel);
      tableCopies.map(table, copy);
    }
  }

  void loadTables(const Step &step) {
    SmallVector<Value> point;
    for (const unsigned loop : llvm::seq(op.getNumLoops()))
      point.push_back(getCorner(step, loop).getValue());
    unsigned operand = nest.getFirstTable();
    for (const SmallVector<Value> &indices : gathers.locate(builder, point)) {
      auto layout = memref::ExtractStridedMetadataOp::create(
          builder, nest.getOperands()[operand].value);
      Index offset(builder, 0);
      for (auto [index, stride] :
           llvm::zip_equal(indices, layout.getConstifiedMixedStrides()))
        offset = offset + Index(builder, index) * Index(builder, stride);
      Value source =
          problem.getFootprint(plan.shape, operand)
              .viewGlobal(builder, nest.getOrigin().shift(operand, offset),
                          step.box);
      device::CopyOp::create(
          builder, source,
          stagings[operand].viewLocal(getSlot(operand, step), step.box),
          LoadChannel);
      ++operand;
    }
  }

  void load(const Step &step) {
    if (gathers.fetches())
      loadTables(step);
    for (auto [number, operand] : llvm::enumerate(problem.operands)) {
      if (!operand.isLoaded || operand.isGathered)
        continue;
      const bool neverChanges =
          getHoldingLoops(problem, plan, number).size() == plan.order.size();
      // How many of this tile's boxes have had this footprint.
      Index age = step.turn;
      if (!neverChanges && age.getConstant() != 0) {
        const Index phase = step.number % getPeriod(number);
        age = phase.getConstant() == 0 ? phase : min(phase, age);
      }
      builder.when(age.equals(0), [&, which = number] {
        stagings[which].load(getSlot(which, step), step.box);
      });
    }
  }

  void store(const Step &step, Index rounds) {
    builder.when((rounds - step.round).equals(1), [&] {
      for (const unsigned output : llvm::seq(work.outputs.size()))
        stagings[output].store(getSlot(output, step), step.box);
    });
  }

  void compute(const Step &step) {
    builder.when(step.round.equals(0), [&] {
      for (auto [number, output] : llvm::enumerate(work.outputs))
        if (output.isRead && output.start.value)
          initialize(number, output.start, step);
    });
    emitBody(step);
  }

  //===--------------------------------------------------------------------===//
  // Ops on the scratchpad
  //===--------------------------------------------------------------------===//

  /// Those of the first `count` loops of which a box can have several steps.
  SmallVector<unsigned> getLongLoops(size_t count) const {
    return llvm::filter_to_vector(
        llvm::seq<unsigned>(count),
        [&](unsigned loop) { return plan.shape[loop] > 1; });
  }

  /// The operand's part of the box, with a dimension for each of `loops`. One
  /// that is cut short is a subview, which tells how large it can be.
  Value view(unsigned operand, const Step &step, ArrayRef<unsigned> loops) {
    Box full = step.box;
    SmallVector<OpFoldResult> sizes;
    for (const unsigned loop : loops) {
      sizes.push_back(full[loop].size.getMixed());
      full[loop].size = Index(builder, plan.shape[loop]);
    }
    Value whole = stagings[operand].view(getSlot(operand, step), full, loops);
    if (llvm::all_of(sizes, llvm::IsaPred<Attribute>))
      return whole;
    return viewPart(builder, whole, sizes, /*dimension=*/0,
                    builder.getIndexAttr(0));
  }

  void initialize(unsigned output, const Access &start, const Step &step) {
    const SmallVector<unsigned> loops = getLongLoops(problem.numParallel);
    Value target = view(output, step, loops);
    if (isa<MemRefType>(start.value.getType()))
      linalg::CopyOp::create(builder, view(nest.findSource(start), step, loops),
                             target);
    else
      linalg::FillOp::create(builder, start.value, target);
  }

  /// An input has a dimension for every loop, be it with a stride of 0.
  void emitBody(const Step &step) {
    const SmallVector<unsigned> loops = getLongLoops(problem.loops.size());
    const SmallVector<unsigned> parallel = getLongLoops(problem.numParallel);
    SmallVector<Value> inputs, outputs, elements;
    IRMapping values = tableCopies;
    for (OpOperand *input : op.getDpsInputOperands()) {
      Value element = op.getMatchingBlockArgument(input);
      if (op.isScalar(input)) {
        values.map(element, input->get());
      } else if (gathers.isNeeded(element)) {
        inputs.push_back(
            view(nest.findSource(getAccess(op, input)), step, loops));
        elements.push_back(element);
      }
    }
    for (auto [number, table] : llvm::enumerate(gathers.getTables())) {
      inputs.push_back(view(nest.getFirstTable() + number, step, loops));
      elements.push_back(table.load->getResult(0));
    }
    // Only an input can give the size of a loop that reduces.
    if (inputs.empty() && loops != parallel)
      inputs.push_back(view(0, step, loops));
    for (const unsigned output : llvm::seq(work.outputs.size()))
      outputs.push_back(view(output, step, parallel));

    buildGeneric(builder, inputs, outputs, loops.size(),
                 llvm::to_vector(llvm::seq<unsigned>(parallel.size())),
                 [&](ValueRange arguments) {
                   values.map(elements, arguments.take_front(elements.size()));
                   values.map(op.getRegionOutputArgs(),
                              arguments.take_back(outputs.size()));
                   cloneBody(values, step, loops);
                 });
  }

  /// A linalg.index counts from the box's corner.
  void cloneBody(IRMapping &values, const Step &step,
                 ArrayRef<unsigned> loops) {
    auto getIndex = [&](unsigned original) {
      const Index corner = getCorner(step, original);
      const unsigned *position = llvm::find(loops, nest.findLoop(original));
      if (position == loops.end())
        return corner;
      Value within = linalg::IndexOp::create(builder, position - loops.begin());
      return Index(builder, within) + corner;
    };
    for (Operation &inner : *op.getBlock()) {
      if (!gathers.staysInBody(inner))
        continue;
      if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
        values.map(index.getResult(), getIndex(index.getDim()).getValue());
      } else if (auto apply = dyn_cast<affine::AffineApplyOp>(inner)) {
        const auto operands =
            llvm::map_to_vector(apply.getMapOperands(), [&](Value operand) {
              return values.lookupOrDefault(operand);
            });
        const unsigned dims = apply.getMap().getNumDims();
        values.map(apply.getResult(),
                   affine::expandAffineExpr(
                       builder, apply.getLoc(), apply.getMap().getResult(0),
                       ArrayRef(operands).take_front(dims),
                       ArrayRef(operands).drop_front(dims)));
      } else {
        builder.clone(inner, values);
      }
    }
  }

  const VectorWork &work;
  LinalgOp op;
  const VectorMachine &machine;
  Gathers gathers;
  LaunchBuilder builder;
  VectorNest nest;
  const VectorProblem &problem;
  SmallVector<Value> heldTables;
  IRMapping tableCopies;
  VectorPlan plan;
  SmallVector<Staging, 4> stagings;
};

} // namespace

void emitVectorLaunch(const VectorWork &work, const VectorMachine &machine) {
  VectorEmitter(work, machine).emit();
}

double estimateVectorLaunch(const VectorWork &work,
                            const VectorMachine &machine) {
  return VectorEmitter(work, machine).discard();
}

} // namespace hilt::offload
