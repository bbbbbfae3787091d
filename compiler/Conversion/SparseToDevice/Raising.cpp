#include "compiler/Conversion/SparseToDevice/Raising.h"

#include "compiler/Conversion/SparseToDevice/LinearSum.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::sparse {
namespace {

/// For a level whose length only the run will tell.
constexpr int64_t GuessedRange = 8;

llvm::Error decline(const Twine &reason) {
  return llvm::createStringError(reason);
}
llvm::Error declineCoiteration() {
  return decline("it merges, filters or searches coordinates");
}

Block *getLoopBody(Operation *loop) {
  return &loop->getRegions().back().front();
}

/// A value that a loop hands from step to step. All are null if it is not.
struct Carried {
  static Carried of(OpResult result) {
    const unsigned number = result.getResultNumber();
    if (auto loop = dyn_cast<scf::ForOp>(result.getOwner()))
      return {loop.getInitArgs()[number], loop.getRegionIterArg(number),
              loop.getYieldedValues()[number]};
    auto loop = cast<scf::WhileOp>(result.getOwner());
    auto passed =
        dyn_cast<BlockArgument>(loop.getConditionOp().getArgs()[number]);
    if (!passed || passed.getOwner() != loop.getBeforeBody())
      return {};
    return {loop.getInits()[passed.getArgNumber()],
            loop.getAfterArguments()[number],
            loop.getYieldOp().getOperand(passed.getArgNumber())};
  }

  Value first, current, next;
};

/// A loop over consecutive numbers. One that takes a segment of equal
/// coordinates in each step also has the segment's end.
struct Range {
  static std::optional<Range> of(Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      if (!isOneInteger(loop.getStep()))
        return std::nullopt;
      return Range{loop.getLowerBound(),
                   loop.getUpperBound(),
                   loop.getInductionVar(),
                   {}};
    }
    scf::ConditionOp exit = cast<scf::WhileOp>(op).getConditionOp();
    auto test = exit.getCondition().getDefiningOp<arith::CmpIOp>();
    if (!test || test.getPredicate() != arith::CmpIPredicate::ult)
      return std::nullopt;
    for (auto [passed, result] :
         llvm::zip_equal(exit.getArgs(), op->getResults()))
      if (const Carried position = Carried::of(result);
          passed == test.getLhs() &&
          isa_and_present<BlockArgument>(position.next))
        return Range{position.first, test.getRhs(), position.current,
                     position.next};
    return std::nullopt;
  }

  Value first, end, variable, segmentEnd;
};

/// An access, in elements from the start of its buffer.
struct Address {
  Value buffer;
  LinearSum sum;
};

class Raiser {
public:
  Raiser(Operation *root, const offload::Overlaps &overlaps)
      : overlaps(overlaps) {
    traversal.root = root;
  }

  llvm::Expected<Traversal> run() {
    if (llvm::any_of(traversal.root->getResultTypes(),
                     llvm::IsaPred<MemRefType>))
      return decline("it builds a sparse tensor, entry after entry");
    if (llvm::Error error = findLoops())
      return error;
    if (llvm::Error error = findStore())
      return error;
    if (llvm::Error error = findOutput())
      return error;
    if (llvm::Error error = collect(traversal.body.result))
      return error;
    findCombiner();
    if (traversal.reducesEntries() && !traversal.combiner)
      return decline("its reduction is not one associative op");
    if (traversal.inputs.empty() &&
        traversal.output.loops.size() != traversal.loops.size())
      return decline("it reduces no operand");
    return std::move(traversal);
  }

private:
  //===--------------------------------------------------------------------===//
  // Addresses
  //===--------------------------------------------------------------------===//

  LinearSum getSum(Value index) const {
    const LinearSum raw = LinearSum::of(index);
    LinearSum sum{.constant = raw.constant};
    for (auto [value, factor] : raw.terms)
      sum.terms[segments.lookup_or(value, value)] += factor;
    return sum;
  }

  static MemRefType getStaticType(Value view) {
    while (auto cast = view.getDefiningOp<memref::CastOp>())
      view = cast.getSource();
    return dyn_cast<MemRefType>(view.getType());
  }

