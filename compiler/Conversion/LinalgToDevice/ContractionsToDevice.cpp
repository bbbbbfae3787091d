// Sums of int8 products become launches that use the crossbars. The schedule is
// described in docs/crossbars.md.

#include "compiler/Conversion/LinalgToDevice/CrossbarPlan.h"
#include "compiler/Conversion/LinalgToDevice/LaunchBuilder.h"
#include "compiler/Conversion/LinalgToDevice/LoopNest.h"
#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::offload {

#define GEN_PASS_DEF_CONVERTCONTRACTIONSTODEVICEPASS
#include "compiler/Conversion/LinalgToDevice/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// Giving the loops their roles
//===----------------------------------------------------------------------===//

// The operands of the loop nest, after the two factors. The sums start from
// the last, or from zero if it is absent.
constexpr unsigned Sums = 2;
constexpr unsigned Initial = 3;

/// The loops of a contraction as those of a Product, with one of its factors
/// chosen as the weights.
struct Mapping {
  Product getProduct(bool startsFromZero) const;
  bool hasStaticDepth() const;

  unsigned inputs, weights;
  Loop rows, depth, columns;
  LoopSet batches, terms;
};

Mapping mapLoops(const LoopNest &nest, const Contraction &contraction,
                 unsigned weights) {
  const unsigned inputs = 1 - weights;
  LoopSet rowLoops, depthLoops, columnLoops, batches;
  for (auto [position, loop] : llvm::enumerate(nest.getLoops())) {
    if (!contraction.sums.map.isFunctionOfDim(position))
      depthLoops.insert(loop);
    else if (!contraction.factors[weights].access.map.isFunctionOfDim(position))
      rowLoops.insert(loop);
    else if (!contraction.factors[inputs].access.map.isFunctionOfDim(position))
      columnLoops.insert(loop);
    else
      batches.insert(loop);
  }
  const Loop rows = nest.take(rowLoops, inputs);
  const Loop depth = nest.take(depthLoops, inputs);
  const Loop columns = nest.take(columnLoops, Sums);
  for (const LoopSet *others : {&rowLoops, &columnLoops})
    for (const Loop &loop : others->getLoops())
      batches.insert(loop);
  return {inputs, weights, rows, depth, columns, batches, depthLoops};
}

bool Mapping::hasStaticDepth() const {
  auto isStatic = [](const Loop &loop) {
    return loop.size.getConstant().has_value();
  };
  return isStatic(depth) && llvm::all_of(terms.getLoops(), isStatic);
}

Product Mapping::getProduct(bool startsFromZero) const {
  auto getLayout = [](unsigned operand, const Loop &down, const Loop &across) {
    if (across.isContiguous(operand))
      return down.strides[operand].getConstant() == across.estimateSize()
                 ? Runs::PackedRows
                 : Runs::Rows;
    return operand != Sums && isColumnMajor(operand, down, across)
               ? Runs::Columns
               : Runs::Elements;
  };
  return {.batches = batches.estimateSize(),
          .terms = terms.estimateSize(),
          .rows = rows.estimateSize(),
          .depth = depth.estimateSize(),
          .columns = columns.estimateSize(),
          .hasStaticDepth = hasStaticDepth(),
          .startsFromZero = startsFromZero,
          .inputs = getLayout(inputs, rows, depth),
          .weights = getLayout(weights, depth, columns),
          .sums = getLayout(Sums, rows, columns)};
}

//===----------------------------------------------------------------------===//
// The program of a tile
//===----------------------------------------------------------------------===//

/// All that is decided about a contraction.
struct Schedule {
  Mapping loops;
  Product product;
  CrossbarPlan plan;
};

/// The scratchpad of a tile; CrossbarPlan::scratchpadBytes counts the same.
struct Buffers {
  Buffers(LaunchBuilder &builder, const Product &product,
          const CrossbarPlan &plan) {
    Type i8 = builder.getI8Type();
    Type i32 = builder.getI32Type();
    const int64_t strip = plan.stripColumns;
    weights = builder.allocate(plan.gridRows, plan.blockDepth, strip, i8);
    if (product.weights == Runs::Columns)
      weightColumns = builder.allocate(1, strip, plan.blockDepth, i8);
    inputs = builder.allocate(2, plan.chunkRows, plan.getRoundDepth(), i8);
    if (product.inputs == Runs::Columns)
      inputColumns =
          builder.allocate(2, plan.getRoundDepth(), plan.chunkRows, i8);
    partials = builder.allocate(2 * plan.gridRows, plan.chunkRows, strip, i32);
    sums = builder.allocate(plan.sumSlots, plan.chunkRows, strip, i32);
  }

