#include "compiler/Conversion/LinalgToDevice/VectorWork.h"

#include "compiler/Conversion/LinalgToDevice/Boxes.h"

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using linalg::LinalgOp;

namespace hilt::offload {

/// The control core computes fewer points in less time than a launch takes.
constexpr int64_t MinLaunchedPoints = 8;

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

static bool isLaneElement(Type type) {
  return type.isIndex() || (type.isSignlessIntOrFloat() &&
                            llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                                               type.getIntOrFloatBitWidth()));
}

/// The loops that move through an output, if no two of their points share an
/// element: each index follows at most one of them.
static std::optional<llvm::SmallBitVector> getMovingLoops(AffineMap map) {
  llvm::SmallBitVector loops(map.getNumDims());
  for (const AffineExpr index : map.getResults()) {
    int count = 0;
    for (const unsigned loop : llvm::seq(map.getNumDims()))
      if (index.isFunctionOfDim(loop)) {
        loops.set(loop);
        ++count;
      }
    if (count > 1)
      return std::nullopt;
  }
  return loops;
}

/// The buffers that the body loads from.
static SmallVector<Value> listTables(LinalgOp op) {
  SmallVector<Value> tables;
  op->walk([&](memref::LoadOp load) { tables.push_back(load.getMemref()); });
  return tables;
}

static llvm::Error checkOperands(LinalgOp op) {
  auto accesses = llvm::map_to_vector(listTables(op), [&](Value table) {
    return Access{table, AffineMap::get(op.getContext())};
  });
  for (OpOperand &operand : op->getOpOperands())
    if (!op.isScalar(&operand))
      accesses.push_back(getAccess(op, &operand));
  for (const Access &access : accesses) {
    if (!isLaneElement(getElementTypeOrSelf(access.value)))
      return llvm::createStringError(
          "its elements are not numbers of 1, 8, 16, 32 or 64 bits");
    if (!isStrided(access, /*mayReverse=*/true))
      return llvm::createStringError(
          "its addresses do not advance by fixed strides");
  }
  const auto loops =
      getMovingLoops(op.getMatchingIndexingMap(op.getDpsInitOperand(0)));
  for (OpOperand &init : op.getDpsInitsMutable()) {
    const auto own = getMovingLoops(op.getMatchingIndexingMap(&init));
    if (!own)
      return llvm::createStringError("it scatters its results over windows");
    if (own != loops)
      return llvm::createStringError(
          "its results are reduced over different loops");
  }
  return llvm::Error::success();
}

static llvm::Error checkBody(LinalgOp op) {
  for (Operation &inner : op.getBlock()->without_terminator())
    if (!isa<linalg::IndexOp, affine::AffineApplyOp>(inner) &&
        !device::canRunInBody(&inner))
      return llvm::createStringError("its body has '" +
                                     inner.getName().getStringRef() +
                                     "', which does more than compute scalars");
  return llvm::Error::success();
}

/// An input may be the output itself, if each point has its own element.
static bool mayOverlapOutput(LinalgOp op, const Overlaps &overlaps) {
  for (OpOperand &init : op.getDpsInitsMutable()) {
    for (Value table : listTables(op))
      if (overlaps.mayOverlap(init.get(), table))
        return true;
    const AffineMap map = op.getMatchingIndexingMap(&init);
    for (OpOperand &other : op->getOpOperands()) {
      const bool isHarmless =
          op.isDpsInput(&other) &&
          (op.isScalar(&other) || !op.payloadUsesValueFromOperand(&other) ||
           (other.get() == init.get() &&
            op.getMatchingIndexingMap(&other) == map &&
            getMovingLoops(map)->all()));
      if (&other != &init && !isHarmless &&
          overlaps.mayOverlap(init.get(), other.get()))
        return true;
    }
  }
  return false;
}

/// The last op of a body `out = out <op> f(inputs)`, if it is associative and
/// commutative.
static Operation *findCombiner(LinalgOp op, bool strictFp) {
  if (op.getNumDpsInits() != 1)
    return nullptr;
  Value out = op.getRegionOutputArgs().front();
  Value yielded = op.getBlock()->getTerminator()->getOperand(0);
  Operation *last = yielded.getDefiningOp();
  if (!out.hasOneUse() || *out.user_begin() != last || !yielded.hasOneUse() ||
      (strictFp && isa<FloatType>(out.getType())) || out.getType().isIndex())
    return nullptr;
  return arith::getNeutralElement(last) ? last : nullptr;
}

/// Whether some point writes each element of the output, whatever the sizes
/// turn out to be.
static bool isSurelyWritten(const VectorWork &work, const Access &output) {
  LinalgOp op = work.op;
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (work.reduces(loop) && size <= 0)
      return false;
  return llvm::all_of_zip(output.map.getResults(),
                          cast<MemRefType>(output.value.getType()).getShape(),
                          [](AffineExpr index, int64_t size) {
                            return isa<AffineDimExpr>(index) || size == 1;
                          });
}

