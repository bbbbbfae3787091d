#include "compiler/Conversion/SparseToDevice/Body.h"

#include "compiler/Conversion/LinalgToDevice/VectorWork.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::sparse {

/// An op whose inputs have all its loops. `builder` is left in the empty body.
static linalg::GenericOp enterGeneric(ImplicitLocOpBuilder &builder,
                                      ValueRange inputs, Value output,
                                      unsigned numLoops,
                                      ArrayRef<unsigned> kept) {
  SmallVector<AffineMap> maps(inputs.size(),
                              builder.getMultiDimIdentityMap(numLoops));
  maps.push_back(AffineMap::getMultiDimMapWithTargets(numLoops, kept,
                                                      builder.getContext()));
  SmallVector<utils::IteratorType> iterators(numLoops,
                                             utils::IteratorType::reduction);
  for (const unsigned loop : kept)
    iterators[loop] = utils::IteratorType::parallel;
  auto op = linalg::GenericOp::create(builder, inputs, output, maps, iterators);
  Block *body = builder.createBlock(&op.getRegion());
  for (Value operand : op->getOperands())
    body->addArgument(getElementTypeOrSelf(operand), op.getLoc());
  return op;
}

BodyOp::Getter BodyOp::read(Value view) {
  views.push_back(view);
  return
      [this, number = views.size() - 1] { return body->getArgument(number); };
}

void BodyOp::build(const Blocks &output,
                   function_ref<Value(IRMapping &)> yield) {
  const bool keepsEntries = output.stride != 0;
  SmallVector<unsigned> kept(keepsEntries ? 1 : 0, 0);
  for (const Axis &axis : output.operand->loops)
    kept.push_back(1 + axis.number);
  Operand block = *output.operand;
  block.coordinates.clear();
  Value target = keepsEntries ? output.view(builder)
                              : viewTable(builder, block, output.offset);
  // Only an input can tell how long a reduction is.
  if (views.empty() && !keepsEntries)
    read(output);

  const OpBuilder::InsertionGuard guard(builder);
  linalg::GenericOp op =
      enterGeneric(builder, views, target, 1 + traversal.loops.size(), kept);
  body = op.getBody();
  IRMapping values;
  for (const auto &[value, getter] : getters)
    values.map(value, getter());
  for (auto [loop, value] : traversal.body.loops)
    values.map(value, linalg::IndexOp::create(builder, 1 + loop));
  if (traversal.body.accumulator)
    values.map(traversal.body.accumulator, body->getArguments().back());
  for (Operation *step : traversal.body.ops)
    builder.clone(*step, values);
  linalg::YieldOp::create(builder, yield(values));
  for (Operation &step : llvm::make_early_inc_range(llvm::reverse(*body)))
    if (isOpTriviallyDead(&step))
      step.erase();
  offload::flattenLaneBranches(op);
}

void BodyOp::update(const Blocks &output) {
  build(output, [&](IRMapping &values) {
    return values.lookupOrDefault(traversal.body.result);
  });
}

void BodyOp::write(const Blocks &output, Value value) {
  build(output, [&](IRMapping &values) -> Value {
    Value element = values.lookupOrDefault(value ? value : traversal.body.term);
    if (value || !traversal.body.subtracts)
      return element;
    if (isa<FloatType>(element.getType()))
      return arith::NegFOp::create(builder, element);
    return arith::SubIOp::create(
        builder,
        arith::ConstantOp::create(builder,
                                  builder.getZeroAttr(element.getType())),
        element);
  });
}

void combineViews(ImplicitLocOpBuilder &builder, const Combiner &combiner,
                  Value source, Value target, ArrayRef<unsigned> kept) {
  const OpBuilder::InsertionGuard guard(builder);
  Block *body = enterGeneric(builder, source, target,
                             cast<MemRefType>(source.getType()).getRank(), kept)
                    .getBody();
  linalg::YieldOp::create(builder, combiner.apply(builder, body->getArgument(1),
                                                  body->getArgument(0)));
}

void combineBlocks(ImplicitLocOpBuilder &builder, const Combiner &combiner,
                   const Blocks &source, const Blocks &target) {
  Value view = source.view(builder);
  combineViews(
      builder, combiner, view, target.view(builder),
      llvm::to_vector(llvm::seq<unsigned>(1 + source.operand->loops.size())));
}

void copyBlocks(ImplicitLocOpBuilder &builder, const Blocks &source,
                const Blocks &target) {
  Value view = source.view(builder);
  linalg::CopyOp::create(builder, view, target.view(builder));
}

void fillBlocks(ImplicitLocOpBuilder &builder, Value scalar,
                const Blocks &target) {
  linalg::FillOp::create(builder, scalar, target.view(builder));
}

} // namespace hilt::sparse