  std::optional<Address> getAddress(Value view, ValueRange indices) const {
    const MemRefType type = getStaticType(view);
    SmallVector<int64_t> strides;
    Address address{memref::skipViewLikeOps(cast<MemrefValue>(view)), {}};
    if (!type ||
        failed(type.getStridesAndOffset(strides, address.sum.constant)) ||
        address.sum.constant < 0 || isInside(address.buffer) ||
        getElementTypeOrSelf(address.buffer) != type.getElementType() ||
        llvm::any_of(strides, [](int64_t stride) { return stride < 0; }))
      return std::nullopt;
    for (auto [index, stride] : llvm::zip_equal(indices, strides))
      address.sum.add(getSum(index), stride);
    return address;
  }

  /// Of the load that gives `value`.
  std::optional<Address> getSource(Value value) const {
    auto load = value ? value.getDefiningOp<memref::LoadOp>() : nullptr;
    return load ? getAddress(load.getMemRef(), load.getIndices())
                : std::nullopt;
  }

  bool isInside(Value value) const {
    return traversal.root->isAncestor(value.getParentBlock()->getParentOp());
  }

  /// `k`, if the terms of `sum` are `k` times those of a position of `level`.
  int64_t getMultiple(const LinearSum &sum, unsigned level) const {
    const auto [value, factor] = positions[level].terms.back();
    const int64_t multiple = sum.terms.lookup(value) / factor;
    return sum.minus(positions[level].times(multiple)) ? multiple : 0;
  }

  //===--------------------------------------------------------------------===//
  // Levels
  //===--------------------------------------------------------------------===//

  llvm::Error findLoops() {
    std::optional<Range> open;
    for (Operation *loop = traversal.root; loop;) {
      nest.push_back(loop);
      const std::optional<Range> range = Range::of(loop);
      if (!range)
        return declineCoiteration();
      const std::optional<int64_t> size = getConstantIntValue(range->end);
      if (size > 0 && isZeroInteger(range->first) && !range->segmentEnd) {
        denseLoops[range->variable] = *size;
      } else {
        if (llvm::Error error =
                open ? continueLevel(*open, *range) : addLevel(*range))
          return error;
        open = range->segmentEnd ? range : std::nullopt;
      }
      const auto inner = llvm::filter_to_vector(
          llvm::make_pointer_range(*getLoopBody(loop)), isSparseLoop);
      if (inner.size() > 1)
        return declineCoiteration();
      loop = inner.empty() ? nullptr : inner.front();
    }
    if (open)
      return declineCoiteration();
    if (traversal.levels.empty())
      return decline("it follows no compressed level");
    traversal.loops = llvm::to_vector(llvm::make_second_range(denseLoops));
    return llvm::Error::success();
  }

  /// The steps of a loop over segments, and those of the loop within each,
  /// together take each position in turn.
  llvm::Error continueLevel(const Range &outer, const Range &inner) {
    if (inner.first != outer.variable || inner.end != outer.segmentEnd)
      return declineCoiteration();
    segments[inner.variable] = positions.back().getSoleTerm();
    ++traversal.levels.back().numCoordinates;
    return llvm::Error::success();
  }

  LinearSum getParent() const {
    return positions.empty() ? LinearSum() : positions.back();
  }

  /// Makes levels of the dense loops that choose where a range starts.
  void addDenseLevels(const LinearSum &start) {
    auto terms = llvm::to_vector(start.terms);
    llvm::sort(terms, [](auto a, auto b) { return a.second > b.second; });
    for (Value variable : llvm::make_first_range(terms)) {
      const int64_t size = denseLoops.lookup(variable);
      if (size == 0)
        continue;
      denseLoops.erase(variable);
      const Level above = getLevelAbove();
      coordinates[variable] = traversal.coordinates.size();
      traversal.coordinates.push_back(
          {.level = static_cast<unsigned>(positions.size())});
      traversal.levels.push_back({.size = size,
                                  .count = above.count * size,
                                  .isCounted = above.isCounted});
      positions.push_back(getParent().times(size).add(LinearSum::of(variable)));
    }
  }

  Level getLevelAbove() const {
    return traversal.levels.empty() ? Level{.count = 1, .isCounted = true}
                                    : traversal.levels.back();
  }

