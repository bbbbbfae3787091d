// Over the n terms of a sum,
//   sum (a - za) (b - zb) = sum a b - za (sum b - n zb) - zb sum a,
// in integers of any width. Crossbars compute only the first of these sums.

#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Products.h"
#include "compiler/Transforms/Tensors/ByteFactor.h"
#include "compiler/Transforms/Tensors/NarrowFactors.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_EXPANDZEROPOINTSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

using Factors = std::array<ByteFactor, 2>;

/// Builds the ops that take the place of one sum of products.
class ZeroPointExpansion {
public:
  ZeroPointExpansion(linalg::LinalgOp op, const Factors &factors,
                     PatternRewriter &rewriter)
      : op(op), factors(factors), builder(op, rewriter.getListener()),
        output(Indexed::get(op, op.getDpsInitOperand(0))),
        sumType(getElementTypeOrSelf(output.value)) {
    for (unsigned side : {0, 1})
      bytes[side] = Indexed::get(op, factors[side].bytes);
  }

  /// Gives the op's new results.
  SmallVector<Value> build();

private:
  void recenterWeights(unsigned side);
  Value createProducts(Value start);
  Value createCorrection(ValueRange elements);
  Indexed createSums(unsigned side);
  Indexed sumChannels(Indexed array, bool isSigned);

  Value createCount(function_ref<bool(unsigned)> isCounted);
  Value convert(Value integer, Type type, bool isSigned = true) {
    return convertScalarToDtype(builder, op.getLoc(), integer, type, !isSigned);
  }
  Value addElement(Value sum, Value element, bool isSigned) {
    return arith::AddIOp::create(builder, sum,
                                 convert(element, sum.getType(), isSigned));
  }
  bool isReduction(unsigned loop) const {
    return !output.map.isFunctionOfDim(loop);
  }

  linalg::LinalgOp op;
  Factors factors;
  ArrayBuilder builder;
  Indexed output;
  Type sumType;
  std::array<Indexed, 2> bytes;
  SmallVector<OpFoldResult> loopSizes;

  /// What the correction reads: the sums of products, the sums of each factor
  /// whose partner has a zero point, then the inputs of the zero points.
  SmallVector<Indexed> inputs;
  /// The part of the body that computes the zero points.
  SetVector<Value> zeroPointSlice;
};

/// Constant uint8 with a zero point of 128 is int8 with none, which spares the
/// sums of the other factor.
void ZeroPointExpansion::recenterWeights(unsigned side) {
  ByteFactor &factor = factors[side];
  if (!factor.zeroPoint || factor.isSigned || !op.hasPureTensorSemantics())
    return;
  auto known =
      dyn_cast_if_present<IntegerAttr>(getUniformValue(factor.zeroPoint));
  Value &weights = bytes[side].value;
  if (!known || known.getInt() != (factor.isNegated ? -128 : 128) ||
      !isKnownWhenCompiling(weights))
    return;
  weights = builder.createGeneric(
      Indexed::getWhole(weights),
      Indexed::getWhole(builder.createEmptyLike(weights, builder.getI8Type())),
      [&](ValueRange elements) -> Value {
        return arith::XOrIOp::create(
            builder, elements[0],
            builder.createConstant(builder.getI8IntegerAttr(INT8_MIN)));
      });
  factor = {.bytes = factor.bytes};
}

Value ZeroPointExpansion::createProducts(Value start) {
  return builder.createGeneric(
      bytes, {start, output.map}, [&](ValueRange elements) -> Value {
        Type i32 = builder.getI32Type();
        Value a = convert(elements[0], i32, factors[0].isSigned);
        Value b = convert(elements[1], i32, factors[1].isSigned);
        return arith::AddIOp::create(builder, elements[2],
                                     arith::MulIOp::create(builder, a, b));
      });
}

/// Windows that overlap share the sums along their other axes, such as the
/// channels of an image. Gives `array` itself if nothing is to be gained.
Indexed ZeroPointExpansion::sumChannels(Indexed array, bool isSigned) {
  auto isChannel = [&](AffineExpr index) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    return loop && isReduction(loop.getPosition()) &&
           llvm::count_if(array.map.getResults(), [&](AffineExpr other) {
             return other.isFunctionOfDim(loop.getPosition());
           }) == 1;
  };
  auto kept = llvm::filter_to_vector(
      llvm::seq(array.map.getNumResults()),
      [&](unsigned axis) { return !isChannel(array.map.getResult(axis)); });
  if (kept.size() == array.map.getNumResults() || op.hasDynamicShape())
    return array;
  double reads = 1;
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (array.map.isFunctionOfDim(loop))
      reads *= static_cast<double>(size);
  if (reads < 2 * cast<ShapedType>(array.value.getType()).getNumElements())
    return array;
  return {builder.createReduction(
              array.value, kept, builder.getI32IntegerAttr(0),
              [&](ValueRange elements) {
                return addElement(elements[1], elements[0], isSigned);
              }),
          array.map.getSubMap(kept)};
}

