#include "compiler/Conversion/Index.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace hilt {

Index::Index(ImplicitLocOpBuilder &builder, OpFoldResult value)
    : builder(&builder),
      value(getValueOrCreateConstantIndexOp(builder, builder.getLoc(), value)),
      known(getConstantIntValue(value)) {}

Index::Index(ImplicitLocOpBuilder &builder, int64_t constant)
    : Index(builder, builder.getIndexAttr(constant)) {}

OpFoldResult Index::getMixed() const { return getAsOpFoldResult(value); }

template <typename Op>
Index Index::combine(Index other) const {
  return {*builder, builder->createOrFold<Op>(value, other.value)};
}

Index Index::operator+(Index other) const {
  return combine<arith::AddIOp>(other);
}
Index Index::operator-(Index other) const {
  return combine<arith::SubIOp>(other);
}
Index Index::operator*(Index other) const {
  return combine<arith::MulIOp>(other);
}
Index Index::operator/(Index divisor) const {
  return combine<arith::DivUIOp>(divisor);
}
Index Index::operator%(Index divisor) const {
  return combine<arith::RemUIOp>(divisor);
}
Index min(Index a, Index b) { return a.combine<arith::MinSIOp>(b); }
Index max(Index a, Index b) { return a.combine<arith::MaxSIOp>(b); }

Value Index::equals(int64_t constant) const {
  return builder->createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq, value,
                                              make(constant).value);
}

Value Index::isWithin(Index count) const {
  return builder->createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ult, value,
                                              count.value);
}

Index Index::ifEqual(int64_t constant, Index then, Index otherwise) const {
  return {*builder, builder->createOrFold<arith::SelectOp>(
                        equals(constant), then.value, otherwise.value)};
}

Index enterLoop(ImplicitLocOpBuilder &builder, int64_t count) {
  std::array bounds{Index(builder, 0), Index(builder, count),
                    Index(builder, 1)};
  auto loop = scf::ForOp::create(builder, bounds[0].getValue(),
                                 bounds[1].getValue(), bounds[2].getValue());
  builder.setInsertionPointToStart(loop.getBody());
  return {builder, loop.getInductionVar()};
}

SmallVector<Value> getValues(ArrayRef<Index> indices) {
  return llvm::map_to_vector(indices,
                             [](Index index) { return index.getValue(); });
}

SmallVector<OpFoldResult> getMixed(ArrayRef<Index> indices) {
  return getAsOpFoldResult(getValues(indices));
}

} // namespace hilt