  Value weights, inputs, partials, sums;
  /// Where an operand that is stored by columns waits to be transposed.
  Value weightColumns, inputColumns;
};

/// The part of the iteration space that one round covers.
struct Round {
  Cursor cursor;
  Span rows, depth, columns;
  /// Of type i1: whether the round starts, and ends, its task.
  Value isFirst, isLast;
};

class RoundEmitter {
public:
  RoundEmitter(LaunchBuilder &builder, const Contraction &contraction,
               const Schedule &schedule, const Buffers &buffers, Round round)
      : builder(builder), contraction(contraction), loops(schedule.loops),
        plan(schedule.plan), startsFromZero(schedule.product.startsFromZero),
        buffers(buffers), round(std::move(round)),
        gridRows(this->round.depth.size.ceilDiv(plan.blockDepth)) {}

  /// Needs idle units, and leaves them so.
  void emit() {
    builder.forEach(gridRows, [&](Index gridRow) { program(gridRow); });

    SmallVector<LaunchBuilder::Stage> stages;
    stages.emplace_back([&](Index chunk) { load(chunk); });
    if (buffers.inputColumns)
      stages.emplace_back([&](Index chunk) {
        builder.transpose(viewInputColumns(chunk), viewInputs(chunk));
      });
    stages.emplace_back([&](Index chunk) { multiply(chunk); });
    stages.emplace_back([&](Index chunk) { add(chunk); });
    stages.emplace_back([&](Index chunk) { store(chunk); });
    builder.pipeline(round.rows.size.ceilDiv(plan.chunkRows), stages,
                     UnitSet::channel(LoadChannel) |
                         UnitSet::channel(StoreChannel) | UnitSet::vector() |
                         UnitSet::crossbars());
  }

private:
  Span getRows(Index chunk) const {
    return round.rows.getPiece(chunk, plan.chunkRows);
  }
  /// A block of `whole`, counted from the start of `whole`.
  Span getBlock(Span whole, Index number, int64_t length) const {
    return Span{{builder, 0}, whole.size}.getPiece(number, length);
  }

  Value viewInputs(Index chunk) const {
    return builder.viewSlot(buffers.inputs, chunk, getRows(chunk).size,
                            round.depth.size);
  }
  Value viewInputColumns(Index chunk) const {
    return builder.viewSlot(buffers.inputColumns, chunk, round.depth.size,
                            getRows(chunk).size);
  }
  Value viewPartials(Index chunk, Index gridRow) const {
    return builder.viewSlot(buffers.partials, gridRow * 2 + chunk % 2,
                            getRows(chunk).size, round.columns.size);
  }
  Value viewSums(Index chunk) const {
    return builder.viewSlot(buffers.sums, chunk, getRows(chunk).size,
                            round.columns.size);
  }
  Value viewGlobalSums(unsigned operand, Index chunk) const {
    return round.cursor.view(operand, loops.rows, getRows(chunk), loops.columns,
                             round.columns);
  }

  /// Visits the crossbars of a row of the grid, each with its part of `matrix`.
  void forEachCrossbar(Index gridRow, Value matrix,
                       function_ref<void(Value, Value)> body) {
    builder.forEach(
        round.columns.size.ceilDiv(plan.blockColumns), [&](Index gridColumn) {
          const Span part =
              getBlock(round.columns, gridColumn, plan.blockColumns);
          body((gridRow * plan.gridColumns + gridColumn).getValue(),
               builder.viewColumns(matrix, part.first, part.size));
        });
  }

  /// The grid rows that write straight into the sums, since those are to start
  /// from zero: 1 or 0.
  Index countDirectRows() const {
    if (!startsFromZero)
      return {builder, 0};
    return {builder, builder.createOrFold<arith::IndexCastUIOp>(
                         builder.getIndexType(), round.isFirst)};
  }

