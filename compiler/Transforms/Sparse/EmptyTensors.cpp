#include "compiler/Transforms/Sparse/EmptyTensors.h"

#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using bufferization::AllocTensorOp;
using sparse_tensor::ConvertOp;

namespace hilt {

bool hasNoEntries(Value tensor) {
  Operation *definer = tensor.getDefiningOp();
  if (!definer)
    return false;
  return TypeSwitch<Operation *, bool>(definer)
      .Case([](tensor::EmptyOp) { return true; })
      .Case([](AllocTensorOp alloc) { return !alloc.getCopy(); })
      .Case([](tensor::CastOp cast) { return hasNoEntries(cast.getSource()); })
      .Case([](linalg::FillOp fill) { return isUniformlyZero(fill.value()); })
      .Case([](ConvertOp convert) {
        return isUniformlyZero(convert.getSource());
      })
      .Default(false);
}

void makeEmpty(RewriterBase &rewriter, OpOperand &use) {
  rewriter.setInsertionPoint(use.getOwner());
  Value old = use.get();
  SmallVector<Value> sizes;
  if (auto empty = old.getDefiningOp<tensor::EmptyOp>())
    sizes = empty.getDynamicSizes();
  else if (auto alloc = old.getDefiningOp<AllocTensorOp>();
           alloc && !alloc.getCopy())
    sizes = alloc.getDynamicSizes();
  else
    sizes = tensor::createDynamicDimValues(rewriter, old.getLoc(), old);
  use.set(AllocTensorOp::create(rewriter, old.getLoc(),
                                cast<RankedTensorType>(old.getType()), sizes));
}

} // namespace hilt
