// Upstream's folders of linalg ops and pads make an attribute of each element,
// which takes minutes for the weights of a network. These work on raw bytes.

#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/Constants/ConstantEvaluator.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_FOLDCONSTANTSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// A pad, concat or reduction may give so many elements, however few it reads.
constexpr int64_t FewElements = 4096;
/// Beyond that, a pad or concat may grow what it reads by this factor.
constexpr int64_t MaxAssemblyGrowth = 2;

int64_t countElements(ShapedType type) {
  return getSaturatedProduct(type.getShape());
}

/// What the pass may still spend.
struct FoldBudget {
  /// Takes nothing if that is too much.
  bool take(int64_t moreSteps, TypeRange results) {
    uint64_t moreBytes = 0;
    for (Type result : results)
      moreBytes = llvm::SaturatingAdd<uint64_t>(
          moreBytes,
          getSaturatedProduct(cast<ShapedType>(result).getShape(),
                              getStorageBytes(getElementTypeOrSelf(result))));
    if (moreSteps > steps || std::cmp_greater(moreBytes, bytes))
      return false;
    steps -= moreSteps;
    bytes -= static_cast<int64_t>(moreBytes);
    return true;
  }

  int64_t steps;
  int64_t bytes;
};

/// Null if the array repeats elements, or the budget is spent.
DenseElementsAttr copyConstant(const ConstantArray &array, FoldBudget &budget) {
  auto type = RankedTensorType::get(array.shape, array.element);
  if (countElements(type) > array.countDistinct() ||
      !budget.take(countElements(type), type))
    return {};
  ConstantBuffer buffer(type);
  buffer.write(array);
  return buffer.getAttribute();
}

//===----------------------------------------------------------------------===//
// Slices, pads and concats
//===----------------------------------------------------------------------===//

///   before: %part = tensor.extract_slice %constant[1] [2] [1]
///   after:  %part = arith.constant dense<[20, 30]>
/// Likewise for a transpose or a copy.
LogicalResult foldMove(Operation *op, PatternRewriter &rewriter,
                       FoldBudget &budget) {
  if (op->getNumResults() != 1 || isa<linalg::FillOp>(op))
    return rewriter.notifyMatchFailure(op, "it moves no array");
  const std::optional<ConstantArray> array =
      ConstantArray::match(op->getResult(0));
  if (!array)
    return rewriter.notifyMatchFailure(op, "it is no view of a constant");
  DenseElementsAttr constant = copyConstant(*array, budget);
  if (!constant)
    return rewriter.notifyMatchFailure(op, "the constant would be too large");
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, constant);
  return success();
}

/// A tensor or a scalar, and the elements of a result that it gives.
struct Piece {
  Value source;
  Strides place;
};

/// Replaces `op` by what its pieces leave, each written over those before.
LogicalResult assemble(Operation *op, ArrayRef<Piece> pieces,
                       PatternRewriter &rewriter, FoldBudget &budget) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  SmallVector<ConstantArray> arrays;
  int64_t distinct = 0;
  for (const Piece &piece : pieces) {
    std::optional<ConstantArray> array = ConstantArray::match(piece.source);
    if (!array)
      return rewriter.notifyMatchFailure(op, "an operand is not constant");
    distinct += array->countDistinct();
    if (!isa<ShapedType>(piece.source.getType())) {
      array->shape = llvm::to_vector(type.getShape());
      array->strides.steps.resize(type.getRank());
    }
    arrays.push_back(std::move(*array));
  }
  if (countElements(type) >
          std::max(FewElements, MaxAssemblyGrowth * distinct) ||
      !budget.take(countElements(type), type))
    return rewriter.notifyMatchFailure(op, "the constant would be too large");

  ConstantBuffer buffer(type);
  for (auto [array, piece] : llvm::zip_equal(arrays, pieces))
    buffer.write(array, piece.place);
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, buffer.getAttribute());
  return success();
}

