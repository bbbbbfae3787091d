// Computes float products on 8-bit integers.

#include "compiler/Quantization/FloatProducts.h"
#include "compiler/Quantization/Passes.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <cmath>

using namespace mlir;
using namespace hilt::quantization;

namespace hilt {

#define GEN_PASS_DEF_QUANTIZEPRODUCTSPASS
#include "compiler/Quantization/Passes.h.inc"

namespace {

constexpr float LeastNormal = std::numeric_limits<float>::min();

/// A real number is `scale * (stored - zeroPoint)`.
struct Encoding {
  /// Spreads 256 steps over the range, widened so that one of them is 0.
  static Encoding get(double least, double greatest) {
    least = std::min(least, 0.0);
    greatest = std::max(greatest, 0.0);
    if (least == greatest)
      return {};
    const float scale = std::max(
        static_cast<float>((greatest - least) / MaxActivation), LeastNormal);
    return {scale, static_cast<int>(std::lround(-least / scale))};
  }

  float scale = 1;
  int zeroPoint = 0;
};

/// Converts a whole number to a byte, which saturates. A NaN becomes `least`.
Value createByte(ArrayBuilder &builder, Value x, float least, float greatest) {
  x = builder.createOrFold<arith::MaxNumFOp>(x, createFloat(builder, least));
  x = builder.createOrFold<arith::MinimumFOp>(x,
                                              createFloat(builder, greatest));
  x = builder.createOrFold<arith::FPToSIOp>(builder.getI32Type(), x);
  return builder.createOrFold<arith::TruncIOp>(builder.getI8Type(), x);
}

Value encodeElement(ArrayBuilder &builder, Value x, Encoding encoding) {
  x = builder.createOrFold<arith::MulFOp>(
      x, createFloat(builder, 1 / encoding.scale));
  x = builder.createOrFold<math::RoundEvenOp>(x);
  if (encoding.zeroPoint != 0)
    x = builder.createOrFold<arith::AddFOp>(
        x, createFloat(builder, static_cast<float>(encoding.zeroPoint)));
  return createByte(builder, x, 0, MaxActivation);
}

/// Encodes ahead of pads and reshapes, where it can fuse with the producer and
/// leaves them a quarter of the bytes to move.
Value encodeActivations(ArrayBuilder &builder, Value array, Encoding encoding) {
  Type type = cast<ShapedType>(array.getType()).clone(builder.getI8Type());
  Operation *definer = array.getDefiningOp();
  if (isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
          definer)) {
    Value source = encodeActivations(builder, definer->getOperand(0), encoding);
    Operation *reshape = builder.clone(*definer);
    reshape->setOperand(0, source);
    reshape->getResult(0).setType(type);
    return reshape->getResult(0);
  }
  auto pad = dyn_cast_if_present<tensor::PadOp>(definer);
  if (Value padding = pad ? pad.getConstantPaddingValue() : Value()) {
    // A constant may be local to the pad.
    if (TypedAttr constant = getUniformValue(padding))
      padding = builder.createConstant(constant);
    Value source = encodeActivations(builder, pad.getSource(), encoding);
    return tensor::PadOp::create(builder, type, source, pad.getMixedLowPad(),
                                 pad.getMixedHighPad(),
                                 encodeElement(builder, padding, encoding));
  }
  Value bytes = builder.createEmptyLike(array, builder.getI8Type());
  return builder.createGeneric(
      Indexed::getWhole(array), Indexed::getWhole(bytes),
      [&](ValueRange elements) {
        return encodeElement(builder, elements[0], encoding);
      });
}

/// A scale for each slice along `channelAxes`, which makes its greatest finite
/// magnitude 127.
Value createWeightScales(ArrayBuilder &builder, Value weights,
                         ArrayRef<unsigned> channelAxes) {
  const Indexed greatest = Indexed::getWhole(createFiniteExtreme(
      builder, Extreme::GreatestMagnitude, weights, channelAxes));
  Value scales = builder.createEmptyLike(greatest.value, builder.getF32Type());
  return builder.createGeneric(
      greatest, Indexed::getWhole(scales), [&](ValueRange elements) -> Value {
        Value scale = arith::DivFOp::create(builder, elements[0],
                                            createFloat(builder, MaxWeight));
        return arith::MaximumFOp::create(builder, scale,
                                         createFloat(builder, LeastNormal));
      });
}

Value encodeWeights(ArrayBuilder &builder, Value weights, Indexed scales) {
  Value bytes = builder.createEmptyLike(weights, builder.getI8Type());
  return builder.createGeneric(
      {Indexed::getWhole(weights), scales}, Indexed::getWhole(bytes),
      [&](ValueRange elements) -> Value {
        Value x = arith::DivFOp::create(builder, elements[0], elements[1]);
        x = math::RoundEvenOp::create(builder, x);
        return createByte(builder, x, -MaxWeight, MaxWeight);
      });
}

/// Takes the bounds of its activations from the front of `bounds`. The weights
/// are quantised by ops, which --fold-constants later evaluates.
void quantizeProduct(FloatProduct &product, ArrayRef<double> &bounds) {
  linalg::LinalgOp op = product.op;
  ArrayBuilder builder(op, nullptr);
  SmallVector<Indexed> bytes;
  SmallVector<Indexed> channelScales;
  SmallVector<int> zeroPoints;
  float commonScale = 1;
  for (auto [operand, isWeight] : product.factors) {
    auto [array, map] = Indexed::get(op, operand);
    Encoding encoding;
    if (isWeight) {
      auto axes = llvm::filter_to_vector(
          llvm::seq(map.getNumResults()), [&](unsigned axis) {
            return !variesAlongReduction(op, map.getSubMap(axis));
          });
      Value scales = createWeightScales(builder, array, axes);
      channelScales.push_back({scales, map.getSubMap(axes)});
      array =
          encodeWeights(builder, array,
                        {scales, Indexed::getWhole(array).map.getSubMap(axes)});
    } else {
      const double least = bounds.consume_front();
      encoding = Encoding::get(least, bounds.consume_front());
      array = encodeActivations(builder, array, encoding);
    }
    bytes.push_back({array, map});
    zeroPoints.push_back(encoding.zeroPoint);
    commonScale *= encoding.scale;
  }

  Type i32 = builder.getI32Type();
  auto decode = [&](ValueRange elements, unsigned index) -> Value {
    if (product.factors[index].isWeight)
      return arith::ExtSIOp::create(builder, i32, elements[index]);
    Value wide = arith::ExtUIOp::create(builder, i32, elements[index]);
    return builder.createOrFold<arith::SubIOp>(
        wide,
        builder.createConstant(builder.getI32IntegerAttr(zeroPoints[index])));
  };
  Indexed sums = Indexed::get(op, op.getDpsInitOperand(0));
  sums.value = builder.createFilled(builder.getSizes(sums.value),
                                    builder.getZeroAttr(i32));
  sums.value = builder.createGeneric(bytes, sums, [&](ValueRange elements) {
    Value lhs = decode(elements, 0);
    Value term = arith::MulIOp::create(builder, lhs, decode(elements, 1));
    return arith::AddIOp::create(builder, elements[2], term).getResult();
  });

  SmallVector<Indexed> inputs = {sums};
  llvm::append_range(inputs, channelScales);
  op->replaceAllUsesWith(
      builder.accumulate(inputs, [&](ValueRange elements) -> Value {
        Value scale = createFloat(builder, commonScale);
        for (Value channelScale : elements.slice(1, channelScales.size()))
          scale = arith::MulFOp::create(builder, channelScale, scale);
        Value sum =
            arith::SIToFPOp::create(builder, builder.getF32Type(), elements[0]);
        return arith::MulFOp::create(builder, sum, scale);
      }));
  op->erase();
}

struct QuantizeProductsPass final
    : impl::QuantizeProductsPassBase<QuantizeProductsPass> {
  using Base::Base;

  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();
    size_t declined = 0;
    SmallVector<FloatProduct> products =
        findFloatProducts(entry, [&](Operation *op, StringRef reason) {
          emitRemark(op->getLoc()) << "not quantised: " << reason;
          ++declined;
        });
    if (failed(checkBounds(entry, products)))
      return signalPassFailure();

    ArrayRef<double> rest = *bounds;
    for (FloatProduct &product : products)
      quantizeProduct(product, rest);
    emitRemark(entry.getLoc())
        << "quantised " << products.size() << " of "
        << products.size() + declined << " float products to int8";
  }

  LogicalResult checkBounds(func::FuncOp entry,
                            ArrayRef<FloatProduct> products) {
    SmallVector<Location> places;
    for (const FloatProduct &product : products)
      for (const FloatFactor &factor : product.factors)
        if (!factor.isWeight)
          places.push_back(product.op->getLoc());
    if (bounds.size() != 2 * places.size())
      return emitError(entry.getLoc())
             << "expected " << 2 * places.size()
             << " bounds, two for each factor that is not constant, but got "
             << bounds.size();

    constexpr double Greatest = std::numeric_limits<float>::max();
    for (auto [index, place] : llvm::enumerate(places)) {
      const double least = bounds[2 * index];
      const double greatest = bounds[2 * index + 1];
      if (!(least >= -Greatest && greatest <= Greatest))
        return emitError(place, "the range of a factor is not finite in f32");
      if (least >= 0 && greatest <= 0)
        emitRemark(place, "a factor had no finite value but 0 in calibration, "
                          "so its scale is 1");
    }
    return success();
  }
};

} // namespace
} // namespace hilt
