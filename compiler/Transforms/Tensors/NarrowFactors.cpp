#include "compiler/Transforms/Tensors/NarrowFactors.h"

#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/Products.h"
#include "compiler/Transforms/Tensors/ByteFactor.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt {
namespace {

/// The inputs of more than 8 bits that the factors of a product on tensors read
/// along its sums.
SmallVector<OpOperand *> getWideInputs(linalg::LinalgOp op) {
  const std::optional<SumOfProducts> body = SumOfProducts::match(op);
  if (!body || !op.hasPureTensorSemantics())
    return {};
  return llvm::filter_to_vector(
      op.getDpsInputOperands(), [&](OpOperand *input) {
        Value element = op.getMatchingBlockArgument(input);
        return element.getType().isSignlessInteger() && !element.use_empty() &&
               element.getType().getIntOrFloatBitWidth() > 8 &&
               variesAlongReduction(op, op.getMatchingIndexingMap(input));
      });
}

/// The factor that an elementwise op makes each element of `tensor`.
std::optional<ByteFactor> matchWidening(Value tensor) {
  auto op = tensor.getDefiningOp<linalg::LinalgOp>();
  if (!op || op.getNumDpsInits() != 1 || !isMemoryEffectFree(op) ||
      op.hasIndexSemantics() ||
      !op.getIndexingMapsArray().back().isPermutation() ||
      op.payloadUsesValueFromOperand(op.getDpsInitOperand(0)))
    return std::nullopt;
  return ByteFactor::match(op, op.getBlock()->getTerminator()->getOperand(0));
}

/// The inputs of the elementwise op that gives `input`, by the loops of `op`.
SmallVector<Indexed> getWideningInputs(linalg::LinalgOp op, OpOperand *input) {
  auto widening = input->get().getDefiningOp<linalg::LinalgOp>();
  AffineMap toItsLoops =
      inversePermutation(widening.getIndexingMapsArray().back())
          .compose(op.getMatchingIndexingMap(input));
  return llvm::map_to_vector(
      widening.getDpsInputOperands(), [&](OpOperand *source) {
        AffineMap map = widening.getMatchingIndexingMap(source);
        return Indexed{source->get(), map.compose(toItsLoops)};
      });
}

/// Whether the op that gives `input` widens bytes, by a zero point that is the
/// same for all terms of a sum.
bool canAbsorbWidening(linalg::LinalgOp op, OpOperand *input) {
  const std::optional<ByteFactor> factor = matchWidening(input->get());
  if (!factor)
    return false;
  auto widening = input->get().getDefiningOp<linalg::LinalgOp>();
  return widening.getMatchingIndexingMap(factor->bytes).isPermutation() &&
         llvm::count_if(getWideningInputs(op, input), [&](Indexed source) {
           return variesAlongReduction(op, source.map);
         }) == 1;
}

/// A tensor whose elements are bytes less one constant.
struct WideBytes {
  static std::optional<WideBytes> match(Value tensor);

  /// The byte that stands for `wide`, if there is one.
  std::optional<int64_t> getByte(const APInt &wide) const {
    if (wide.getSignificantBits() > 32)
      return std::nullopt;
    const int64_t byte = wide.getSExtValue() + zeroPoint;
    if (isSigned ? llvm::isInt<8>(byte) : llvm::isUInt<8>(byte))
      return byte;
    return std::nullopt;
  }

