// Every temp first gets an intermediate field of its own, and every load, store
// and combine becomes a copy. That is plainly right; Copies then removes the
// copies one at a time, each under a local condition.

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/Copies.h"
#include "compiler/Dialect/Stencil/Transforms/Needs.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Iterators.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILBUFFERIZEPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

static Type getElementType(Value grid) {
  return cast<GridType>(grid.getType()).getElementType();
}

namespace {
class Bufferizer {
public:
  Bufferizer(MLIRContext *context, const Needs &needs)
      : rewriter(context), copies(rewriter), needs(needs) {}

  void run(Operation *root) {
    SmallVector<Operation *> ops;
    root->walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
        [&](Operation *op) {
          if (isa<ApplyOp, BufferOp, CombineOp, LoadOp, StoreOp>(op))
            ops.push_back(op);
        });
    for (Operation *op : ops) {
      rewriter.setInsertionPoint(op);
      TypeSwitch<Operation *>(op)
          .Case<ApplyOp, BufferOp, CombineOp, LoadOp, StoreOp>(
              [&](auto typed) { bufferize(typed); });
    }
    for (Operation *op : llvm::reverse(ops))
      rewriter.eraseOp(op);
    copies.finish();
    root->walk([&](ApplyOp apply) { pruneApply(rewriter, apply); });
  }

private:
  void bufferize(LoadOp load) {
    if (std::optional<Box> range = needs.lookup(load))
      homes[load] =
          copies.createSnapshot(load.getLoc(), load.getField(), *range);
  }

  void bufferize(StoreOp store) {
    copies.createCopy(store.getLoc(), homes.at(store.getTemp()),
                      store.getField(), store.getBounds());
  }

  void bufferize(BufferOp buffer) {
    Value home = homes.lookup(buffer.getTemp());
    if (isa<TempType>(buffer.getType())) {
      homes[buffer] = home;
      return;
    }
    Value field = AllocOp::create(rewriter, buffer.getLoc(), buffer.getType());
    copies.createCopy(buffer.getLoc(), home, field, *getBounds(field));
    rewriter.replaceAllUsesWith(buffer, field);
  }

  void bufferize(CombineOp combine) {
    for (OpResult result : combine.getResults()) {
      std::optional<Box> range = needs.lookup(result);
      if (!range)
        continue;
      Value home = copies.createIntermediate(combine.getLoc(), *range,
                                             getElementType(result));
      homes[result] = home;
      for (const CombineOp::Part &part : combine.getParts(result, *range))
        copies.createCopy(combine.getLoc(), homes.at(part.operand->get()), home,
                          part.range);
    }
  }

  /// An apply that has fields already is treated as if it loaded and stored
  /// them, which sorts out any overlap between them.
  void bufferize(ApplyOp old) {
    std::optional<Box> range =
        old.isBufferForm() ? old.getRange() : needs.lookup(old.getResult(0));
    if (!range)
      return;
    Location loc = old.getLoc();
    SmallVector<Value> args(old.getArgs());
    for (auto [i, arg] : llvm::enumerate(args)) {
      std::optional<Box> footprint = old.getFootprintOnArg(i, *range);
      if (footprint)
        arg = isa<TempType>(arg.getType())
                  ? homes.at(arg)
                  : copies.createSnapshot(loc, arg, *footprint);
    }

    SmallVector<Value> outs;
    SmallVector<Value> returned;
    for (auto [i, output] : llvm::enumerate(old.getOutputs())) {
      if (!old.isBufferForm() && output.use_empty())
        continue;
      outs.push_back(
          copies.createIntermediate(loc, *range, getElementType(output)));
      llvm::append_range(returned, old.getReturn().getTile(i));
      if (!old.isBufferForm())
        homes[output] = outs.back();
    }
    if (outs.empty())
      return;

    auto apply = ApplyOp::create(rewriter, loc, args, outs, *range);
    apply->setDiscardableAttrs(old->getDiscardableAttrDictionary());
    rewriter.modifyOpInPlace(
        old, [&] { old.getReturn().getValuesMutable().assign(returned); });
    rewriter.mergeBlocks(old.getBody(), apply.getBody(),
                         apply.getBody()->getArguments());
    // This drops the temps that are not accessed, before they are erased.
    pruneApply(rewriter, apply);
    for (auto [intermediate, field] : llvm::zip(outs, old.getOuts()))
      copies.createCopy(loc, intermediate, field, *range);
  }

  IRRewriter rewriter;
  Copies copies;
  const Needs &needs;
  /// The intermediate that holds each temp that is needed.
  DenseMap<Value, Value> homes;
};

struct Bufferize final : impl::StencilBufferizePassBase<Bufferize> {
  void runOnOperation() override {
    FailureOr<Needs> needs =
        Needs::compute(getOperation(), Needs::DeclaredBounds::Shrink);
    if (failed(needs))
      return signalPassFailure();
    Bufferizer(&getContext(), *needs).run(getOperation());
  }
};
} // namespace

} // namespace hilt::stencil
