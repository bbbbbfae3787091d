// Arithmetic on quantised arrays, and what keeps their integers within reach.
#pragma once

#include "compiler/Import/Onnx/NodeContext.h"

namespace hilt::onnx_import {

/// A zero of the type and the rank of `x`, with one element.
Array getNoZeroPoint(ArrayBuilder &b, const Array &x);

/// Reshapes a scale or a zero point, which is a scalar or runs along `axis` of
/// `values`, so that it broadcasts to them. `name` is for the message.
Expected<Array> alignParameter(ArrayBuilder &b, const NodeContext &node,
                               StringRef name, const Array &parameter,
                               const Array &values, int64_t axis);

/// The result has `quantized` as its origin.
Array dequantize(ArrayBuilder &b, Quantized quantized);

/// Rounds an f32 half to even, adds `zeroPoint`, and saturates to its type.
Scalar roundToInteger(const Scalar &real, const Scalar &zeroPoint);

/// Turns the i32 sums of a product, whose factors have the two scales, into
/// the output of a QLinear operator, whose inputs 6 and 7 it reads.
Expected<Array> requantize(ArrayBuilder &b, const NodeContext &node,
                           const Array &sums, const Array &lhsScale,
                           const Array &rhsScale);

//===----------------------------------------------------------------------===//
// Keeping the origin
//===----------------------------------------------------------------------===//

/// The origin of `x` if it has one scale and one zero point, or else null.
const Quantized *getUniformOrigin(const Array &x);
/// The same, if the integers are also in the order of the reals.
const Quantized *getOrderedOrigin(const Array &x);
/// Whether two uniform origins have the same constant parameters.
bool isSameQuantization(const Quantized &x, const Quantized &y);

/// Dequantises other values with the parameters of a uniform origin.
Array dequantizeLike(ArrayBuilder &b, const Array &values,
                     const Quantized &origin);

/// Applies `move`, which only picks and arranges elements, to the integers
/// behind `x` if it can, and else to `x`.
Array moveElements(ArrayBuilder &b, const Array &x,
                   llvm::function_ref<Array(const Array &)> move);
/// The same for a reshape, which also keeps parameters along an axis that it
/// leaves whole.
Array reshapeElements(ArrayBuilder &b, const Array &x, ArrayRef<int64_t> shape);

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

/// One side of a convolution or a matrix product.
struct Factor {
  Array values;
  /// Makes it a product in i32. It has the rank of `values`, and size 1 along
  /// the axes that are summed.
  std::optional<Array> zeroPoint = std::nullopt;

  static Factor get(const Quantized &quantized) {
    return {quantized.values, quantized.zeroPoint};
  }

  /// Applies a change of axes to both.
  Factor transform(llvm::function_ref<Array(const Array &)> change) const;
};

/// Sums the products of two factors, as ArrayBuilder::accumulate() does.
Array sumProducts(ArrayBuilder &b, ArrayRef<int64_t> shape,
                  ArrayRef<int64_t> reduced, const Factor &lhs,
                  const Subscripts &lhsAt, const Factor &rhs,
                  const Subscripts &rhsAt);

/// Whether `x` comes from 8-bit integers whose parameters are constant along
/// `axes`, and a sum of `terms` products of such integers fits an i32.
bool factorsOut(const Array &x, ArrayRef<int64_t> axes, int64_t terms);

/// The reals that i32 sums stand for.
Array rescale(ArrayBuilder &b, const Array &sums, const Array &lhsScale,
              const Array &rhsScale);

} // namespace hilt::onnx_import