  void program(Index gridRow) {
    const Span depth = round.depth.getPiece(gridRow, plan.blockDepth);
    Value weights = builder.viewSlot(buffers.weights, gridRow, depth.size,
                                     round.columns.size);
    auto fetch = [&](Value from, Value to) {
      device::CopyOp::create(builder, from, to, LoadChannel);
      builder.fence(UnitSet::channel(LoadChannel));
    };
    if (buffers.weightColumns) {
      Value columns = builder.viewSlot(buffers.weightColumns, {builder, 0},
                                       round.columns.size, depth.size);
      fetch(round.cursor.view(loops.weights, loops.columns, round.columns,
                              loops.depth, depth),
            columns);
      builder.transpose(columns, weights);
      builder.fence(UnitSet::vector());
    } else {
      fetch(round.cursor.view(loops.weights, loops.depth, depth, loops.columns,
                              round.columns),
            weights);
    }
    forEachCrossbar(gridRow, weights, [&](Value crossbar, Value block) {
      device::CrossbarProgramOp::create(
          builder, crossbar, block,
          contraction.factors[loops.weights].isSigned);
    });
  }

  void load(Index chunk) {
    const Span rows = getRows(chunk);
    const bool byColumns = buffers.inputColumns != nullptr;
    Value inputs = byColumns ? round.cursor.view(loops.inputs, loops.depth,
                                                 round.depth, loops.rows, rows)
                             : round.cursor.view(loops.inputs, loops.rows, rows,
                                                 loops.depth, round.depth);
    device::CopyOp::create(
        builder, inputs,
        byColumns ? viewInputColumns(chunk) : viewInputs(chunk), LoadChannel);
    if (startsFromZero)
      return;
    builder.when(round.isFirst, [&] {
      Value initial = viewGlobalSums(Initial, chunk);
      device::CopyOp::create(builder, initial, viewSums(chunk), LoadChannel);
    });
  }

  void multiply(Index chunk) {
    Value inputs = viewInputs(chunk);
    auto multiplyInto = [&](Index gridRow, Value sums) {
      const Span depth = getBlock(round.depth, gridRow, plan.blockDepth);
      Value block = builder.viewColumns(inputs, depth.first, depth.size);
      forEachCrossbar(gridRow, sums, [&](Value crossbar, Value part) {
        device::CrossbarMultiplyOp::create(
            builder, crossbar, block, part,
            contraction.factors[loops.inputs].isSigned, /*done=*/nullptr);
      });
    };
    const Index direct = countDirectRows();
    builder.forEach(
        direct, [&](Index gridRow) { multiplyInto(gridRow, viewSums(chunk)); });
    builder.forRange(direct, gridRows, [&](Index gridRow) {
      multiplyInto(gridRow, viewPartials(chunk, gridRow));
    });
  }

  void add(Index chunk) {
    builder.forRange(countDirectRows(), gridRows, [&](Index gridRow) {
      Value sums = viewSums(chunk);
      linalg::AddOp::create(builder,
                            ValueRange{sums, viewPartials(chunk, gridRow)},
                            ValueRange{sums});
    });
  }

  void store(Index chunk) {
    builder.when(round.isLast, [&] {
      Value sums = viewSums(chunk);
      device::CopyOp::create(builder, sums, viewGlobalSums(Sums, chunk),
                             StoreChannel);
    });
  }

  LaunchBuilder &builder;
  const Contraction &contraction;
  const Mapping &loops;
  const CrossbarPlan &plan;
  bool startsFromZero;
  const Buffers &buffers;
  Round round;
  /// Those in use; the last round may need fewer than the plan has.
  Index gridRows;
};