Strides getPlace(ShapedType whole, ArrayRef<int64_t> offsets) {
  Strides place = Strides::getRowMajor(whole.getShape());
  for (auto [offset, step] : llvm::zip_equal(offsets, place.steps))
    place.offset += offset * step;
  return place;
}

LogicalResult foldPad(tensor::PadOp op, PatternRewriter &rewriter,
                      FoldBudget &budget) {
  // An open size is negative too.
  auto isUnknown = [](int64_t size) { return size < 0; };
  Value padding = op.getConstantPaddingValue();
  if (op.getNofold() || !padding || !op.getType().hasStaticShape() ||
      llvm::any_of(op.getStaticLow(), isUnknown) ||
      llvm::any_of(op.getStaticHigh(), isUnknown))
    return rewriter.notifyMatchFailure(op, "it is not a fixed, uniform border");
  return assemble(op,
                  {{padding, Strides::getRowMajor(op.getType().getShape())},
                   {op.getSource(), getPlace(op.getType(), op.getStaticLow())}},
                  rewriter, budget);
}

LogicalResult foldConcat(tensor::ConcatOp op, PatternRewriter &rewriter,
                         FoldBudget &budget) {
  if (!op.getType().hasStaticShape())
    return rewriter.notifyMatchFailure(op, "its shape is open");
  SmallVector<Piece> pieces;
  SmallVector<int64_t> offsets(op.getRank());
  for (Value input : op.getInputs()) {
    auto type = cast<ShapedType>(input.getType());
    if (!type.hasStaticShape())
      return rewriter.notifyMatchFailure(op, "the shape of an input is open");
    pieces.push_back({input, getPlace(op.getType(), offsets)});
    offsets[op.getDim()] += type.getDimSize(op.getDim());
  }
  return assemble(op, pieces, rewriter, budget);
}

LogicalResult foldInsert(tensor::InsertSliceOp op, PatternRewriter &rewriter,
                         FoldBudget &budget) {
  if (!op.getType().hasStaticShape() || !op.getOffsets().empty() ||
      !op.getSizes().empty() || !op.getStrides().empty())
    return rewriter.notifyMatchFailure(op, "the slice is not static");
  const Strides whole = Strides::getRowMajor(op.getType().getShape());
  const llvm::SmallBitVector dropped = op.getDroppedDims();
  Strides place{.offset = getPlace(op.getType(), op.getStaticOffsets()).offset};
  for (auto [axis, step] : llvm::enumerate(whole.steps))
    if (!dropped[axis])
      place.steps.push_back(step * op.getStaticStride(axis));
  return assemble(op, {{op.getDest(), whole}, {op.getSource(), place}},
                  rewriter, budget);
}

//===----------------------------------------------------------------------===//
// Linalg ops
//===----------------------------------------------------------------------===//

bool hasReductions(linalg::LinalgOp op) {
  return !op.getIndexingMapsArray().back().isPermutation();
}

/// Whether the op reduces over more than one of its inputs.
bool isContraction(linalg::LinalgOp op) {
  return llvm::count_if(op.getDpsInputOperands(), [&](OpOperand *input) {
           return op.payloadUsesValueFromOperand(input) &&
                  variesAlongReduction(op, op.getMatchingIndexingMap(input));
         }) > 1;
}