  llvm::Error addLevel(const Range &range) {
    const auto first = getSource(LinearSum::of(range.first).getSoleTerm());
    const auto end = getSource(LinearSum::of(range.end).getSoleTerm());
    if (!first || !end || first->buffer != end->buffer ||
        end->sum.minus(first->sum) != 1)
      return declineCoiteration();
    addDenseLevels(first->sum);
    // A loose level has a start and an end for each parent.
    const int64_t width = first->sum.minus(getParent()) == 0 ? 1 : 2;
    if (first->sum.minus(getParent().times(width)) != 0)
      return declineCoiteration();

    const Level above = getLevelAbove();
    Level level{.starts = {first->buffer, width},
                .count = above.count * GuessedRange};
    if (const IntegerAttr count = getPackedCount(first->buffer)) {
      level.count = count.getInt();
      level.isCounted =
          above.isCounted && getStaticType(first->buffer).getNumElements() ==
                                 above.count * width + 1;
    } else if (width != 1) {
      return decline(
          "the ranges of a loose level that it has built may have gaps");
    }
    traversal.levels.push_back(level);
    positions.push_back(LinearSum::of(range.variable));
    return llvm::Error::success();
  }

  /// How many positions the ranges in `starts` have, if the host packed it.
  static IntegerAttr getPackedCount(Value starts) {
    auto argument = dyn_cast<BlockArgument>(starts);
    auto function =
        dyn_cast<func::FuncOp>(starts.getParentBlock()->getParentOp());
    return argument && function
               ? function.getArgAttrOfType<IntegerAttr>(argument.getArgNumber(),
                                                        PositionsAttrName)
               : nullptr;
  }

  //===--------------------------------------------------------------------===//
  // Operands
  //===--------------------------------------------------------------------===//

  std::optional<unsigned> findLoop(Value value) const {
    const auto *found = denseLoops.find(value);
    return found == denseLoops.end()
               ? std::nullopt
               : std::optional<unsigned>(found - denseLoops.begin());
  }

  std::optional<unsigned> findCoordinate(Value value) {
    if (const auto found = coordinates.find(value); found != coordinates.end())
      return found->second;
    const std::optional<Address> source = getSource(value);
    for (unsigned level = 0; source && level < positions.size(); ++level) {
      const int64_t width = getMultiple(source->sum, level);
      if (traversal.levels[level].isDense() || source->sum.constant >= width)
        continue;
      const auto *same =
          llvm::find_if(traversal.coordinates, [&](const Coordinate &other) {
            return other.array.buffer == source->buffer &&
                   other.column == source->sum.constant;
          });
      const unsigned number = same - traversal.coordinates.begin();
      if (same == traversal.coordinates.end())
        traversal.coordinates.push_back(
            {level, {source->buffer, width}, source->sum.constant});
      return coordinates[value] = number;
    }
    return std::nullopt;
  }

  /// The size of a dense loop or level, or else 0.
  int64_t getDenseSize(Value value) const {
    const auto found = coordinates.find(value);
    return found == coordinates.end()
               ? denseLoops.lookup(value)
               : traversal.levels[traversal.coordinates[found->second].level]
                     .size;
  }

  /// A stored coordinate stays within what its dimension of `view` leaves it.
  int64_t getExtent(Value coordinate, Value view, ValueRange indices) const {
    if (const int64_t size = getDenseSize(coordinate))
      return size;
    for (auto [index, size] :
         llvm::zip_equal(indices, getStaticType(view).getShape())) {
      const LinearSum sum = getSum(index);
      const int64_t factor = sum.terms.lookup(coordinate);
      int64_t room = size > 0 && factor > 0 ? size - 1 - sum.constant : -1;
      for (auto [other, its] : sum.terms)
        if (other != coordinate)
          room = getDenseSize(other) == 0
                     ? -1
                     : room - its * (getDenseSize(other) - 1);
      if (room >= 0)
        return room / factor + 1;
    }
    return 0;
  }

  llvm::Expected<Operand> getOperand(Value view, ValueRange indices) {
    const std::optional<Address> address = getAddress(view, indices);
    if (!address)
      return decline("the layout of an operand is known only at run time");
    Operand operand{.buffer = address->buffer, .offset = address->sum.constant};
    LinearSum sparse;
    bool needsPosition = false;
    auto reach = [&](unsigned level) {
      operand.level = std::max(operand.level.value_or(0), level);
    };
    for (auto [value, stride] : address->sum.terms) {
      if (const std::optional<unsigned> loop = findLoop(value)) {
        operand.loops.push_back({*loop, traversal.loops[*loop], stride});
        continue;
      }
      sparse.terms[value] = stride;
      const auto *position =
          llvm::find_if(positions, [&](const LinearSum &sum) {
            return sum.getSoleTerm() == value;
          });
      if (const std::optional<unsigned> number = findCoordinate(value)) {
        operand.coordinates.push_back(
            {*number, getExtent(value, view, indices), stride});
        reach(traversal.coordinates[*number].level);
      } else if (position != positions.end()) {
        needsPosition = true;
        reach(position - positions.begin());
      } else {
        return decline("an index is not linear in the coordinates");
      }
    }
    if (operand.level)
      operand.positionStride = getMultiple(sparse, *operand.level);
    if (needsPosition && operand.positionStride == 0)
      return decline("an index is not linear in the coordinates");
    if (needsPosition)
      operand.coordinates.clear();
    llvm::sort(operand.loops,
               [](Axis a, Axis b) { return a.number < b.number; });
    return operand;
  }

