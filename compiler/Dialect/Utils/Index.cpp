#include "compiler/Dialect/Utils/Index.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace hilt {

Index::Index(ImplicitLocOpBuilder &builder, OpFoldResult value)
    : builder(&builder), known(getConstantIntValue(value)) {
  if (!known)
    this->value = cast<Value>(value);
}

Value Index::getValue() const {
  return known ? arith::ConstantIndexOp::create(*builder, *known) : value;
}

OpFoldResult Index::getMixed() const {
  return known ? OpFoldResult(builder->getIndexAttr(*known)) : value;
}

Index Index::adopt(Index other) const {
  other.builder = builder;
  return other;
}

template <typename Op, typename... Leading>
Value Index::combine(Index other, Leading... leading) const {
  Value lhs = getValue();
  return builder->createOrFold<Op>(leading..., lhs, adopt(other).getValue());
}

// Offsets and strides are mostly constants, for which no op need be built.

Index Index::operator+(Index other) const {
  if (known && other.known)
    return make(*known + *other.known);
  if (known == 0 || other.known == 0)
    return known ? adopt(other) : *this;
  return {*builder, combine<arith::AddIOp>(other)};
}

Index Index::operator*(Index other) const {
  if (known && other.known)
    return make(*known * *other.known);
  if (known == 0 || other.known == 1)
    return *this;
  if (known == 1 || other.known == 0)
    return adopt(other);
  return {*builder, combine<arith::MulIOp>(other)};
}

Index Index::operator-(Index other) const {
  return {*builder, combine<arith::SubIOp>(other)};
}
Index Index::operator/(Index divisor) const {
  return {*builder, combine<arith::DivUIOp>(divisor)};
}
Index Index::operator%(Index divisor) const {
  return {*builder, combine<arith::RemUIOp>(divisor)};
}
Index min(Index a, Index b) {
  return {*a.builder, a.combine<arith::MinSIOp>(b)};
}
Index max(Index a, Index b) {
  return {*a.builder, a.combine<arith::MaxSIOp>(b)};
}

Value Index::equals(Index other) const {
  return combine<arith::CmpIOp>(other, arith::CmpIPredicate::eq);
}
Value Index::isLessThan(Index other) const {
  return combine<arith::CmpIOp>(other, arith::CmpIPredicate::slt);
}
Value Index::isWithin(Index count) const {
  return combine<arith::CmpIOp>(count, arith::CmpIPredicate::ult);
}

Index choose(Value condition, Index then, Index otherwise) {
  return {*then.builder, then.combine<arith::SelectOp>(otherwise, condition)};
}

Index enterLoop(Index end, int64_t step) {
  if (end.known > 0 && end.known <= step)
    return end.make(0);
  const SmallVector<Value> bounds =
      getValues({end.make(0), end, end.make(step)});
  auto loop = scf::ForOp::create(*end.builder, bounds[0], bounds[1], bounds[2]);
  end.builder->setInsertionPointToStart(loop.getBody());
  return {*end.builder, loop.getInductionVar()};
}

SmallVector<Index>
buildWhile(ImplicitLocOpBuilder &builder, ArrayRef<Index> state,
           function_ref<Value(ArrayRef<Index>)> goesOn,
           function_ref<SmallVector<Index>(ArrayRef<Index>)> step) {
  auto wrap = [&](ValueRange values) {
    return getIndices(builder, getAsOpFoldResult(values));
  };
  const SmallVector<Value> first = getValues(state);
  auto loop =
      scf::WhileOp::create(builder, ValueRange(first).getTypes(), first,
                           /*beforeBuilder=*/nullptr, /*afterBuilder=*/nullptr);
  const OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBeforeBody());
  scf::ConditionOp::create(builder, goesOn(wrap(loop.getBeforeArguments())),
                           loop.getBeforeArguments());
  builder.setInsertionPointToStart(loop.getAfterBody());
  scf::YieldOp::create(builder,
                       getValues(step(wrap(loop.getAfterArguments()))));
  return wrap(loop.getResults());
}

bool isProduct(Index product, Index a, Index b) {
  return a.getConstant() && b.getConstant() &&
         product.getConstant() == (a * b).getConstant();
}

SmallVector<Index> getIndices(ImplicitLocOpBuilder &builder,
                              ArrayRef<OpFoldResult> values) {
  return llvm::map_to_vector(
      values, [&](OpFoldResult value) { return Index(builder, value); });
}

SmallVector<Value> getValues(ArrayRef<Index> indices) {
  return llvm::map_to_vector(indices, std::mem_fn(&Index::getValue));
}

SmallVector<OpFoldResult> getMixed(ArrayRef<Index> indices) {
  return llvm::map_to_vector(indices, std::mem_fn(&Index::getMixed));
}

} // namespace hilt
