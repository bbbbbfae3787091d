#include "compiler/Conversion/Utils/Overlaps.h"

#include "compiler/Conversion/Utils/Slices.h"
#include "compiler/Transforms/Aliases.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace hilt::offload {

/// What tells the storage that `buffer` starts from all other storage, or null
/// if that is unknown.
static const void *identifyStorage(Value buffer) {
  if (auto global = buffer.getDefiningOp<memref::GetGlobalOp>())
    return global.getNameAttr().getAsOpaquePointer();
  if (Operation *definer = buffer.getDefiningOp())
    return hasEffect<MemoryEffects::Allocate>(definer, buffer)
               ? buffer.getAsOpaquePointer()
               : nullptr;
  Block *block = buffer.getParentBlock();
  auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
  return function && function.isPublic() && block->isEntryBlock()
             ? buffer.getAsOpaquePointer()
             : nullptr;
}

/// All the storage that `view` may lie in.
static SmallVector<const void *> findStorage(const BufferViewFlowAnalysis &flow,
                                             Value view) {
  SmallVector<const void *> storage =
      llvm::map_to_vector(getOrigins(flow, view), identifyStorage);
  if (storage.empty())
    storage.push_back(nullptr);
  return storage;
}

static Value skipViews(Value value) {
  auto view = dyn_cast<MemrefValue>(value);
  return view ? memref::skipViewLikeOps(view) : value;
}

/// Whether `view` is of a buffer that was allocated after that of `other` was
/// at hand, as is a loop's new result beside the one that it was handed.
static bool isYounger(Value view, Value other) {
  auto allocation = skipViews(view).getDefiningOp<memref::AllocOp>();
  return allocation &&
         DominanceInfo().properlyDominates(skipViews(other), allocation);
}

/// The loop that has `a` and `b` as two arguments and swaps them, or null.
static scf::ForOp findSwappingLoop(Value a, Value b) {
  auto loop = dyn_cast<scf::ForOp>(a.getParentBlock()->getParentOp());
  auto becomes = [&](Value now, Value next) {
    auto argument = dyn_cast<BlockArgument>(now);
    OpOperand *yielded =
        argument ? loop.getTiedLoopYieldedValue(argument) : nullptr;
    return yielded && yielded->get() == next;
  };
  return loop && a != b && becomes(a, b) && becomes(b, a) ? loop : nullptr;
}

bool Overlaps::mayOverlap(Value a, Value b) const {
  if (isYounger(a, b) || isYounger(b, a) || areDisjointSlices(a, b))
    return false;
  if (scf::ForOp loop = findSwappingLoop(skipViews(a), skipViews(b))) {
    auto getFirst = [&](Value view) {
      return loop.getTiedLoopInit(cast<BlockArgument>(skipViews(view)))->get();
    };
    return mayOverlap(getFirst(a), getFirst(b));
  }
  const SmallVector<const void *> ofB = findStorage(flow, b);
  return llvm::is_contained(ofB, nullptr) ||
         llvm::any_of(findStorage(flow, a), [&](const void *storage) {
           return !storage || llvm::is_contained(ofB, storage);
         });
}

/// Whether `op` may have an effect of one of these kinds on `buffer`.
template <typename... Effects>
static bool mayAffect(Operation *op, Value buffer, const Overlaps &overlaps) {
  auto effects = getEffectsRecursively(op);
  return !effects ||
         llvm::any_of(*effects, [&](MemoryEffects::EffectInstance &effect) {
           Value affected = effect.getValue();
           return isa<Effects...>(effect.getEffect()) &&
                  (!affected || overlaps.mayOverlap(affected, buffer));
         });
}

bool Overlaps::mayAccess(Operation *op, Value buffer) const {
  return mayAffect<MemoryEffects::Read, MemoryEffects::Write>(op, buffer,
                                                              *this);
}

bool Overlaps::mayChangeBetween(Operation *first, Operation *last,
                                Value buffer) const {
  return std::any_of(
      std::next(first->getIterator()), last->getIterator(), [&](Operation &op) {
        return mayAffect<MemoryEffects::Write, MemoryEffects::Free>(&op, buffer,
                                                                    *this);
      });
}

} // namespace hilt::offload