  //===--------------------------------------------------------------------===//
  // The output
  //===--------------------------------------------------------------------===//

  llvm::Error findStore() {
    const WalkResult effects = traversal.root->walk([&](Operation *op) {
      if (isa<memref::LoadOp>(op) ||
          op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
          isMemoryEffectFree(op))
        return WalkResult::advance();
      if (store || !llvm::is_contained(nest, op->getParentOp()))
        return WalkResult::interrupt();
      store = dyn_cast<memref::StoreOp>(op);
      return store ? WalkResult::advance() : WalkResult::interrupt();
    });
    const auto results =
        llvm::filter_to_vector(traversal.root->getResults(), [](Value result) {
          return !result.use_empty();
        });
    if (effects.wasInterrupted() || results.size() != (store ? 0 : 1))
      return decline("it writes in several places");
    traversal.body.result = store ? store.getValue() : Value(results.front());
    return llvm::Error::success();
  }

  /// Follows a reduction that the inner loops keep in a register, from where it
  /// is stored down to the body. Gives what it starts from, or null without
  /// one.
  llvm::Expected<Value> followReduction() {
    Traversal::Body &body = traversal.body;
    Value first;
    for (auto *loop = store ? llvm::find(nest, store->getParentOp()) + 1
                            : nest.begin();
         loop != nest.end(); ++loop) {
      const Carried carried = body.result.getDefiningOp() == *loop
                                  ? Carried::of(cast<OpResult>(body.result))
                                  : Carried();
      if (!carried.first || (first && carried.first != body.accumulator))
        return decline("its loops do not hand one reduction on");
      first = first ? first : carried.first;
      body.accumulator = carried.current;
      body.result = carried.next;
    }
    return first;
  }

  bool loadsOutput(Value value) const {
    const std::optional<Address> source = getSource(value);
    if (!store || !source || !isInside(value))
      return false;
    memref::StoreOp op = store;
    const std::optional<Address> target =
        getAddress(op.getMemRef(), op.getIndices());
    return target && source->buffer == target->buffer &&
           source->sum.minus(target->sum) == 0;
  }

  /// Whether no two values of the axes give one address.
  static bool isOneToOne(const Operand &operand) {
    auto axes = llvm::to_vector(
        llvm::concat<const Axis>(operand.coordinates, operand.loops));
    llvm::sort(axes, [](Axis a, Axis b) { return a.stride < b.stride; });
    int64_t span = 1;
    for (const Axis &axis : axes) {
      if (span == 0 || (axis.stride < span && axis.size != 1))
        return false;
      span = axis.size == 0 ? 0 : span + axis.stride * (axis.size - 1);
    }
    return !operand.coordinates.empty() || !operand.level ||
           span <= operand.positionStride;
  }

  bool isOwned(const Operand &output) const {
    unsigned needed = 0;
    for (const Level &level :
         ArrayRef(traversal.levels).take_front(output.level.value_or(0) + 1))
      needed += level.numCoordinates;
    return output.level &&
           (output.positionStride != 0 || output.coordinates.size() == needed);
  }

  llvm::Error findOutput() {
    llvm::Expected<Value> first = followReduction();
    if (!first || !store)
      return first.takeError();
    if (llvm::Error error = getOperand(store.getMemRef(), store.getIndices())
                                .moveInto(traversal.output))
      return error;
    if (!isOneToOne(traversal.output))
      return decline("it scatters its results over windows");
    traversal.ownsOutput = isOwned(traversal.output);
    if (!*first || loadsOutput(*first))
      return llvm::Error::success();

    // The reduction starts anew wherever it is stored, so that must be once.
    auto storesOnce = [&](Operation *loop) {
      const std::optional<Range> range = Range::of(loop);
      const auto dense = range ? findLoop(range->variable) : std::nullopt;
      return !dense || !loop->isAncestor(store) ||
             traversal.output.getLoopStride(*dense) != 0;
    };
    if (isInside(*first) || !traversal.ownsOutput ||
        !llvm::all_of(nest, storesOnce))
      return decline("its reduction starts anew within the loops");
    traversal.start = *first;
    return llvm::Error::success();
  }