/// Sums a factor along the reductions that index it, for each point of the
/// other loops that do.
Indexed ZeroPointExpansion::createSums(unsigned side) {
  const bool isSigned = factors[side].isSigned;
  const Indexed array = sumChannels(bytes[side], isSigned);
  SmallVector<AffineExpr> kept;
  for (AffineExpr loop : output.map.getResults())
    if (array.map.isFunctionOfDim(cast<AffineDimExpr>(loop).getPosition()))
      kept.push_back(loop);
  SmallVector<AffineExpr> window;
  for (unsigned position : llvm::seq(op.getNumLoops()))
    if (AffineExpr loop = builder.getAffineDimExpr(position);
        isReduction(position) && array.map.isFunctionOfDim(position) &&
        !llvm::is_contained(array.map.getResults(), loop))
      window.push_back(loop);

  auto getMap = [&](ArrayRef<AffineExpr> loops) {
    return AffineMap::get(op.getNumLoops(), 0, loops, op.getContext());
  };
  auto getShape = [&](ArrayRef<AffineExpr> loops) {
    return applyPermutationMap<OpFoldResult>(getMap(loops), loopSizes);
  };
  const llvm::SmallBitVector unused = getUnusedDimsBitVector(array.map);
  SmallVector<Indexed> operands = {
      {array.value, compressDims(array.map, unused)}};
  // As in a pooling op, an operand that is never read gives a window its shape.
  if (!window.empty())
    operands.push_back(
        {builder.createEmpty(getShape(window), builder.getI8Type()),
         compressDims(getMap(window), unused)});
  Value zeros =
      builder.createFilled(getShape(kept), builder.getI32IntegerAttr(0));
  Value sums = builder.createGeneric(
      operands, {zeros, compressDims(getMap(kept), unused)},
      [&](ValueRange elements) {
        return addElement(elements.back(), elements[0], isSigned);
      });
  return {sums, getMap(kept)};
}

/// The number of points of some reduction loops, in the type of the sums.
Value ZeroPointExpansion::createCount(function_ref<bool(unsigned)> isCounted) {
  Value count = builder.createConstant(builder.getOneAttr(sumType));
  for (auto [loop, size] : llvm::enumerate(loopSizes))
    if (isReduction(loop) && isCounted(loop))
      count = builder.createOrFold<arith::MulIOp>(
          count, builder.createOrFold<arith::IndexCastOp>(
                     sumType, getValueOrCreateConstantIndexOp(
                                  builder, op.getLoc(), size)));
  return count;
}

Value ZeroPointExpansion::createCorrection(ValueRange elements) {
  auto take = [&, next = elements.begin()]() mutable { return *next++; };
  auto multiply = [&](Value x, Value y) {
    return builder.createOrFold<arith::MulIOp>(x, y);
  };
  auto subtract = [&](Value x, Value y) {
    return builder.createOrFold<arith::SubIOp>(x, y);
  };

  Value total = convert(take(), sumType);
  std::array<Value, 2> sums;
  for (unsigned side : {0, 1}) {
    if (!factors[1 - side].zeroPoint)
      continue;
    Value repeats = createCount(
        [&](unsigned loop) { return !bytes[side].map.isFunctionOfDim(loop); });
    sums[side] = multiply(convert(take(), sumType), repeats);
  }

  IRMapping mapping;
  for (Value value : zeroPointSlice) {
    if (Operation *definer = value.getDefiningOp())
      builder.clone(*definer, mapping);
    else if (TypedAttr known = getUniformValue(value))
      mapping.map(value, builder.createConstant(known));
    else
      mapping.map(value, take());
  }
  std::array<Value, 2> zeroPoints;
  for (auto [factor, zeroPoint] : llvm::zip_equal(factors, zeroPoints)) {
    if (!factor.zeroPoint)
      continue;
    zeroPoint = convert(mapping.lookupOrDefault(factor.zeroPoint), sumType);
    if (factor.isNegated)
      zeroPoint = subtract(builder.createConstant(builder.getZeroAttr(sumType)),
                           zeroPoint);
  }

  // The second factor is the weights as a rule, so the constant term joins its
  // sums, and folds with them.
  if (zeroPoints[0] && zeroPoints[1])
    sums[1] =
        subtract(sums[1], multiply(zeroPoints[1],
                                   createCount([](unsigned) { return true; })));
  for (unsigned side : {0, 1})
    if (zeroPoints[side])
      total = subtract(total, multiply(sums[1 - side], zeroPoints[side]));
  return total;
}

