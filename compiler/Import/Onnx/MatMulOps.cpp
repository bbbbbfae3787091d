// MatMul, Gemm, MatMulInteger and QLinearMatMul.

#include "compiler/Import/Onnx/Quantized.h"

#include <cmath>

namespace hilt::onnx_import {

namespace {
/// The factors of NumPy's matmul, each of rank 2 or more.
struct Matrices {
  Array lhs, rhs;
  /// Of the result, without the axes that made matrices of vectors.
  Shape shape;
};
} // namespace

static ArrayRef<int64_t> getBatch(const Array &matrix) {
  return ArrayRef(matrix.shape).drop_back(2);
}

static Expected<Matrices> getMatrices(ArrayBuilder &b, const NodeContext &node,
                                      const Array &lhs, const Array &rhs) {
  auto refuse = [&] {
    return node.fail("cannot multiply shapes {0} and {1}",
                     formatList(lhs.shape), formatList(rhs.shape));
  };
  if (lhs.getRank() == 0 || rhs.getRank() == 0)
    return refuse();
  const bool hasRows = lhs.getRank() > 1, hasColumns = rhs.getRank() > 1;
  Matrices matrices{
      .lhs = hasRows ? lhs : reshapeElements(b, lhs, {1, lhs.shape[0]}),
      .rhs = hasColumns ? rhs : reshapeElements(b, rhs, {rhs.shape[0], 1})};
  const std::optional<Shape> batch =
      broadcastShapes(getBatch(matrices.lhs), getBatch(matrices.rhs));
  if (!batch || lhs.shape.back() != matrices.rhs.shape.end()[-2])
    return refuse();

  matrices.shape = *batch;
  if (hasRows)
    matrices.shape.push_back(lhs.shape.end()[-2]);
  if (hasColumns)
    matrices.shape.push_back(rhs.shape.back());
  return matrices;
}

/// y[batch..., m, n] += lhs[batch..., m, k] * rhs[batch..., k, n]. A constant
/// is stored in that order, and any other factor is read as it lies.
static Array multiply(ArrayBuilder &b, const Factor &lhs, const Factor &rhs) {
  Shape shape = *broadcastShapes(getBatch(lhs.values), getBatch(rhs.values));
  const int64_t rank = shape.size();
  shape.append({lhs.values.shape.end()[-2], rhs.values.shape.back()});
  const Subscripts loops = b.getLoops(0, rank + 3);
  const mlir::AffineExpr m = loops[rank], n = loops[rank + 1], k = loops.back();

  auto getSubscripts = [&](const Factor &factor, mlir::AffineExpr row,
                           mlir::AffineExpr column) {
    Subscripts at =
        b.broadcast(factor.values, ArrayRef(loops).drop_back()).subscripts;
    at.end()[-2] = row;
    at.back() = column;
    return at;
  };
  auto arrange = [&](const Array &x) {
    return x.isConstant() ? b.dense(x) : x;
  };
  return sumProducts(b, shape, lhs.values.shape.back(), lhs.transform(arrange),
                     getSubscripts(lhs, m, k), rhs.transform(arrange),
                     getSubscripts(rhs, k, n));
}

/// The product of the integers behind the matrices, if it can be.
static Array multiplyReals(ArrayBuilder &b, const Matrices &matrices) {
  const auto &[lhs, rhs, shape] = matrices;
  const int64_t terms = lhs.shape.back();
  if (!factorsOut(lhs, lhs.getRank() - 1, terms) ||
      !factorsOut(rhs, rhs.getRank() - 2, terms))
    return b.reshape(multiply(b, {lhs}, {rhs}), shape);
  const Array sums =
      multiply(b, Factor::get(*lhs.origin), Factor::get(*rhs.origin));
  return b.reshape(rescale(b, sums, lhs.origin->scale, rhs.origin->scale),
                   shape);
}

Error importMatMul(ArrayBuilder &b, NodeContext &node) {
  Expected<Matrices> matrices = getMatrices(b, node, node[0], node[1]);
  if (!matrices)
    return matrices.takeError();
  return node.yield(multiplyReals(b, *matrices));
}

//===----------------------------------------------------------------------===//
// Gemm
//===----------------------------------------------------------------------===//

static Expected<Scalar> getCoefficient(const NodeContext &node,
                                       StringRef name) {
  const float value = node.get(name, 1.f);
  if (!isFloat(node[0].element) && value != std::trunc(value))
    return node.fail("{0} must be a whole number, as A holds integers", name);
  return Scalar::getReal(ElementType::F32, value).to(node[0].element);
}

Error importGemm(ArrayBuilder &b, NodeContext &node) {
  if (node[0].getRank() != 2 || node[1].getRank() != 2)
    return node.fail("A and B have shapes {0} and {1}, but must be matrices",
                     formatList(node[0].shape), formatList(node[1].shape));
  auto orient = [&](const Array &x, StringRef flag) {
    return node.getInt(flag, 0) ? x.transpose({1, 0}) : x;
  };
  Expected<Matrices> matrices = getMatrices(b, node, orient(node[0], "transA"),
                                            orient(node[1], "transB"));
  if (!matrices)
    return matrices.takeError();
  Expected<Scalar> alpha = getCoefficient(node, "alpha");
  if (!alpha)
    return alpha.takeError();
  Expected<Scalar> beta = getCoefficient(node, "beta");
  if (!beta)
    return beta.takeError();
  const Array *addend = node.findInput(2);
  if (addend && !addend->broadcastsTo(matrices->shape))
    return node.fail("C's shape {0} does not broadcast to {1}",
                     formatList(addend->shape), formatList(matrices->shape));

  auto scale = [&](const Array &x, const Scalar &coefficient) {
    if (coefficient.is(1))
      return x;
    return b.map(x, [&](ArrayRef<Scalar> e) { return e[0] * coefficient; });
  };
  const Array product = scale(multiplyReals(b, *matrices), *alpha);
  if (!addend || beta->is(0))
    return node.yield(product);
  return node.yield(b.map({product, scale(*addend, *beta)},
                          [](ArrayRef<Scalar> x) { return x[0] + x[1]; }));
}

//===----------------------------------------------------------------------===//
// Products of integers
//===----------------------------------------------------------------------===//

/// Input `index` as a parameter of each row of the left matrix, or of each
/// column of the right one. One that is left out is a zero point of 0.
static Expected<Array> getLineParameter(ArrayBuilder &b,
                                        const NodeContext &node, size_t index,
                                        StringRef name, const Array &matrix,
                                        bool isLeft) {
  const Array *parameter = node.findInput(index);
  if (!parameter)
    return getNoZeroPoint(b, matrix);
  const int64_t rank = matrix.getRank();
  if (parameter->getRank() == 1 || parameter->getNumElements() == 1)
    return alignParameter(b, node, name, *parameter, matrix,
                          isLeft ? rank - 2 : rank - 1);

  Shape lines = matrix.shape;
  lines[isLeft ? rank - 1 : rank - 2] = 1;
  if (!parameter->broadcastsTo(lines))
    return node.fail("{0} has shape {1}, which does not broadcast to {2}", name,
                     formatList(parameter->shape), formatList(lines));
  return b.alignTo(*parameter, rank - parameter->getRank(), rank);
}

/// The i32 sums. The last two arguments are the places of the zero points.
static Expected<Array> multiplyIntegers(ArrayBuilder &b,
                                        const NodeContext &node,
                                        const Matrices &matrices,
                                        size_t lhsZero, size_t rhsZero) {
  Factor lhs{matrices.lhs}, rhs{matrices.rhs};
  if (Error error = getLineParameter(b, node, lhsZero, "a_zero_point",
                                     lhs.values, /*isLeft=*/true)
                        .moveInto(lhs.zeroPoint))
    return error;
  if (Error error = getLineParameter(b, node, rhsZero, "b_zero_point",
                                     rhs.values, /*isLeft=*/false)
                        .moveInto(rhs.zeroPoint))
    return error;
  return multiply(b, lhs, rhs);
}

Error importMatMulInteger(ArrayBuilder &b, NodeContext &node) {
  Expected<Matrices> matrices = getMatrices(b, node, node[0], node[1]);
  if (!matrices)
    return matrices.takeError();
  Expected<Array> sums =
      multiplyIntegers(b, node, *matrices, /*lhsZero=*/2, /*rhsZero=*/3);
  if (!sums)
    return sums.takeError();
  return node.yield(b.reshape(*sums, matrices->shape));
}

Error importQLinearMatMul(ArrayBuilder &b, NodeContext &node) {
  Expected<Matrices> matrices = getMatrices(b, node, node[0], node[3]);
  if (!matrices)
    return matrices.takeError();
  Expected<Array> sums =
      multiplyIntegers(b, node, *matrices, /*lhsZero=*/2, /*rhsZero=*/5);
  if (!sums)
    return sums.takeError();
  Expected<Array> lhsScale =
      getLineParameter(b, node, 1, "a_scale", matrices->lhs, /*isLeft=*/true);
  if (!lhsScale)
    return lhsScale.takeError();
  Expected<Array> rhsScale =
      getLineParameter(b, node, 4, "b_scale", matrices->rhs, /*isLeft=*/false);
  if (!rhsScale)
    return rhsScale.takeError();
  Expected<Array> result = requantize(b, node, *sums, *lhsScale, *rhsScale);
  if (!result)
    return result.takeError();
  return node.yield(b.reshape(*result, matrices->shape));
}

} // namespace hilt::onnx_import
