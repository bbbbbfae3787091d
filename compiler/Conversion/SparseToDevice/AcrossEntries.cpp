#include "compiler/Conversion/SparseToDevice/Body.h"
#include "compiler/Conversion/SparseToDevice/Computation.h"
#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using hilt::device::StridedView;
using hilt::device::VectorKind;

namespace hilt::sparse {
namespace {

/// One op computes all points of the chunk. If each entry has results of its
/// own, or all have the same, it updates them. Otherwise it writes *terms*, of
/// which the vector unit reduces each row, or which the core scatters.
class AcrossEntries final : public Computation {
public:
  explicit AcrossEntries(const Tile &tile)
      : tile(tile), builder(tile.builder), traversal(tile.traversal),
        body(traversal.body), last(traversal.getLastLevel()),
        capacity(tile.plan.getCapacity(last)) {
    for (auto [value, input] : llvm::zip_equal(body.inputs, traversal.inputs))
      if (input.level && input.level != last)
        spread[value] =
            allocateBlocks(builder, input.loops, value.getType(), capacity);
    for (Value value : llvm::make_second_range(body.coordinates))
      spread[value] = allocateBlocks(builder, {}, value.getType(), capacity);
    if (!traversal.output.level || !traversal.reducesEntries())
      return;
    if (tile.owned) {
      sums =
          allocateBlocks(builder, traversal.output.loops, body.result.getType(),
                         tile.plan.getCapacity(*traversal.output.level));
      chooseRowReduction();
    }
    if (llvm::is_contained(factors, nullptr))
      allocateTerms();
  }

  void begin(const Chunk &chunk) override {
    spreadFromRows(chunk);
    const Index zero(builder, 0);
    const Index count = tile.levels.count(chunk, last, Extent::Begun);
    BodyOp op(builder, traversal);
    if (terms.buffer) {
      bindInputs(op, chunk, count);
      op.write({&terms, zero, count, terms.positionStride}, written);
    } else if (!traversal.reducesEntries()) {
      bindInputs(op, chunk, count);
      op.update(tile.owned->getStaged().slice(chunk, zero, count));
    } else if (tile.shared) {
      bindInputs(op, chunk, count);
      tile.shared->visit(chunk, {}, [&](const Blocks &total) {
        op.update(total.repeat(count));
      });
    }
  }

  void finish(const Chunk &chunk) override {
    if (sums.buffer)
      reduceRows(chunk);
    else if (terms.buffer)
      scatter(chunk);
  }

private:
  //===--------------------------------------------------------------------===//
  // Inputs
  //===--------------------------------------------------------------------===//

  /// Repeats what belongs to a position of an upper level for each of its
  /// entries.
  void spreadFromRows(const Chunk &chunk) const {
    if (spread.empty())
      return;
    tile.levels.walk(
        chunk, 0, last - 1, Extent::Begun, [&](const Point &point) {
          const auto [first, count] = tile.levels.getEntries(
              chunk, last - 1, point.positions[last - 1]);
          auto getRow = [&](Value value) {
            const Operand &buffer = spread.find(value)->second;
            return Blocks{&buffer, first * buffer.positionStride, count,
                          buffer.positionStride};
          };
          for (auto [value, input] : llvm::zip_equal(body.inputs, tile.inputs))
            if (spread.contains(value))
              copyBlocks(builder, input.at(chunk, point).repeat(count),
                         getRow(value));
          for (auto [number, value] : body.coordinates)
            fillBlocks(builder, point.coordinates[number].getValue(),
                       getRow(value));
        });
  }

  BodyOp::Getter gather(BodyOp &op, const Chunk &chunk,
                        const Operand &table) const {
    SmallVector<BodyOp::Getter> coordinates;
    for (const Axis &axis : table.coordinates)
      coordinates.push_back(
          op.read(tile.levels.viewCoordinate(chunk, axis.number)));
    return [this, &table, coordinates]() -> Value {
      Index index(builder, 0);
      for (auto [axis, get] : llvm::zip_equal(table.coordinates, coordinates)) {
        Value coordinate = get();
        if (!coordinate.getType().isIndex())
          coordinate = arith::IndexCastUIOp::create(
              builder, builder.getIndexType(), coordinate);
        index = index + Index(builder, coordinate) * axis.stride;
      }
      for (const Axis &axis : table.loops)
        index =
            index +
            Index(
                builder,
                linalg::IndexOp::create(builder, 1 + axis.number).getResult()) *
                axis.stride;
      return memref::LoadOp::create(builder, table.buffer, index.getValue());
    };
  }

