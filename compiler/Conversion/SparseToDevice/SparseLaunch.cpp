#include "compiler/Conversion/SparseToDevice/SparseLaunch.h"

#include "compiler/Conversion/SparseToDevice/Computation.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::sparse {
namespace {

/// Counts the bytes of the tables that the tiles send each other.
constexpr unsigned TableEvent = 1;

/// The program of each tile. In one step of its loop, it
///   1. queues the long descriptors of chunk k - 1;
///   2. finds the end of chunk k, queues its loads and the next one's starts;
///   3. queues the rest of chunk k - 1, and then its stores.
/// Without double buffering, it does 2, 1 and 3 for one chunk.
class TileProgram {
public:
  TileProgram(LaunchBuilder &builder, const Traversal &traversal,
              const Plan &plan, ArrayRef<Index> strip)
      : builder(builder), plan(plan), levels(builder, traversal, plan) {
    auto getShift = [&](const Operand &operand) {
      // The op that combines partial results needs it behind the launch.
      const OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(builder.getLaunch());
      Index shift(builder, 0);
      for (const Axis &axis : operand.loops)
        shift = shift + strip[axis.number] * (axis.size * axis.stride);
      return shift;
    };
    for (auto [input, staging] : llvm::zip_equal(traversal.inputs, plan.inputs))
      inputs.emplace_back(builder, levels, plan, input, getShift(input),
                          staging,
                          staging == Staging::Streamed ? 1 + plan.getLag() : 1);
    if (traversal.ownsOutput)
      owned = std::make_unique<OwnedOutput>(builder, traversal, plan, levels,
                                            getShift(traversal.output));
    else
      shared = std::make_unique<SharedOutput>(builder, traversal, plan, levels,
                                              getShift(traversal.output));
    const Tile tile{builder, traversal,   plan,        levels,
                    inputs,  owned.get(), shared.get()};
    computation = plan.direction == Direction::AcrossEntries
                      ? computeAcrossEntries(tile)
                      : computeWithinEntries(tile);
  }

  void build() {
    const Index tableBytes(builder, sendTables());
    const Range range = findRange();
    if (owned)
      return owned->finish(range.begin, runChunks(range, tableBytes));
    builder.forEach({builder, plan.windows}, [&](Index window) {
      shared->open(window);
      runChunks(range, window.ifEqual(0, tableBytes, {builder, 0}));
      shared->close();
    });
  }

private:
  struct Range {
    Cursor begin;
    /// The work before the range, and up to its end.
    Index first, last;
  };

  auto getInputs(Staging staging) const {
    return llvm::make_filter_range(inputs,
                                   [staging](const StagedOperand &input) {
                                     return input.getStaging() == staging;
                                   });
  }

  /// Gives the bytes that will arrive.
  int64_t sendTables() const {
    const auto tables = getInputs(Staging::Resident);
    if (tables.empty())
      return 0;
    for (const StagedOperand &table : tables)
      table.loadShare();
    builder.fence(UnitSet::channel(FetchChannel));
    int64_t bytes = 0;
    for (const StagedOperand &table : tables)
      bytes += table.spreadShare(TableEvent);
    return bytes;
  }

  Range findRange() const {
    const Index total =
        plan.machine.wholeRows ? levels.getTotal(0) : levels.getTotalWork();
    const Index share = total.ceilDiv(plan.tiles);
    const Index first = min(builder.getTile() * share, total);
    const Index last = min(first + share, total);
    if (!plan.machine.wholeRows)
      return {levels.find(plan.tiles == 1 ? Index(builder, 0) : first), first,
              last};
    const Cursor begin = levels.getCursorBefore({}, 0, first);
    return {begin, levels.getWork(begin),
            levels.getWork(levels.getCursorBefore({}, 0, last))};
  }

  Cursor load(Index number, const Cursor &begin, const Range &range) const {
    const Index work =
        min(range.first + (number + 1) * plan.chunkWork, range.last);
    const Chunk chunk{number, begin, levels.findEnd(number, begin, work)};
    levels.loadCoordinates(chunk);
    for (const StagedOperand &input : getInputs(Staging::Streamed))
      input.load(chunk, Extent::Begun);
    if (owned)
      owned->load(chunk);
    levels.loadStarts(number + 1, chunk.end);
    return chunk.end;
  }

