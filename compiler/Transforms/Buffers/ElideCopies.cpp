#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/Aliases.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_ELIDECOPIESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Works on the entry function, whose arguments are distinct buffers.
class CopyElision {
public:
  explicit CopyElision(func::FuncOp entry) : entry(entry), flow(entry) {}

  void run();

private:
  bool mayTouch(Value view, Operation *first, Operation *end) const;
  /// Each of these two says whether it has made `copy` needless.
  bool writeTargetDirectly(linalg::CopyOp copy, Value source, Value target);
  bool returnSource(linalg::CopyOp copy, Value source, Value target);

  func::FuncOp entry;
  /// Stays valid, for a buffer that goes has no views.
  BufferViewFlowAnalysis flow;
};

/// Whether an op from `first` to before `end`, which are in one block, may read
/// or write the buffer that `view` is part of.
bool CopyElision::mayTouch(Value view, Operation *first, Operation *end) const {
  Value root = memref::skipViewLikeOps(cast<MemrefValue>(view));
  func::FuncOp function = entry;
  if (!root.getDefiningOp<memref::AllocOp>() &&
      !llvm::is_contained(function.getArguments(), root))
    return true;
  for (Value alias : getAliases(flow, root))
    for (Operation *user : alias.getUsers())
      if (Operation *op = first->getBlock()->findAncestorOpInBlock(*user);
          op && !isa<ViewLikeOpInterface>(user) &&
          !op->isBeforeInBlock(first) && op->isBeforeInBlock(end))
        return true;
  return false;
}

///   before: linalg.exp ins(%x) outs(%temporary)
///           linalg.copy ins(%temporary) outs(%target)
///   after:  linalg.exp ins(%x) outs(%target)
bool CopyElision::writeTargetDirectly(linalg::CopyOp copy, Value source,
                                      Value target) {
  if (!source.getDefiningOp<memref::AllocOp>() ||
      source.getParentBlock() != copy->getBlock())
    return false;
  // Only linalg ops take a view of any layout in place of the temporary.
  Operation *first = copy;
  for (Operation *user : source.getUsers()) {
    if (!isa<linalg::LinalgOp>(user) || user->getBlock() != copy->getBlock() ||
        copy->isBeforeInBlock(user))
      return false;
    first = user->isBeforeInBlock(first) ? user : first;
  }
  if (mayTouch(target, first, copy))
    return false;

  // A view that is made later moves up to the first of them.
  const DominanceInfo dominance;
  auto isAtHand = [&](Value value) {
    return dominance.properlyDominates(value, first);
  };
  if (!isAtHand(target)) {
    auto view = target.getDefiningOp<memref::SubViewOp>();
    if (!view || !llvm::all_of(view->getOperands(), isAtHand))
      return false;
    view->moveBefore(first);
  }
  source.replaceAllUsesWith(target);
  return true;
}

/// A result need only be contiguous, wherever it lies.
///   before: linalg.copy ins(%rows) outs(%result)
///           return %result
///   after:  return %rows
bool CopyElision::returnSource(linalg::CopyOp copy, Value source,
                               Value target) {
  Operation *exit = copy->getBlock()->getTerminator();
  if (!entry.getBody().hasOneBlock() || !isa<func::ReturnOp>(exit) ||
      !target.getDefiningOp<memref::AllocOp>() ||
      !hasRowMajorPlace(cast<MemRefType>(source.getType())) ||
      !llvm::all_of(
          target.getUsers(),
          [&](Operation *user) { return user == copy || user == exit; }) ||
      mayTouch(source, copy->getNextNode(), exit))
    return false;
  target.replaceAllUsesWith(source);
  entry.setFunctionType(FunctionType::get(
      entry.getContext(), entry.getArgumentTypes(), exit->getOperandTypes()));
  return true;
}

void CopyElision::run() {
  entry.walk([&](linalg::CopyOp copy) {
    Value source = copy.getInputs().front();
    Value target = copy.getOutputs().front();
    auto from = dyn_cast<MemRefType>(source.getType());
    auto to = dyn_cast<MemRefType>(target.getType());
    if (from && to && from.getShape() == to.getShape() &&
        from.getElementType() == to.getElementType() &&
        from.getMemorySpace() == to.getMemorySpace() &&
        (returnSource(copy, source, target) ||
         writeTargetDirectly(copy, source, target)))
      copy.erase();
  });
}

struct ElideCopiesPass final : impl::ElideCopiesPassBase<ElideCopiesPass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();
    CopyElision(entry).run();
    entry.walk([](memref::AllocOp alloc) {
      if (alloc->use_empty())
        alloc.erase();
    });
  }
};

} // namespace
} // namespace hilt