  /// Bytes, or a constant whose elements fit in bytes.
  Value source;
  bool isSigned = true;
  int64_t zeroPoint = 0;
  /// The pads, slices, reshapes and transposes from the source to the tensor.
  SmallVector<Operation *> views;
};

IntegerAttr getIntegerPadding(tensor::PadOp pad) {
  Value padding = pad.getConstantPaddingValue();
  return padding ? dyn_cast_if_present<IntegerAttr>(getUniformValue(padding))
                 : IntegerAttr();
}

std::optional<WideBytes> matchSmallConstant(Value tensor) {
  DenseIntElementsAttr constant;
  if (!matchPattern(tensor, m_Constant(&constant)) || constant.isSplat())
    return std::nullopt;
  for (const bool isSigned : {true, false}) {
    WideBytes bytes{.source = tensor, .isSigned = isSigned};
    if (llvm::all_of(constant, [&](const APInt &element) {
          return bytes.getByte(element).has_value();
        }))
      return bytes;
  }
  return std::nullopt;
}

std::optional<WideBytes> WideBytes::match(Value tensor) {
  Operation *definer = tensor.getDefiningOp();
  if (isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                      tensor::ExtractSliceOp, tensor::PadOp,
                      linalg::TransposeOp>(definer)) {
    std::optional<WideBytes> bytes = match(definer->getOperand(0));
    if (!bytes)
      return std::nullopt;
    if (auto pad = dyn_cast<tensor::PadOp>(definer))
      if (IntegerAttr padding = getIntegerPadding(pad);
          !padding || !bytes->getByte(padding.getValue()))
        return std::nullopt;
    bytes->views.push_back(definer);
    return bytes;
  }

  const std::optional<ByteFactor> factor = matchWidening(tensor);
  if (!factor)
    return matchSmallConstant(tensor);
  auto widening = cast<linalg::LinalgOp>(definer);
  if (widening.getMatchingIndexingMap(factor->bytes) !=
      widening.getIndexingMapsArray().back())
    return std::nullopt;
  WideBytes bytes{.source = factor->bytes->get(), .isSigned = factor->isSigned};
  if (!factor->zeroPoint)
    return bytes;
  auto known =
      dyn_cast_if_present<IntegerAttr>(getUniformValue(factor->zeroPoint));
  if (!known || known.getValue().getSignificantBits() > 9)
    return std::nullopt;
  bytes.zeroPoint = factor->isNegated ? -known.getInt() : known.getInt();
  return bytes;
}

Value createCast(ArrayBuilder &builder, Value tensor, Type element,
                 ArrayBuilder::Body body) {
  return builder.createGeneric(
      Indexed::getWhole(tensor),
      Indexed::getWhole(builder.createEmptyLike(tensor, element)), body);
}

/// Applies the views to the bytes, and widens last.
Value rebuildWideningLast(ArrayBuilder &builder, const WideBytes &bytes,
                          Type wide) {
  Type i8 = builder.getI8Type();
  auto createInteger = [&](Type type, int64_t value) {
    return builder.createConstant(IntegerAttr::get(
        type, APInt(64, value, true).trunc(type.getIntOrFloatBitWidth())));
  };
  Value narrow = bytes.source;
  if (getElementTypeOrSelf(narrow) != i8)
    narrow = createCast(builder, narrow, i8, [&](ValueRange elements) -> Value {
      return arith::TruncIOp::create(builder, i8, elements[0]);
    });
  for (Operation *view : bytes.views) {
    Type type = cast<ShapedType>(view->getResult(0).getType()).clone(i8);
    if (auto pad = dyn_cast<tensor::PadOp>(view)) {
      narrow = tensor::PadOp::create(
          builder, type, narrow, pad.getMixedLowPad(), pad.getMixedHighPad(),
          createInteger(i8, *bytes.getByte(getIntegerPadding(pad).getValue())));
    } else if (auto transpose = dyn_cast<linalg::TransposeOp>(view)) {
      narrow =
          linalg::TransposeOp::create(
              builder, narrow, builder.createEmptyLike(transpose.getInit(), i8),
              transpose.getPermutation())
              ->getResult(0);
    } else {
      Operation *clone = builder.clone(*view);
      clone->setOperand(0, narrow);
      narrow = clone->getResult(0);
      narrow.setType(type);
    }
  }
  return createCast(builder, narrow, wide, [&](ValueRange elements) {
    return builder.createOrFold<arith::SubIOp>(
        convertScalarToDtype(builder, builder.getLoc(), elements[0], wide,
                             !bytes.isSigned),
        createInteger(wide, bytes.zeroPoint));
  });
}

/// A copy of `op` that computes the elements of `input` in its body. Upstream's
/// fusion would also make it write them, if they have other users.
Value absorbWidening(ArrayBuilder &builder, linalg::LinalgOp op,
                     OpOperand *input) {
  auto widening = input->get().getDefiningOp<linalg::LinalgOp>();
  SmallVector<Indexed> inputs;
  SmallVector<Value> arguments;
  for (OpOperand *other : op.getDpsInputOperands()) {
    if (other == input)
      continue;
    inputs.push_back(Indexed::get(op, other));
    arguments.push_back(op.getMatchingBlockArgument(other));
  }
  SmallVector<Indexed> sources = getWideningInputs(op, input);
  const unsigned position = input->getOperandNumber();
  inputs.insert(inputs.begin() + position, sources.begin(), sources.end());
  auto sourceArguments = widening.getRegionInputArgs();
  arguments.insert(arguments.begin() + position, sourceArguments.begin(),
                   sourceArguments.end());
  arguments.push_back(op.getRegionOutputArgs().front());

  return builder.createGeneric(
      inputs, Indexed::get(op, op.getDpsInitOperand(0)),
      [&](ValueRange elements) {
        IRMapping mapping;
        mapping.map(arguments, elements);
        auto cloneBody = [&](Block *body) {
          for (Operation &inner : body->without_terminator())
            builder.clone(inner, mapping);
          return mapping.lookup(body->getTerminator()->getOperand(0));
        };
        Value element = cloneBody(widening.getBlock());
        mapping.map(op.getMatchingBlockArgument(input), element);
        return cloneBody(op.getBlock());
      });
}

/// Takes one step at a time, and only if all factors can become bytes.
///   before: %wide = linalg.generic ins(%bytes) { arith.extsi }
///           %padded = tensor.pad %wide
///           linalg.conv_2d ins(%padded, ...)
///   after:  %padded = tensor.pad %bytes
///           linalg.generic ins(%padded, ...) { arith.extsi, ... }
struct NarrowFactor final : OpInterfaceRewritePattern<linalg::LinalgOp> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(linalg::LinalgOp op,
                                PatternRewriter &rewriter) const override {
    const SmallVector<OpOperand *> inputs = getWideInputs(op);
    if (inputs.empty())
      return rewriter.notifyMatchFailure(op, "no product reads wide integers");
    if (!llvm::all_of(inputs, [&](OpOperand *input) {
          return canAbsorbWidening(op, input) || WideBytes::match(input->get());
        }))
      return rewriter.notifyMatchFailure(op, "a factor needs more than 8 bits");

    OpOperand *input = inputs.front();
    ArrayBuilder builder(op, rewriter.getListener());
    if (canAbsorbWidening(op, input)) {
      rewriter.replaceOp(op, absorbWidening(builder, op, input));
      return success();
    }
    Value widened =
        rebuildWideningLast(builder, *WideBytes::match(input->get()),
                            getElementTypeOrSelf(input->get()));
    rewriter.modifyOpInPlace(op, [&] { input->set(widened); });
    return success();
  }
};

} // namespace

void populateNarrowFactorPatterns(RewritePatternSet &patterns) {
  patterns.add<NarrowFactor>(patterns.getContext());
}

} // namespace hilt
