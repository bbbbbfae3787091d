#include "compiler/Conversion/SparseToDevice/Raising.h"

#include "compiler/Conversion/SparseToDevice/IndexSpace.h"
#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::sparse {
namespace {

class Raiser {
public:
  Raiser(Operation *root, const offload::Overlaps &overlaps)
      : overlaps(overlaps) {
    traversal.root = root;
  }

  llvm::Expected<Traversal> run() {
    if (llvm::any_of(traversal.root->getResultTypes(),
                     llvm::IsaPred<MemRefType>))
      return llvm::createStringError(
          "it builds a sparse tensor, entry after entry");
    if (llvm::Error error = space.readLoops())
      return error;
    if (llvm::Error error = findStore())
      return error;
    if (llvm::Error error = findOutput())
      return error;
    if (llvm::Error error = collect(traversal.body.result))
      return error;
    findCombiner();
    if (traversal.reducesEntries() && !traversal.combiner)
      return llvm::createStringError("its reduction is not one associative op");
    if (traversal.inputs.empty() &&
        traversal.output.loops.size() != traversal.loops.size())
      return llvm::createStringError("it reduces no operand");
    return std::move(traversal);
  }

private:
  //===--------------------------------------------------------------------===//
  // The output
  //===--------------------------------------------------------------------===//

  llvm::Error findStore() {
    const WalkResult effects = traversal.root->walk([&](Operation *op) {
      if (atMostLoads(op))
        return WalkResult::advance();
      if (store || !llvm::is_contained(space.getNest(), op->getParentOp()))
        return WalkResult::interrupt();
      store = dyn_cast<memref::StoreOp>(op);
      return store ? WalkResult::advance() : WalkResult::interrupt();
    });
    const SmallVector<OpResult> results = getUsedResults(traversal.root);
    if (effects.wasInterrupted() || results.size() != (store ? 0 : 1))
      return llvm::createStringError("it writes in several places");
    traversal.body.result = store ? store.getValue() : Value(results.front());
    return llvm::Error::success();
  }

  /// Follows a reduction that the inner loops keep in a register, from where it
  /// is stored down to the body. Gives what it starts from, or null without
  /// one.
  llvm::Expected<Value> followReduction() {
    Traversal::Body &body = traversal.body;
    const ArrayRef<Operation *> nest = space.getNest();
    Value first;
    for (const auto *loop = store ? llvm::find(nest, store->getParentOp()) + 1
                                  : nest.begin();
         loop != nest.end(); ++loop) {
      const Carried carried = body.result.getDefiningOp() == *loop
                                  ? Carried::of(cast<OpResult>(body.result))
                                  : Carried();
      if (!carried.first || (first && carried.first != body.accumulator))
        return llvm::createStringError(
            "its loops do not hand one reduction on");
      first = first ? first : carried.first;
      body.accumulator = carried.current;
      body.result = carried.next;
    }
    return first;
  }

  bool loadsOutput(Value value) const {
    const std::optional<Address> source = space.getSource(value);
    if (!store || !source || !space.isInside(value))
      return false;
    memref::StoreOp op = store;
    const std::optional<Address> target =
        space.getAddress(op.getMemRef(), op.getIndices());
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
    if (llvm::Error error =
            space.getOperand(store.getMemRef(), store.getIndices())
                .moveInto(traversal.output))
      return error;
    if (!isOneToOne(traversal.output))
      return llvm::createStringError("it scatters its results over windows");
    traversal.ownsOutput = isOwned(traversal.output);
    if (!*first || loadsOutput(*first))
      return llvm::Error::success();

    // The reduction starts anew wherever it is stored, so that must be once.
    auto storesOnce = [&](Operation *loop) {
      const std::optional<LoopRange> range = LoopRange::of(loop);
      const auto dense = range ? space.findLoop(range->variable) : std::nullopt;
      return !dense || !loop->isAncestor(store) ||
             traversal.output.getLoopStride(*dense) != 0;
    };
    if (space.isInside(*first) || !traversal.ownsOutput ||
        !llvm::all_of(space.getNest(), storesOnce))
      return llvm::createStringError(
          "its reduction starts anew within the loops");
    traversal.start = *first;
    return llvm::Error::success();
  }

  //===--------------------------------------------------------------------===//
  // The body
  //===--------------------------------------------------------------------===//

  llvm::Error addInput(memref::LoadOp load) {
    if (store && overlaps.mayOverlap(load.getMemRef(), store.getMemRef()))
      return llvm::createStringError("an input may overlap the output");
    traversal.body.inputs.push_back(load);
    return space.getOperand(load.getMemRef(), load.getIndices())
        .moveInto(traversal.inputs.emplace_back());
  }

  llvm::Error collect(Value value) {
    Traversal::Body &body = traversal.body;
    if (!body.accumulator && loadsOutput(value))
      body.accumulator = value;
    if (value == body.accumulator)
      ++accumulatorUses;
    if (value == body.accumulator || !space.isInside(value) ||
        !collected.insert(value).second)
      return llvm::Error::success();
    if (auto load = value.getDefiningOp<memref::LoadOp>())
      return addInput(load);
    if (const std::optional<unsigned> loop = space.findLoop(value)) {
      body.loops.emplace_back(*loop, value);
      return llvm::Error::success();
    }
    if (const std::optional<unsigned> coordinate =
            space.findCoordinate(value)) {
      body.coordinates.emplace_back(*coordinate, value);
      return llvm::Error::success();
    }
    Operation *op = value.getDefiningOp();
    if (!op || !device::canComputePointwise(op))
      return llvm::createStringError("its body does more than compute scalars");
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
    if (!body.subtracts) {
      traversal.combiner = {op->getName().getIdentifier(),
                            offload::getIdentity(op)};
      return;
    }
    // A difference is a sum of negated terms.
    Type type = body.result.getType();
    Builder builder(op);
    if (isa<FloatType>(type))
      traversal.combiner = {
          builder.getStringAttr(arith::AddFOp::getOperationName()),
          builder.getFloatAttr(type, -0.0)};
    else
      traversal.combiner = {
          builder.getStringAttr(arith::AddIOp::getOperationName()),
          builder.getZeroAttr(type)};
  }

  const offload::Overlaps &overlaps;
  Traversal traversal;
  IndexSpace space{traversal};
  memref::StoreOp store;
  DenseSet<Value> collected;
  unsigned accumulatorUses = 0;
};

} // namespace

llvm::Expected<Traversal> raiseLoops(Operation *root,
                                     const offload::Overlaps &overlaps) {
  return Raiser(root, overlaps).run();
}

} // namespace hilt::sparse