  //===--------------------------------------------------------------------===//
  // The body
  //===--------------------------------------------------------------------===//

  llvm::Error addInput(memref::LoadOp load) {
    if (store && overlaps.mayOverlap(load.getMemRef(), store.getMemRef()))
      return decline("an input may overlap the output");
    traversal.body.inputs.push_back(load);
    return getOperand(load.getMemRef(), load.getIndices())
        .moveInto(traversal.inputs.emplace_back());
  }

  llvm::Error collect(Value value) {
    Traversal::Body &body = traversal.body;
    if (!body.accumulator && loadsOutput(value))
      body.accumulator = value;
    if (value == body.accumulator)
      ++accumulatorUses;
    if (value == body.accumulator || !isInside(value) ||
        !collected.insert(value).second)
      return llvm::Error::success();
    if (auto load = value.getDefiningOp<memref::LoadOp>())
      return addInput(load);
    if (const std::optional<unsigned> loop = findLoop(value)) {
      body.loops.emplace_back(*loop, value);
      return llvm::Error::success();
    }
    if (const std::optional<unsigned> coordinate = findCoordinate(value)) {
      body.coordinates.emplace_back(*coordinate, value);
      return llvm::Error::success();
    }
    Operation *op = value.getDefiningOp();
    if (!op || !device::canComputePointwise(op))
      return decline("its body does more than compute scalars");
    collected.insert_range(op->getResults());
    SetVector<Value> used(op->operand_begin(), op->operand_end());
    getUsedValuesDefinedAbove(op->getRegions(), used);
    for (Value operand : used)
      if (llvm::Error error = collect(operand))
        return error;
    body.ops.push_back(op);
    return llvm::Error::success();
  }

  void findCombiner() {
    Traversal::Body &body = traversal.body;
    Operation *op = body.result.getDefiningOp();
    if (accumulatorUses != 1 || !llvm::is_contained(body.ops, op) ||
        op->getNumOperands() != 2 || op->getOperand(0) == op->getOperand(1) ||
        !llvm::is_contained(op->getOperands(), body.accumulator))
      return;
    const bool comesFirst = op->getOperand(0) == body.accumulator;
    body.term = op->getOperand(comesFirst ? 1 : 0);
    body.subtracts = comesFirst && isa<arith::SubFOp, arith::SubIOp>(op);
    Type type = body.result.getType();
    MLIRContext *context = op->getContext();
    // Upstream's identity for a sum of floats is +0, which would change a -0.
    if (isa<arith::AddFOp>(op) || (body.subtracts && isa<FloatType>(type)))
      traversal.combiner = {
          StringAttr::get(context, arith::AddFOp::getOperationName()),
          FloatAttr::get(type, -0.0)};
    else if (body.subtracts)
      traversal.combiner = {
          StringAttr::get(context, arith::AddIOp::getOperationName()),
          IntegerAttr::get(type, 0)};
    else if (isa<arith::MulFOp, arith::MaximumFOp, arith::MinimumFOp,
                 arith::MaxNumFOp, arith::MinNumFOp, arith::AddIOp,
                 arith::MulIOp, arith::AndIOp, arith::OrIOp, arith::XOrIOp,
                 arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp,
                 arith::MinUIOp>(op) &&
             !type.isIndex())
      if (const std::optional<TypedAttr> identity =
              arith::getNeutralElement(op))
        traversal.combiner = {op->getName().getIdentifier(), *identity};
  }

  const offload::Overlaps &overlaps;
  Traversal traversal;
  /// From the outermost.
  SmallVector<Operation *> nest;
  memref::StoreOp store;
  /// The sizes of the dense loops that are no levels, by their variables.
  llvm::SmallMapVector<Value, int64_t, 4> denseLoops;
  /// Of each level.
  SmallVector<LinearSum> positions;
  /// A loop within a segment has the position of the loop over the segments.
  DenseMap<Value, Value> segments;
  DenseMap<Value, unsigned> coordinates;
  DenseSet<Value> collected;
  unsigned accumulatorUses = 0;
};

} // namespace

llvm::Expected<Traversal> raiseLoops(Operation *root,
                                     const offload::Overlaps &overlaps) {
  return Raiser(root, overlaps).run();
}

Value getInitialValue(OpResult result) { return Carried::of(result).first; }

} // namespace hilt::sparse