///   before: %sums = linalg.reduce { arith.addi } ins(%constant) outs(%zeros)
///   after:  %sums = arith.constant dense<[3, 7]>
LogicalResult foldStructured(linalg::LinalgOp op, PatternRewriter &rewriter,
                             FoldBudget &budget) {
  if (op->getNumResults() == 0 || isa<linalg::FillOp>(op) || isContraction(op))
    return rewriter.notifyMatchFailure(op, "the op is left to the device");
  if (!llvm::all_of(llvm::make_pointer_range(*op.getBlock()),
                    isMemoryEffectFree))
    return rewriter.notifyMatchFailure(op, "its body has effects");
  if (succeeded(foldMove(op, rewriter, budget)))
    return success();
  std::optional<ConstantEvaluator> evaluator = ConstantEvaluator::get(op);
  if (!evaluator)
    return rewriter.notifyMatchFailure(op, "it cannot be evaluated");
  if (countElements(cast<ShapedType>(op->getResult(0).getType())) >
          std::max(evaluator->getLargestSource(),
                   hasReductions(op) ? FewElements : 1) ||
      !budget.take(evaluator->countSteps(), op->getResultTypes()))
    return rewriter.notifyMatchFailure(op, "the constant would be too large");
  FailureOr<SmallVector<DenseElementsAttr>> results = evaluator->run();
  if (failed(results))
    return rewriter.notifyMatchFailure(op, "a value is undefined");
  rewriter.replaceOp(
      op, llvm::map_to_vector(*results, [&](DenseElementsAttr result) -> Value {
        return arith::ConstantOp::create(rewriter, op.getLoc(), result);
      }));
  return success();
}

/// For the values of a body that follow from constants alone, the largest input
/// among those, which has every loop of the others; null if all are scalars.
DenseMap<Value, OpOperand *> findConstantParts(linalg::GenericOp op) {
  DenseMap<Value, OpOperand *> parts;
  auto covers = [&](OpOperand *a, OpOperand *b) {
    return !b ||
           (a && llvm::all_of(op.getMatchingIndexingMap(b).getResults(),
                              [&](AffineExpr loop) {
                                return llvm::is_contained(
                                    op.getMatchingIndexingMap(a).getResults(),
                                    loop);
                              }));
  };
  for (OpOperand *input : op.getDpsInputOperands())
    if (AffineMap map = op.getMatchingIndexingMap(input);
        map.isProjectedPermutation() && !map.isPermutation() &&
        !op.isScalar(input) && matchPattern(input->get(), m_Constant()))
      parts[op.getMatchingBlockArgument(input)] = input;

  for (Operation &inner : op.getBody()->without_terminator()) {
    OpOperand *largest = nullptr;
    auto isConstant = [&](Value operand) {
      auto part = parts.find(operand);
      if (part == parts.end())
        return matchPattern(operand, m_Constant());
      if (covers(part->second, largest))
        largest = part->second;
      return covers(largest, part->second);
    };
    if (llvm::all_of(inner.getOperands(), isConstant) &&
        getScalarKernel(&inner))
      parts[inner.getResult(0)] = largest;
  }
  return parts;
}

/// Moves a constant part into an op of its own, which then folds.
///   before: linalg.generic ins(%x, %variance) { %x / sqrt(%variance + %eps) }
///   after:  %root = linalg.generic ins(%variance) { sqrt(%variance + %eps) }
///           linalg.generic ins(%x, %variance, %root) { %x / %root }
LogicalResult hoistConstantPart(linalg::GenericOp op,
                                PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics() || op->getNumResults() == 0 ||
      hasReductions(op))
    return rewriter.notifyMatchFailure(op, "it is not elementwise on tensors");
  const DenseMap<Value, OpOperand *> parts = findConstantParts(op);
  // The last part is in no other.
  auto backwards = llvm::reverse(op.getBody()->without_terminator());
  auto root = llvm::find_if(backwards, [&](Operation &inner) {
    return !inner.use_empty() && parts.lookup(inner.getResult(0));
  });
  if (root == backwards.end())
    return rewriter.notifyMatchFailure(op, "no part of the body is constant");
  Value part = root->getResult(0);
  const Indexed largest = Indexed::get(op, parts.lookup(part));
  AffineMap toOldLoops = inverseAndBroadcastProjectedPermutation(largest.map);

  SetVector<Value> slice;
  collectSlice(op, part, slice);
  SmallVector<Value> arguments;
  SmallVector<Indexed> inputs;
  for (Value value : slice) {
    if (OpOperand *input = getInputOf(op, value)) {
      arguments.push_back(value);
      inputs.push_back(
          {input->get(), op.getMatchingIndexingMap(input).compose(toOldLoops)});
    }
  }
  ArrayBuilder builder(op, rewriter.getListener());
  Value hoisted = builder.createGeneric(
      inputs,
      Indexed::getWhole(builder.createEmptyLike(largest.value, part.getType())),
      [&](ValueRange elements) {
        IRMapping mapping;
        mapping.map(arguments, elements);
        for (Value value : slice)
          if (Operation *definer = value.getDefiningOp())
            builder.clone(*definer, mapping);
        return mapping.lookup(part);
      });

  rewriter.modifyOpInPlace(op, [&] {
    rewriter.replaceOp(&*root, appendInput(op, {hoisted, largest.map}));
  });
  return success();
}