SmallVector<Value> ZeroPointExpansion::build() {
  recenterWeights(0);
  recenterWeights(1);
  if (!factors[0].zeroPoint && !factors[1].zeroPoint && sumType.isInteger(32))
    return SmallVector<Value>(op->getNumResults(),
                              createProducts(output.value));

  loopSizes = builder.getLoopSizes();
  // The products come last, so that the correction directly follows them.
  inputs.emplace_back();
  for (unsigned side : {0, 1})
    if (factors[1 - side].zeroPoint)
      inputs.push_back(createSums(side));
  inputs.front() = {
      createProducts(builder.createFilled(builder.getSizes(output.value),
                                          builder.getI32IntegerAttr(0))),
      output.map};

  for (const ByteFactor &factor : factors)
    if (factor.zeroPoint)
      collectSlice(op, factor.zeroPoint, zeroPointSlice);
  for (Value value : zeroPointSlice)
    if (OpOperand *input = getInputOf(op, value);
        input && !getUniformValue(value))
      inputs.push_back(Indexed::get(op, input));
  return builder.accumulate(
      inputs, [&](ValueRange elements) { return createCorrection(elements); });
}

/// Whether the body extends two inputs straight to i32, and multiplies them.
bool isPlainProduct(const SumOfProducts &body) {
  return llvm::all_of(body.factors, [&](Value factor) {
    Operation *extension = factor.getDefiningOp();
    return !body.extension && factor.getType().isInteger(32) &&
           isa<arith::ExtSIOp, arith::ExtUIOp>(extension) &&
           isa<BlockArgument>(extension->getOperand(0));
  });
}

/// Whether no sum of products of the bare bytes can leave an i32.
bool sumsFitI32(linalg::LinalgOp op, const Factors &factors) {
  int64_t greatestTerm = 1;
  for (const ByteFactor &factor : factors)
    greatestTerm *= factor.isSigned ? -INT8_MIN : UINT8_MAX;
  const std::optional<int64_t> terms = getReductionSize(op);
  return terms && *terms <= INT32_MAX / greatestTerm;
}

///   before: %y = linalg.quantized_matmul ins(%a, %b, %za, %c0) outs(%init)
///   after:  %sums = linalg.generic ins(%b) outs(%zeros)
///           %products = linalg.generic ins(%a, %b) outs(%zeros)
///           %y = linalg.generic ins(%products, %sums, %za, %init)
struct ExpandZeroPoints final : OpInterfaceRewritePattern<linalg::LinalgOp> {
  ExpandZeroPoints(MLIRContext *context, bool strictFp)
      : OpInterfaceRewritePattern(context), strictFp(strictFp) {}

  LogicalResult matchAndRewrite(linalg::LinalgOp op,
                                PatternRewriter &rewriter) const override {
    const std::optional<SumOfProducts> body = SumOfProducts::match(op);
    if (!body)
      return rewriter.notifyMatchFailure(op, "it is not a sum of products");
    Type sumType = op.getRegionOutputArgs().front().getType();
    if (sumType.isFloat() &&
        (strictFp || !isa<Float32Type, Float64Type>(sumType)))
      return rewriter.notifyMatchFailure(op, "the sum must round as written");
    Factors factors;
    SmallVector<AffineMap> maps = {op.getIndexingMapsArray().back()};
    for (auto [value, factor] : llvm::zip_equal(body->factors, factors)) {
      const std::optional<ByteFactor> match =
          sumType.isFloat() ? ByteFactor::matchFloat(op, value)
                            : ByteFactor::match(op, value);
      if (!match)
        return rewriter.notifyMatchFailure(op,
                                           "a factor is not a shifted byte");
      factor = *match;
      maps.push_back(op.getMatchingIndexingMap(factor.bytes));
    }
    if (isPlainProduct(*body))
      return rewriter.notifyMatchFailure(op, "it has the plain form");
    if (body->extension && !isExactExtension(body->extension, factors))
      return rewriter.notifyMatchFailure(op, "a product may wrap");
    if (!inversePermutation(concatAffineMaps(maps, op.getContext())))
      return rewriter.notifyMatchFailure(op, "a third input sizes a loop");
    if ((sumType.isFloat() || sumType.getIntOrFloatBitWidth() > 32) &&
        !sumsFitI32(op, factors))
      return rewriter.notifyMatchFailure(op, "a sum may not fit in an i32");
    rewriter.replaceOp(op, ZeroPointExpansion(op, factors, rewriter).build());
    return success();
  }

private:
  bool strictFp;
};

struct ExpandZeroPointsPass final
    : impl::ExpandZeroPointsPassBase<ExpandZeroPointsPass> {
  using Base::Base;

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateNarrowFactorPatterns(patterns);
    patterns.add<ExpandZeroPoints>(&getContext(), strictFp);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