void emitTasks(LaunchBuilder &builder, const LoopNest &nest,
               const Contraction &contraction, const Schedule &schedule) {
  const auto &[loops, product, plan] = schedule;
  const Buffers buffers(builder, product, plan);
  const Index strips = loops.columns.size.ceilDiv(plan.stripColumns);
  const Index groups = loops.rows.size.ceilDiv(plan.groupRows);
  const Index roundsPerTerm = loops.depth.size.ceilDiv(plan.getRoundDepth());
  const Index rounds = nest.countPoints(loops.terms) * roundsPerTerm;
  const Index tasks = nest.countPoints(loops.batches) * groups * strips;

  builder.forEachTask(tasks, [&](Index task) {
    const Cursor batch =
        nest.getOrigin().advance(loops.batches, task / strips / groups);
    const Span rows = nest.getSpan(loops.rows)
                          .getPiece(task / strips % groups, plan.groupRows);
    const Span columns =
        nest.getSpan(loops.columns).getPiece(task % strips, plan.stripColumns);
    builder.forEach(rounds, [&](Index number) {
      Round round{
          .cursor = batch.advance(loops.terms, number / roundsPerTerm),
          .rows = rows,
          .depth = nest.getSpan(loops.depth)
                       .getPiece(number % roundsPerTerm, plan.getRoundDepth()),
          .columns = columns,
          .isFirst = number.equals(0),
          .isLast = (rounds - number).equals(1)};
      RoundEmitter(builder, contraction, schedule, buffers, std::move(round))
          .emit();
    });
  });
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

/// The two factors, the sums, and what those start from unless it is zero.
SmallVector<Access> listOperands(const Contraction &contraction,
                                 const std::optional<Move> &initializer) {
  SmallVector<Access> operands{contraction.factors[0].access,
                               contraction.factors[1].access, contraction.sums};
  if (!initializer) {
    operands.push_back(contraction.sums);
  } else if (!initializer->isFill()) {
    operands.push_back(
        {initializer->source.value,
         initializer->source.map
             .compose(inversePermutation(initializer->target.map))
             .compose(contraction.sums.map)});
  }
  return operands;
}

/// A dynamic depth may be 0, and then no round writes the initial sums.
bool hasStaticDepth(linalg::LinalgOp op, const Contraction &contraction) {
  for (auto [position, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!contraction.sums.map.isFunctionOfDim(position) &&
        ShapedType::isDynamic(size))
      return false;
  return true;
}

LogicalResult convert(linalg::LinalgOp op, const Contraction &contraction,
                      const Overlaps &overlaps, const Machine &machine) {
  if (llvm::is_contained(op.getStaticLoopRanges(), 0)) {
    op->erase();
    return success();
  }
  const linalg::LinalgOp initializer =
      hasStaticDepth(op, contraction)
          ? findInitializer(op, contraction.sums.value, overlaps)
          : nullptr;
  const SmallVector<Access> operands = listOperands(
      contraction, initializer ? matchMove(initializer) : std::nullopt);

  LaunchBuilder builder(op);
  const LoopNest nest(builder, op, operands);
  auto scheduleWithWeights = [&](unsigned factor) {
    const Mapping loops = mapLoops(nest, contraction, factor);
    const Product product = loops.getProduct(operands.size() == Initial);
    return Schedule{loops, product, planProduct(product, machine)};
  };
  const Schedule straight = scheduleWithWeights(1);
  const Schedule swapped = scheduleWithWeights(0);
  const Schedule &schedule =
      isBetter(swapped.plan, straight.plan, machine) ? swapped : straight;
  if (schedule.plan.scratchpadBytes > machine.scratchpadBytes)
    return emitInfeasible(op.getLoc())
           << "one row of this product needs " << schedule.plan.scratchpadBytes
           << " bytes of scratchpad, but " << machine.scratchpadBytes
           << " are available";

  builder.useTiles(schedule.plan.tiles, machine.rows);
  emitTasks(builder, nest, contraction, schedule);
  op->erase();
  if (initializer)
    initializer->erase();
  return success();
}

struct ConvertContractionsToDevicePass final
    : impl::ConvertContractionsToDevicePassBase<
          ConvertContractionsToDevicePass> {
  using Base::Base;

  void runOnOperation() override {
    const Machine machine{.columns = columns,
                          .rows = rows,
                          .scratchpadBytes = scratchpadBytes,
                          .crossbars = crossbars,
                          .crossbarRows = crossbarRows,
                          .crossbarColumns = crossbarColumns,
                          .adcCount = adcCount,
                          .vectorWidth = vectorWidth,
                          .linkBytes = linkBytes,
                          .globalBytes = globalBytes};
    if (std::min({machine.columns, machine.rows, machine.crossbars,
                  machine.crossbarRows, machine.crossbarColumns,
                  machine.adcCount, machine.vectorWidth, machine.linkBytes,
                  machine.globalBytes}) == 0) {
      getOperation()->emitError("the sizes of the hardware must not be 0");
      return signalPassFailure();
    }

    const Overlaps overlaps(getOperation());
    SmallVector<std::pair<linalg::LinalgOp, Contraction>> matches;
    for (linalg::LinalgOp op : findCandidates(getOperation())) {
      if (op.getNumReductionLoops() == 0 || op.getNumDpsInputs() < 2)
        continue;
      if (llvm::Expected<Contraction> match = matchContraction(op, overlaps))
        matches.emplace_back(op, *match);
      else
        declineOffload(op, llvm::toString(match.takeError()));
    }
    // Backwards, since no initializer can be put off past a launch.
    for (auto &[op, contraction] : llvm::reverse(matches))
      if (failed(convert(op, contraction, overlaps, machine)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace hilt::offload
