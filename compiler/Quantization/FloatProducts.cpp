#include "compiler/Quantization/FloatProducts.h"

#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

using namespace mlir;

namespace hilt::quantization {

/// The error says why a sum of float products stays as it is.
static llvm::Expected<FloatProduct>
matchFloatProduct(linalg::LinalgOp op, const SumOfProducts &body) {
  if (!body.factors[0].getType().isF32())
    return llvm::createStringError("it is not in f32");
  if (sparse_tensor::hasAnySparseOperand(op))
    return llvm::createStringError("it has a sparse operand");
  FloatProduct product{.op = op};
  SmallVector<AffineMap> maps = {op.getIndexingMapsArray().back()};
  int64_t greatestTerm = 1;
  for (Value element : body.factors) {
    OpOperand *operand = getInputOf(op, element);
    if (!operand ||
        !variesAlongReduction(op, op.getMatchingIndexingMap(operand)))
      return llvm::createStringError(
          "a factor is not an input that varies along the sum");
    const bool isWeight = isKnownWhenCompiling(operand->get());
    product.factors.push_back({operand, isWeight});
    maps.push_back(op.getMatchingIndexingMap(operand));
    greatestTerm *= isWeight ? MaxWeight : MaxActivation;
  }
  if (!inversePermutation(concatAffineMaps(maps, op.getContext())))
    return llvm::createStringError("a third input sets the size of a loop");
  const std::optional<int64_t> terms = getReductionSize(op);
  if (!terms || *terms > INT32_MAX / greatestTerm)
    return llvm::createStringError("its sums could overflow an i32");
  return product;
}

SmallVector<FloatProduct>
findFloatProducts(func::FuncOp entry,
                  function_ref<void(Operation *, StringRef)> decline) {
  SmallVector<FloatProduct> products;
  entry->getParentOp()->walk([&](linalg::LinalgOp op) {
    const std::optional<SumOfProducts> body = SumOfProducts::match(op);
    if (!body || !body->factors[0].getType().isFloat())
      return;
    if (!entry->isAncestor(op))
      return decline(op, "it is outside the entry function");
    if (llvm::Expected<FloatProduct> product = matchFloatProduct(op, *body))
      products.push_back(std::move(*product));
    else
      decline(op, toString(product.takeError()));
  });
  return products;
}

Value createFloat(ArrayBuilder &builder, float value) {
  return builder.createConstant(builder.getF32FloatAttr(value));
}

float getStart(Extreme extreme) {
  if (extreme == Extreme::GreatestMagnitude)
    return 0;
  return extreme == Extreme::Least ? Infinity : -Infinity;
}

Value createExtreme(ArrayBuilder &builder, Extreme extreme, Value x, Value y) {
  if (extreme == Extreme::Least)
    return arith::MinimumFOp::create(builder, x, y);
  return arith::MaximumFOp::create(builder, x, y);
}

Value createFiniteExtreme(ArrayBuilder &builder, Extreme extreme, Value array,
                          ArrayRef<unsigned> keptAxes) {
  const float start = getStart(extreme);
  return builder.createReduction(
      array, keptAxes, builder.getF32FloatAttr(start),
      [&](ValueRange elements) {
        Value magnitude = math::AbsFOp::create(builder, elements[0]);
        Value isFinite =
            arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, magnitude,
                                  createFloat(builder, Infinity));
        Value candidate = arith::SelectOp::create(
            builder, isFinite,
            extreme == Extreme::GreatestMagnitude ? magnitude : elements[0],
            createFloat(builder, start));
        return createExtreme(builder, extreme, elements[1], candidate);
      });
}

} // namespace hilt::quantization
