#include "compiler/Conversion/SparseToDevice/Body.h"

#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Dialect/Utils/DeadOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace hilt::sparse {

BodyOp::Getter BodyOp::read(Value view) {
  views.push_back(view);
  return [this, number = views.size() - 1] { return elements[number]; };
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

  linalg::GenericOp op =
      offload::buildGeneric(builder, views, target, 1 + traversal.loops.size(),
                            kept, [&](ValueRange arguments) {
                              elements = arguments;
                              IRMapping values = cloneBody();
                              linalg::YieldOp::create(builder, yield(values));
                            });
  eraseDeadOps(*op.getBody());
  offload::flattenLaneBranches(op);
}

IRMapping BodyOp::cloneBody() {
  IRMapping values;
  for (const auto &[value, getter] : getters)
    values.map(value, getter());
  for (auto [loop, value] : traversal.body.loops)
    values.map(value, linalg::IndexOp::create(builder, 1 + loop));
  if (traversal.body.accumulator)
    values.map(traversal.body.accumulator, elements.back());
  for (Operation *step : traversal.body.ops)
    builder.clone(*step, values);
  return values;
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
  offload::buildGeneric(
      builder, source, target, cast<MemRefType>(source.getType()).getRank(),
      kept, [&](ValueRange elements) {
        linalg::YieldOp::create(
            builder, combiner.apply(builder, elements[1], elements[0]));
      });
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