  void bindInputs(BodyOp &op, const Chunk &chunk, Index count) const {
    const Index zero(builder, 0);
    for (const auto &[value, buffer] : spread)
      op.bind(value, op.read({&buffer, zero, count, buffer.positionStride}));
    for (auto [value, input] : llvm::zip_equal(body.inputs, tile.inputs)) {
      const Operand &local = input.getLocal();
      if (!local.level)
        op.bind(value, op.read({&local, zero, count, 0}));
      else if (local.level == last)
        op.bind(value, input.getStaging() == Staging::Resident
                           ? gather(op, chunk, local)
                           : op.read(input.slice(chunk, zero, count)));
    }
  }

  //===--------------------------------------------------------------------===//
  // Terms
  //===--------------------------------------------------------------------===//

  /// The terms of each result lie side by side, from one entry to the next.
  void allocateTerms() {
    for (auto [number, size] : llvm::enumerate(traversal.loops))
      terms.loops.push_back({static_cast<unsigned>(number), size, 0});
    int64_t elements = 1;
    auto place = [&](bool ofResults) {
      for (Axis &axis : llvm::reverse(terms.loops))
        if ((traversal.output.getLoopStride(axis.number) != 0) == ofResults)
          axis.stride = std::exchange(elements, elements * axis.size);
    };
    place(/*ofResults=*/false);
    terms.positionStride = std::exchange(elements, elements * capacity);
    place(/*ofResults=*/true);
    terms.buffer =
        offload::allocateScratchpad(builder, {elements}, body.result.getType());
  }

  /// The input that `value` is, if its elements lie as terms would.
  const StagedOperand *findRun(Value value) const {
    for (auto [element, input] : llvm::zip_equal(body.inputs, tile.inputs))
      if (element == value && input.getLocal().level == last &&
          input.getStaging() != Staging::Resident && traversal.loops.empty())
        return &input;
    return nullptr;
  }

  /// A sum of products is one descriptor, if a factor needs no computing.
  void chooseRowReduction() {
    Type type = body.result.getType();
    const auto steps = device::selectSteps(body.ops.back());
    if (!(type.isF32() || type.isF64() || type.isInteger(32)) || !steps ||
        steps->size() != 1)
      return;
    reduction = steps->front();
    if (body.subtracts) {
      reduction->kind = VectorKind::Add;
      return;
    }
    factors = {findRun(body.term)};
    Operation *product = body.term.getDefiningOp();
    if (reduction->kind != VectorKind::Add ||
        !llvm::is_contained(body.ops, product) ||
        !isa<arith::MulFOp, arith::MulIOp>(product))
      return;
    const std::array runs{findRun(product->getOperand(0)),
                          findRun(product->getOperand(1))};
    if (!runs[0] && !runs[1])
      return;
    reduction->kind = VectorKind::Fma;
    factors.assign(runs.begin(), runs.end());
    written = product->getOperand(runs[0] ? 1 : 0);
  }

  /// Each doubling of the lanes adds a step to the folding of their sums, which
  /// short rows do not repay.
  unsigned getRowWidth() const {
    constexpr int64_t PointsPerLane = 6;
    const int64_t rows =
        traversal.levels[traversal.output.level.value_or(0)].count;
    const int64_t points =
        traversal.levels[last].count * traversal.countPoints() /
        traversal.output.countBlock() / std::max<int64_t>(rows, 1);
    return std::clamp<int64_t>(
        static_cast<int64_t>(llvm::bit_floor<uint64_t>(points / PointsPerLane)),
        1, tile.plan.machine.width);
  }

  /// Consecutive rows of one length. Both firsts count from the chunk's own.
  struct Rows {
    Index first, count;
    Index firstEntry, length;
  };

  void reduce(const Chunk &chunk, const Rows &rows) const {
    const Combiner &combiner = traversal.combiner;
    const Index zero(builder, 0);
    const Index one(builder, 1);
    const int64_t run = std::max<int64_t>(terms.positionStride, 1);
    const Index results(builder, sums.positionStride);
    const SmallVector<Index> sizes{rows.count, results, rows.length * run};
    SmallVector<Value> sources;
    for (const StagedOperand *factor : factors) {
      const Blocks blocks =
          factor ? factor->slice(chunk, rows.firstEntry, one)
                 : Blocks{&terms, rows.firstEntry * run, one, run};
      sources.push_back(StridedView{
          blocks.operand->buffer,
          blocks.offset,
          sizes,
          {sizes.back(), one * (capacity * run),
           one}}.build(builder));
    }
    Value identity = arith::ConstantOp::create(builder, combiner.identity);
    StridedView target{
        sums.buffer, rows.first * results, sizes, {results, one, zero}};
    if (reduction) {
      sources.push_back(identity);
      device::VectorOp::create(builder, reduction->kind, reduction->type,
                               sources, target.build(builder), getRowWidth(),
                               /*relation=*/nullptr)
          .setReduce(true);
      return;
    }
    target.sizes.pop_back();
    target.strides.pop_back();
    Value view = target.build(builder);
    linalg::FillOp::create(builder, identity, view);
    combineViews(builder, combiner, sources.front(), view, {0, 1});
  }