static void foldInitializer(const VectorWork &work, VectorWork::Output &output,
                            const Overlaps &overlaps) {
  LinalgOp op = work.op;
  if (!isSurelyWritten(work, output.access) ||
      llvm::is_contained(op.getDpsInputs(), output.access.value))
    return;
  LinalgOp initializer =
      findInitializer(op, output.access.value, overlaps, /*anyFill=*/true);
  const std::optional<Move> move =
      initializer ? matchMove(initializer) : std::nullopt;
  if (!move)
    return;
  Access start = move->source;
  if (!move->isFill()) {
    if (llvm::any_of(op.getDpsInits(), [&](Value init) {
          return overlaps.mayOverlap(init, start.value);
        }))
      return;
    start.map = start.map.compose(inversePermutation(move->target.map))
                    .compose(output.access.map);
  }
  output.initializer = initializer;
  output.start = start;
}

llvm::Expected<VectorWork>
matchVectorWork(LinalgOp op, const Overlaps &overlaps, bool strictFp) {
  if (op.getNumDpsInits() == 0)
    return llvm::createStringError("it has no results");

  if (llvm::Error error = checkBody(op))
    return error;
  if (llvm::Error error = checkOperands(op))
    return error;
  if (const SmallVector<int64_t> sizes = op.getStaticLoopRanges();
      llvm::is_contained(sizes, 0) || (ShapedType::isStaticShape(sizes) &&
                                       countPoints(sizes) < MinLaunchedPoints))
    return llvm::createStringError("it is too small to repay a launch");
  if (mayOverlapOutput(op, overlaps))
    return llvm::createStringError("its result may overlap another operand");

  VectorWork work{.op = op, .combiner = findCombiner(op, strictFp)};
  for (OpOperand &init : op.getDpsInitsMutable())
    work.outputs.push_back({.access = getAccess(op, &init),
                            .isRead = op.payloadUsesValueFromOperand(&init)});
  for (VectorWork::Output &output : work.outputs)
    foldInitializer(work, output, overlaps);
  return work;
}

//===----------------------------------------------------------------------===//
// Splitting
//===----------------------------------------------------------------------===//

namespace {

/// before: out[i] += x[i, k]                    for k < 1003
/// after:  partial[p, i] += x[i, 62 * p + k]    for p < 16, k < 62
///         out[i] += partial[p, i]              for p < 16
///         out[i] += x[i, 992 + k]              for k < 11
class ReductionSplitter {
public:
  ReductionSplitter(const VectorWork &work, unsigned loop, int64_t parts)
      : work(work), op(work.op), builder(op.getLoc(), op), loop(loop),
        parts(parts), size(op.getStaticLoopRanges()[loop]) {}

  SplitWork build() {
    Operation *before = op->getPrevNode();
    const VectorWork::Output &output = work.outputs.front();
    auto type = cast<MemRefType>(output.access.value.getType());
    SmallVector<int64_t> shape(type.getShape());
    shape.insert(shape.begin(), parts);
    Value partials = memref::AllocOp::create(
        builder, MemRefType::get(shape, type.getElementType()));

    SplitWork split{.steps = {reduceParts(partials), combine(partials)}};
    if (size % parts != 0)
      split.steps.push_back(reduceRest());
    for (Operation *built = op->getPrevNode(); built != before;
         built = built->getPrevNode())
      split.ops.push_back(built);
    return split;
  }

private:
  /// The dimension of an input that the loop runs along.
  std::optional<unsigned> getDimension(const Access &input) {
    return input.map.getResultPosition(builder.getAffineDimExpr(loop));
  }

  Access slice(Access input, int64_t first, int64_t count) {
    const std::optional<unsigned> dimension = getDimension(input);
    if (!dimension)
      return input;
    SmallVector<OpFoldResult> sizes =
        memref::getMixedSizes(builder, op.getLoc(), input.value);
    SmallVector<OpFoldResult> offsets(sizes.size(), builder.getIndexAttr(0));
    const SmallVector<OpFoldResult> steps(sizes.size(),
                                          builder.getIndexAttr(1));
    offsets[*dimension] = builder.getIndexAttr(first);
    sizes[*dimension] = builder.getIndexAttr(count);
    input.value =
        memref::SubViewOp::create(builder, input.value, offsets, sizes, steps);
    return input;
  }

  /// Gives an input a new first loop, which counts the parts.
  Access cut(Access input) {
    const std::optional<unsigned> dimension = getDimension(input);
    input = slice(input, 0, size - size % parts);
    input.map = input.map.shiftDims(1);
    if (!dimension)
      return input;
    SmallVector<int64_t> shape(
        cast<MemRefType>(input.value.getType()).getShape());
    SmallVector<ReassociationIndices> groups;
    for (const int64_t old : llvm::seq<int64_t>(std::ssize(shape)))
      groups.push_back({old > *dimension ? old + 1 : old});
    groups[*dimension].push_back(*dimension + 1);
    shape[*dimension] /= parts;
    shape.insert(shape.begin() + *dimension, parts);
    return {memref::ExpandShapeOp::create(builder, shape, input.value, groups),
            input.map.insertResult(builder.getAffineDimExpr(0), *dimension)};
  }

