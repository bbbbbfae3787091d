#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_LOWERGATHERSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// How a tensor of slices, a gather's result or a scatter's source, relates to
/// the tensor that they are slices of. Its leading dimensions are those of the
/// indices. The others are the whole tensor's, but an indexed one is 1 or
/// absent.
struct Slicing {
  /// The point of the whole tensor for a point of the slices.
  SmallVector<Value> locate(OpBuilder &builder, Location loc,
                            ValueRange point) const {
    ValueRange leading = point.take_front(getNumLeading());
    ValueRange rest = point.drop_front(getNumLeading());
    SmallVector<Value> coordinates;
    for (int64_t dimension : llvm::seq(whole.getType().getRank())) {
      const int64_t *indexed = llvm::find(indexedDimensions, dimension);
      if (indexed == indexedDimensions.end()) {
        coordinates.push_back(rest.front());
      } else {
        SmallVector<Value> where(leading);
        where.push_back(arith::ConstantIndexOp::create(
            builder, loc, indexed - indexedDimensions.begin()));
        coordinates.push_back(getValueOrCreateCastToIndexLike(
            builder, loc, builder.getIndexType(),
            tensor::ExtractOp::create(builder, loc, indices, where)));
      }
      if (isKept(dimension))
        rest = rest.drop_front();
    }
    return coordinates;
  }

  SmallVector<Value> getDynamicSizes(OpBuilder &builder, Location loc) const {
    SmallVector<OpFoldResult> sizes =
        tensor::getMixedSizes(builder, loc, indices);
    sizes.pop_back();
    for (int64_t dimension : llvm::seq(whole.getType().getRank()))
      if (!llvm::is_contained(indexedDimensions, dimension))
        sizes.push_back(tensor::getMixedSize(builder, loc, whole, dimension));
    return decomposeMixedValues(sizes).second;
  }

  int64_t getNumLeading() const { return indices.getType().getRank() - 1; }
  bool isKept(int64_t dimension) const {
    return slicesRank == getNumLeading() + whole.getType().getRank() ||
           !llvm::is_contained(indexedDimensions, dimension);
  }

  TypedValue<RankedTensorType> whole;
  TypedValue<RankedTensorType> indices;
  ArrayRef<int64_t> indexedDimensions;
  int64_t slicesRank;
};

/// before: tensor.gather %table[%rows] gather_dims([0])
/// after:  tensor.generate { ^bb0(%i, %j): yield %table[%rows[%i, 0], %j] }
void lower(RewriterBase &rewriter, tensor::GatherOp op) {
  Slicing slicing{op.getSource(), op.getIndices(), op.getGatherDims(),
                  op.getResultType().getRank()};
  rewriter.replaceOpWithNewOp<tensor::GenerateOp>(
      op, op.getResultType(), slicing.getDynamicSizes(rewriter, op.getLoc()),
      [&](OpBuilder &builder, Location loc, ValueRange point) {
        Value element = tensor::ExtractOp::create(
            builder, loc, op.getSource(), slicing.locate(builder, loc, point));
        tensor::YieldOp::create(builder, loc, element);
      });
}

/// before: tensor.scatter %part into %table[%rows] scatter_dims([0]) unique
/// after:  for %i, %j { insert %part[%i, %j] into %table[%rows[%i, 0], %j] }
void lower(RewriterBase &rewriter, tensor::ScatterOp op) {
  Location loc = op.getLoc();
  Slicing slicing{op.getDest(), op.getIndices(), op.getScatterDims(),
                  op.getSourceType().getRank()};
  SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
      rewriter, loc, tensor::getMixedSizes(rewriter, loc, op.getSource()));
  SmallVector<Value> zeros(sizes.size(),
                           arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(sizes.size(),
                          arith::ConstantIndexOp::create(rewriter, loc, 1));
  scf::LoopNest nest = scf::buildLoopNest(
      rewriter, loc, zeros, sizes, ones, op.getDest(),
      [&](OpBuilder &builder, Location, ValueRange point, ValueRange carried) {
        Value element =
            tensor::ExtractOp::create(builder, loc, op.getSource(), point);
        return scf::ValueVector{
            tensor::InsertOp::create(builder, loc, element, carried.front(),
                                     slicing.locate(builder, loc, point))};
      });
  rewriter.replaceOp(op, nest.results);
}

struct LowerGathersPass final : impl::LowerGathersPassBase<LowerGathersPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation()->walk([&](Operation *op) {
      rewriter.setInsertionPoint(op);
      if (auto gather = dyn_cast<tensor::GatherOp>(op))
        lower(rewriter, gather);
      else if (auto scatter = dyn_cast<tensor::ScatterOp>(op))
        lower(rewriter, scatter);
    });
  }
};

} // namespace
} // namespace hilt
