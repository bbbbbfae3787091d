#include "compiler/Transforms/Constants/ConstantEvaluator.h"

#include "compiler/Dialect/Utils/Shapes.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace hilt {

/// So many points share the cost of interpreting an op, and stay in the cache.
constexpr size_t BatchPoints = 256;

//===----------------------------------------------------------------------===//
// Preparing
//===----------------------------------------------------------------------===//

ConstantEvaluator::ConstantEvaluator(linalg::LinalgOp op)
    : op(op), parallelSizes(op.getStaticLoopRanges()),
      reductionSizes(parallelSizes) {
  AffineMap output = op.getIndexingMapsArray().back();
  for (unsigned loop : llvm::seq(op.getNumLoops()))
    (output.isFunctionOfDim(loop) ? reductionSizes : parallelSizes)[loop] = 1;
}

Column ConstantEvaluator::getColumn(Value value) {
  return columns.try_emplace(value, BatchPoints).first->second;
}

void ConstantEvaluator::addStream(Value value, const char *data,
                                  const Strides &strides) {
  streams.push_back(
      {.data = data,
       .type = value.getType(),
       .column = getColumn(value),
       .isAccumulator = llvm::is_contained(op.getRegionOutputArgs(), value),
       .alongOutputs = {parallelSizes, strides},
       .alongReductions = {reductionSizes, {0, strides.steps}},
       .indices = std::vector<int64_t>(BatchPoints)});
}

LogicalResult ConstantEvaluator::addOperand(OpOperand *operand) {
  if (!op.payloadUsesValueFromOperand(operand))
    return success();
  const std::optional<ConstantArray> array =
      ConstantArray::match(operand->get());
  if (!array || !fitsColumn(array->element))
    return failure();
  std::optional<Strides> strides =
      array->strides.compose(op.getMatchingIndexingMap(operand));
  if (!strides)
    return failure();
  largestSource = std::max(largestSource, array->countDistinct());
  addStream(op.getMatchingBlockArgument(operand), array->data, *strides);
  return success();
}

/// A value without a column so far must be a constant.
LogicalResult ConstantEvaluator::addScalar(Value value) {
  if (columns.contains(value))
    return success();
  const std::optional<ConstantArray> scalar = ConstantArray::match(value);
  if (!scalar || !fitsColumn(value.getType()))
    return failure();
  loadColumn(value.getType(), scalar->data, 0,
             std::vector<int64_t>(BatchPoints), getColumn(value));
  return success();
}

LogicalResult ConstantEvaluator::addStep(Operation *inner) {
  if (inner->hasTrait<OpTrait::ConstantLike>())
    return success();
  ValueRange operands = inner->getOperands();
  if (auto extract = dyn_cast<tensor::ExtractOp>(inner)) {
    operands = extract.getIndices();
    if (auto table = ConstantArray::match(extract.getTensor()))
      largestSource = std::max(largestSource, table->countDistinct());
  }
  for (Value operand : operands)
    if (failed(addScalar(operand)))
      return failure();

  if (isa<linalg::YieldOp>(inner)) {
    for (auto [yielded, argument] :
         llvm::zip_equal(operands, op.getRegionOutputArgs()))
      outputs.push_back({yielded.getType(), getColumn(yielded),
                         getColumn(argument),
                         std::vector<int64_t>(BatchPoints)});
  } else if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
    Strides strides{0, SmallVector<int64_t>(op.getNumLoops())};
    strides.steps[index.getDim()] = 1;
    addStream(index, nullptr, strides);
  } else if (ScalarKernel kernel = getScalarKernel(inner)) {
    steps.push_back(
        {std::move(kernel),
         llvm::map_to_vector(operands,
                             [&](Value operand) { return getColumn(operand); }),
         getColumn(inner->getResult(0))});
  } else {
    return failure();
  }
  return success();
}

std::optional<ConstantEvaluator> ConstantEvaluator::get(linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op->getNumResults() == 0 ||
      op.hasDynamicShape() || llvm::is_contained(op.getStaticLoopRanges(), 0))
    return std::nullopt;
  AffineMap output = op.getIndexingMapsArray().back();
  for (OpOperand &init : op.getDpsInitsMutable())
    if (!output.isProjectedPermutation() ||
        op.getMatchingIndexingMap(&init) != output ||
        !fitsColumn(getElementTypeOrSelf(init.get())))
      return std::nullopt;

  ConstantEvaluator evaluator(op);
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
    if (failed(evaluator.addOperand(operand)))
      return std::nullopt;
  for (Operation &inner : *op.getBlock())
    if (failed(evaluator.addStep(&inner)))
      return std::nullopt;
  return evaluator;
}

int64_t ConstantEvaluator::countSteps() const {
  return getSaturatedProduct(
      reductionSizes,
      getSaturatedProduct(parallelSizes,
                          std::ssize(streams) + std::ssize(steps) + 1));
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

LogicalResult ConstantEvaluator::runBody(size_t count, bool isFirst) {
  for (Stream &stream : streams) {
    const int64_t offset = stream.alongReductions.next();
    const Column column = stream.column.take_front(count);
    if (!stream.data)
      for (size_t point = 0; point < count; ++point)
        column[point] = stream.indices[point] + offset;
    else if (isFirst || !stream.isAccumulator)
      loadColumn(stream.type, stream.data, offset, stream.indices, column);
  }
  for (const Step &step : steps)
    if (failed(step.kernel(step.operands, step.result.take_front(count))))
      return failure();
  // In two phases, for one accumulator may take the value of another.
  for (Output &output : outputs)
    std::copy_n(output.yielded.begin(), count, output.staged.begin());
  for (Output &output : outputs)
    std::copy_n(output.staged.begin(), count, output.accumulator.begin());
  return success();
}

FailureOr<SmallVector<DenseElementsAttr>> ConstantEvaluator::run() {
  auto buffers = llvm::map_to_vector(op->getResultTypes(), [](Type type) {
    return ConstantBuffer(cast<RankedTensorType>(type));
  });
  const Strides place =
      *Strides::getRowMajor(op.getShape(op.getDpsInitOperand(0)))
           .compose(op.getIndexingMapsArray().back());
  Odometer destination(parallelSizes, place);
  std::vector<int64_t> indices(BatchPoints);

  const int64_t terms = getSaturatedProduct(reductionSizes);
  for (size_t left = getSaturatedProduct(parallelSizes); left > 0;) {
    const size_t count = std::min(left, BatchPoints);
    left -= count;
    for (Stream &stream : streams)
      std::generate_n(stream.indices.begin(), count,
                      [&] { return stream.alongOutputs.next(); });
    for (int64_t term = 0; term < terms; ++term)
      if (failed(runBody(count, term == 0)))
        return failure();
    std::generate_n(indices.begin(), count, [&] { return destination.next(); });
    for (auto [output, buffer] : llvm::zip_equal(outputs, buffers))
      storeColumn(output.type, buffer.getData(), indices,
                  output.accumulator.take_front(count));
  }
  return SmallVector<DenseElementsAttr>(
      llvm::map_range(buffers, std::mem_fn(&ConstantBuffer::getAttribute)));
}

} // namespace hilt