  void begin(const Chunk &chunk) const {
    for (const StagedOperand &input : getInputs(Staging::Fetched))
      input.load(chunk, Extent::Begun);
    if (owned)
      owned->fetch(chunk);
    if (plan.output == Staging::Fetched || !getInputs(Staging::Fetched).empty())
      builder.fence(UnitSet::channel(FetchChannel));
    if (owned)
      owned->open(chunk);
    computation->begin(chunk);
  }

  void finish(const Chunk &chunk, const Range &range) const {
    computation->finish(chunk);
    if (owned)
      owned->close(chunk, range.begin);
    else
      builder.fence(UnitSet::vector());
  }

  /// Gives the cursor at the end. A range has at least one chunk, if an empty
  /// one.
  Cursor runChunks(const Range &range, Index tableBytes) const {
    const Index zero(builder, 0);
    const UnitSet loads = UnitSet::channel(offload::LoadChannel);
    levels.loadStarts(zero, range.begin);
    builder.fence(loads);

    const Index chunks =
        max((range.last - range.first).ceilDiv(plan.chunkWork), 1);
    const size_t numLevels = range.begin.size();
    auto loop = scf::ForOp::create(
        builder, zero.getValue(), (chunks + plan.getLag()).getValue(),
        (zero + 1).getValue(),
        getValues(llvm::to_vector(
            llvm::concat<const Index>(range.begin, range.begin))));
    auto toCursor = [&](ValueRange values) {
      return Cursor(getIndices(builder, getAsOpFoldResult(values)));
    };
    const OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    const Index step(builder, loop.getInductionVar());
    const Cursor previous =
        toCursor(ValueRange(loop.getRegionIterArgs()).take_front(numLevels));
    const Cursor current =
        toCursor(ValueRange(loop.getRegionIterArgs()).take_back(numLevels));
    auto awaitLoads = [&] {
      builder.fence(loads);
      if (tableBytes.getConstant() != 0)
        builder.when(step.equals(0), [&] {
          device::WaitOp::create(builder, TableEvent, tableBytes.getValue());
        });
    };

    Cursor next;
    if (plan.getLag() == 0) {
      next = load(step, current, range);
      awaitLoads();
      begin({step, current, next});
      finish({step, current, next}, range);
    } else {
      Value isUnderWay = zero.isLessThan(step);
      const Chunk chunk{step - 1, previous, current};
      builder.when(isUnderWay, [&] { begin(chunk); });
      next = load(step, current, range);
      builder.when(isUnderWay, [&] { finish(chunk, range); });
      awaitLoads();
    }
    scf::YieldOp::create(
        builder, getValues(llvm::to_vector(
                     llvm::concat<const Index>(current, std::as_const(next)))));
    return toCursor(loop.getResults().take_back(numLevels));
  }

  LaunchBuilder &builder;
  const Plan &plan;
  Levels levels;
  SmallVector<StagedOperand, 0> inputs;
  std::unique_ptr<OwnedOutput> owned;
  std::unique_ptr<SharedOutput> shared;
  std::unique_ptr<Computation> computation;
};

} // namespace

void emitLaunch(const Strips &strips) {
  Operation *place = strips.traversal.root;
  ImplicitLocOpBuilder outside(place->getLoc(), place);
  SmallVector<OpFoldResult> strip;
  for (const int64_t count : strips.counts) {
    strip.push_back(outside.getIndexAttr(0));
    if (count == 1)
      continue;
    strip.back() = enterLoop({outside, count}).getMixed();
    place = outside.getBlock()->getTerminator();
  }
  LaunchBuilder builder(place);
  builder.useTiles(strips.plan.tiles, strips.plan.machine.rows);
  TileProgram(builder, strips.traversal, strips.plan,
              getIndices(builder, strip))
      .build();
}

} // namespace hilt::sparse