//===----------------------------------------------------------------------===//
// Globals
//===----------------------------------------------------------------------===//

///   before: %part = memref.subview %constant[3, 17] [40, 24] [1, 1]
///           linalg.matmul ins(%a, %part)
///   after:  %part = memref.get_global @constant_part
///           linalg.matmul ins(%a, %part)
void foldGlobalViews(ModuleOp module, FoldBudget &budget) {
  SymbolTable symbols(module);
  DenseMap<Value, memref::GlobalOp> globals;
  auto getGlobal = [&](Value view) {
    auto [global, isNew] = globals.try_emplace(view);
    const std::optional<ConstantArray> array =
        isNew ? ConstantArray::match(view) : std::nullopt;
    if (DenseElementsAttr constant =
            array ? copyConstant(*array, budget) : nullptr) {
      global->second = createPrivateGlobal(
          view.getLoc(), "constant_part",
          MemRefType::get(array->shape, array->element), constant);
      symbols.insert(global->second);
    }
    return global->second;
  };
  module.walk([&](linalg::LinalgOp op) {
    for (OpOperand *input : op.getDpsInputOperands()) {
      Value view = input->get();
      if (!isa<MemRefType>(view.getType()) ||
          view.getDefiningOp<memref::GetGlobalOp>())
        continue;
      if (memref::GlobalOp global = getGlobal(view)) {
        OpBuilder builder(op);
        input->set(memref::GetGlobalOp::create(
            builder, view.getLoc(), global.getType(), global.getName()));
      }
    }
  });
}

void eraseUnusedConstants(ModuleOp module) {
  SymbolTableCollection symbols;
  const SymbolUserMap users(symbols, module);
  for (auto global : llvm::to_vector(module.getOps<memref::GlobalOp>()))
    if (global.getConstant() && users.useEmpty(global))
      global.erase();
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

class FoldWithinBudget final : public RewritePattern {
public:
  FoldWithinBudget(MLIRContext *context, FoldBudget &budget)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/2, context),
        budget(budget) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case([&](tensor::ExtractSliceOp) {
          return foldMove(op, rewriter, budget);
        })
        .Case([&](tensor::PadOp pad) { return foldPad(pad, rewriter, budget); })
        .Case([&](tensor::ConcatOp concat) {
          return foldConcat(concat, rewriter, budget);
        })
        .Case([&](tensor::InsertSliceOp insert) {
          return foldInsert(insert, rewriter, budget);
        })
        .Case([&](linalg::LinalgOp structured) {
          return foldStructured(structured, rewriter, budget);
        })
        .Default(failure());
  }

private:
  FoldBudget &budget;
};

struct FoldConstantsPass final
    : impl::FoldConstantsPassBase<FoldConstantsPass> {
  using Base::Base;

  void runOnOperation() override {
    FoldBudget budget{maxSteps, maxBytes};
    foldGlobalViews(getOperation(), budget);

    // The driver folds reshapes, and erases what is dead.
    RewritePatternSet patterns(&getContext());
    patterns.add<FoldWithinBudget>(&getContext(), budget)
        .add(hoistConstantPart);
    linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
    if (failed(applyPatternsGreedily(
            getOperation(), std::move(patterns),
            GreedyRewriteConfig().setUseTopDownTraversal())))
      return signalPassFailure();
    eraseUnusedConstants(getOperation());
  }
};

} // namespace
} // namespace hilt