  /// An op without a body.
  linalg::GenericOp createOp(ArrayRef<Access> inputs, const Access &output) {
    SmallVector<Value> values;
    SmallVector<AffineMap> maps;
    for (const Access &input : inputs) {
      values.push_back(input.value);
      maps.push_back(input.map);
    }
    maps.push_back(output.map);
    SmallVector<utils::IteratorType> iterators;
    for (const unsigned position : llvm::seq(output.map.getNumDims()))
      iterators.push_back(output.map.isFunctionOfDim(position)
                              ? utils::IteratorType::parallel
                              : utils::IteratorType::reduction);
    return linalg::GenericOp::create(builder, values, output.value, maps,
                                     iterators);
  }

  /// The body of the whole, on other operands.
  VectorWork repeat(function_ref<Access(const Access &)> adapt,
                    const VectorWork::Output &output) {
    SmallVector<Access> inputs;
    for (OpOperand *input : op.getDpsInputOperands())
      inputs.push_back(adapt(getAccess(op, input)));
    linalg::GenericOp copy = createOp(inputs, output.access);
    IRMapping mapping;
    op->getRegion(0).cloneInto(&copy.getRegion(), mapping);
    return {copy, {output}, mapping.lookup(work.combiner)};
  }

  VectorWork reduceParts(Value partials) {
    Value neutral = arith::ConstantOp::create(
        builder, *arith::getNeutralElement(work.combiner));
    const AffineMap map =
        work.outputs.front().access.map.shiftDims(1).insertResult(
            builder.getAffineDimExpr(0), 0);
    return repeat(
        [&](const Access &input) { return cut(input); },
        {.access = {partials, map}, .isRead = true, .start = {neutral, {}}});
  }

  VectorWork reduceRest() {
    const int64_t rest = size % parts;
    return repeat(
        [&](const Access &input) { return slice(input, size - rest, rest); },
        {.access = work.outputs.front().access, .isRead = true});
  }

  VectorWork combine(Value partials) {
    VectorWork::Output output = work.outputs.front();
    const AffineMap all =
        builder.getMultiDimIdentityMap(output.access.map.getNumResults() + 1);
    if (output.start.map)
      output.start.map = output.start.map
                             .compose(inverseAndBroadcastProjectedPermutation(
                                 output.access.map))
                             .compose(all.dropResult(0));
    output.access.map = all.dropResult(0);
    linalg::GenericOp sum = createOp({{partials, all}}, output.access);

    const OpBuilder::InsertionGuard guard(builder);
    Type element = getElementTypeOrSelf(partials);
    Block *body = builder.createBlock(&sum.getRegion(), {}, {element, element},
                                      {op.getLoc(), op.getLoc()});
    Operation *combiner = builder.clone(*work.combiner);
    combiner->setOperands(body->getArguments());
    linalg::YieldOp::create(builder, combiner->getResults());
    return {sum, {output}, combiner};
  }

  const VectorWork &work;
  LinalgOp op;
  ImplicitLocOpBuilder builder;
  unsigned loop;
  int64_t parts;
  int64_t size;
};

} // namespace

/// Whether each operand has at most one dimension for the loop, all to itself.
static bool canCut(LinalgOp op, unsigned loop) {
  return llvm::all_of(op.getIndexingMapsArray(), [&](AffineMap map) {
    auto follows = [&](AffineExpr index) {
      return index.isFunctionOfDim(loop);
    };
    return llvm::count_if(map.getResults(), follows) ==
           (map.getResultPosition(getAffineDimExpr(loop, op.getContext())) ? 1
                                                                           : 0);
  });
}

std::optional<SplitWork> splitReduction(const VectorWork &work, int64_t parts) {
  LinalgOp op = work.op;
  if (!work.combiner || op.hasDynamicShape() || op.hasIndexSemantics() ||
      !listTables(op).empty() ||
      !work.outputs.front().access.map.isProjectedPermutation(
          /*allowZeroInResults=*/true) ||
      !isSurelyWritten(work, work.outputs.front().access))
    return std::nullopt;
  // An outer loop leaves longer runs, so it wins once it is long enough.
  const SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  unsigned best = 0;
  int64_t most = 1;
  for (auto [loop, size] : llvm::enumerate(sizes))
    if (work.reduces(loop) && canCut(op, loop) &&
        std::min(size, parts) > most) {
      best = loop;
      most = std::min(size, parts);
    }
  if (most == 1)
    return std::nullopt;
  // A few parts less are better than a third launch for what is left over.
  int64_t even = most;
  while (sizes[best] % even != 0)
    --even;
  return ReductionSplitter(work, best, 2 * even > most ? even : most).build();
}

} // namespace hilt::offload
