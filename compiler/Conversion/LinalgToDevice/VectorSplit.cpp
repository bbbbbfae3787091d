#include "compiler/Conversion/LinalgToDevice/VectorSplit.h"

#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Conversion/Utils/Views.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using linalg::LinalgOp;

namespace hilt::offload {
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
    sizes[*dimension] = builder.getIndexAttr(count);
    input.value = viewPart(builder, input.value, sizes, *dimension,
                           builder.getIndexAttr(first));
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
    Value neutral =
        arith::ConstantOp::create(builder, getIdentity(work.combiner));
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
      !work.outputs.front().access.map.isProjectedPermutation(
          /*allowZeroInResults=*/true) ||
      !work.writesAllOf(work.outputs.front().access))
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