  /// Rows of one length share a descriptor, which spares the pause between two.
  /// The last row is the one that the chunk leaves unfinished.
  void reduceRows(const Chunk &chunk) const {
    // The vector unit may wait while the core looks through so many.
    constexpr int64_t MaxRowsAtOnce = 16;
    const unsigned level = traversal.output.level.value_or(0);
    const Index zero(builder, 0);
    const Index finished = tile.levels.count(chunk, level, Extent::Finished);
    auto getEnd = [&](Index row) {
      return tile.levels.getFirstEntry(chunk, level,
                                       chunk.begin[level] + 1 + row);
    };
    // Both loops carry a row and its first entry.
    auto isFinished = [&](ArrayRef<Index> at) {
      return at[0].isLessThan(finished);
    };
    const Index next = buildWhile(
        builder, {zero, zero}, isFinished, [&](ArrayRef<Index> first) {
          const Index length = getEnd(first[0]) - first[1];
          const Index limit = min(first[0] + MaxRowsAtOnce, finished);
          auto joins = [&](ArrayRef<Index> at) -> Value {
            Value isAlike = getEnd(at[0]).equals(at[1] + length);
            return arith::AndIOp::create(builder, isAlike,
                                         at[0].isLessThan(limit));
          };
          auto step = [&](ArrayRef<Index> at) {
            return SmallVector<Index>{at[0] + 1, at[1] + length};
          };
          SmallVector<Index> end =
              buildWhile(builder, step(first), joins, step);
          reduce(chunk, {first[0], end[0] - first[0], first[1], length});
          return end;
        })[1];
    reduce(chunk, {finished, zero + 1, next,
                   chunk.end[last] - chunk.begin[last] - next});
    const Index rows = min(finished + 1, tile.plan.getCapacity(level));
    combineBlocks(builder, traversal.combiner,
                  {&sums, zero, rows, sums.positionStride},
                  tile.owned->getStaged().slice(chunk, zero, rows));
  }

  /// The vector unit has no scatter.
  void scatter(const Chunk &chunk) const {
    builder.fence(device::UnitSet::vector());
    const unsigned from = tile.levels.getFirstLevel(traversal.output);
    tile.levels.walk(chunk, from, last, Extent::Begun, [&](const Point &point) {
      tile.shared->visit(chunk, point, [&](const Blocks &output) {
        const OpBuilder::InsertionGuard guard(builder);
        Index source =
            (point.positions[last] - chunk.begin[last]) * terms.positionStride;
        Index target = output.offset;
        for (const Axis &axis : terms.loops) {
          const Index step = enterLoop({builder, axis.size});
          source = source + step * axis.stride;
          target = target + step * output.operand->getLoopStride(axis.number);
        }
        Value table = output.operand->buffer;
        Value term =
            memref::LoadOp::create(builder, terms.buffer, source.getValue());
        Value sum = memref::LoadOp::create(builder, table, target.getValue());
        sum = traversal.combiner.apply(builder, sum, term);
        memref::StoreOp::create(builder, sum, table, target.getValue());
      });
    });
  }

  Tile tile;
  LaunchBuilder &builder;
  const Traversal &traversal;
  const Traversal::Body &body;
  unsigned last;
  int64_t capacity;

  /// By the value of the body.
  llvm::SmallMapVector<Value, Operand, 2> spread;
  Operand terms, sums;
  /// The descriptor that reduces a row, if the lanes have one.
  std::optional<device::VectorStep> reduction;
  /// What it reads. Null stands for `terms`.
  SmallVector<const StagedOperand *, 2> factors{nullptr};
  /// What `terms` holds, if not the body's term.
  Value written;
};

} // namespace

std::unique_ptr<Computation> computeAcrossEntries(const Tile &tile) {
  return std::make_unique<AcrossEntries>(tile);
}

} // namespace hilt::sparse
