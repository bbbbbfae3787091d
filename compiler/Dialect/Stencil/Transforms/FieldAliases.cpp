#include "compiler/Dialect/Stencil/Transforms/FieldAliases.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace hilt::stencil {

/// The operation that has `value` as a result or as a block argument.
static Operation *getOwner(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

/// Looks through everything that only gives memory another name.
static Value stripViews(Value value) {
  for (;;) {
    Operation *owner = getOwner(value);
    auto arg = dyn_cast<BlockArgument>(value);
    if (arg && isa<ApplyOp>(owner))
      value = owner->getOperand(arg.getArgNumber());
    else if (auto view = value.getDefiningOp<ViewLikeOpInterface>())
      value = view.getViewSource();
    else if (isa<CastOp, ExternalLoadOp, UnrealizedConversionCastOp>(owner) &&
             owner->getNumOperands() == 1)
      value = owner->getOperand(0);
    else
      return value;
  }
}

/// The values that control flow chooses `value` from, if it is such a choice.
/// Two values with one owner always take the same side.
static std::optional<std::array<Value, 2>> getChoices(Value value) {
  Operation *owner = getOwner(value);
  auto result = dyn_cast<OpResult>(value);
  if (auto loop = dyn_cast<scf::ForOp>(owner)) {
    unsigned i = result ? result.getResultNumber()
                        : cast<BlockArgument>(value).getArgNumber() - 1;
    return {{loop.getInitArgs()[i], loop.getYieldedValues()[i]}};
  }
  if (auto branch = dyn_cast<scf::IfOp>(owner))
    return {{branch.thenYield().getOperand(result.getResultNumber()),
             branch.elseYield().getOperand(result.getResultNumber())}};
  if (auto select = dyn_cast<arith::SelectOp>(owner))
    return {{select.getTrueValue(), select.getFalseValue()}};
  return std::nullopt;
}

static bool isAllocation(Value value) {
  Operation *op = value.getDefiningOp();
  return op && hasEffect<MemoryEffects::Allocate>(op, value);
}

static bool isPublicArgument(Value value) {
  auto function = dyn_cast<FunctionOpInterface>(getOwner(value));
  return function && function.isPublic() &&
         llvm::is_contained(function.getArguments(), value);
}

static bool isDefinedBefore(Value a, Value b, const DominanceInfo &dominance) {
  Operation *op = b.getDefiningOp();
  return dominance.properlyDominates(a, op ? op : &b.getParentBlock()->front());
}

// Traces the two values back together, always replacing the later one by what
// it is chosen from. A pair that is met again adds nothing, and this is what
// proves the permuted fields of a loop distinct: by induction over its trips.
bool mayAlias(Value a, Value b) {
  DominanceInfo dominance;
  SetVector<std::pair<Value, Value>> pairs;
  auto add = [&](Value x, Value y) {
    pairs.insert({stripViews(x), stripViews(y)});
  };
  add(a, b);
  for (unsigned i = 0; i < pairs.size(); ++i) {
    auto [earlier, later] = pairs[i];
    if (earlier == later)
      return true;
    if (isPublicArgument(earlier) && isPublicArgument(later))
      continue;
    if (!isDefinedBefore(earlier, later, dominance))
      std::swap(earlier, later);
    bool together = getOwner(earlier) == getOwner(later);
    if (!together && !isDefinedBefore(earlier, later, dominance))
      return true;
    if (isAllocation(later))
      continue;
    std::optional<std::array<Value, 2>> choices = getChoices(later);
    if (!choices)
      return true;
    for (auto [side, choice] : llvm::enumerate(*choices))
      add(together ? (*getChoices(earlier))[side] : earlier, choice);
  }
  return false;
}

/// The points that `effect` concerns, if it is that of an apply on one of its
/// fields.
static std::optional<Box> getRange(Operation *op,
                                   MemoryEffects::EffectInstance &effect) {
  auto apply = dyn_cast<ApplyOp>(op);
  std::optional<Box> range = apply ? apply.getRange() : std::nullopt;
  if (!range || isa<MemoryEffects::Write>(effect.getEffect()))
    return range;
  return apply.getFootprintOnArg(
      effect.getEffectValue<OpOperand *>()->getOperandNumber(), *range);
}

static bool mayAffect(Operation *root, Value field,
                      const std::optional<Box> &range, bool countReads) {
  auto affects = [&](Operation *op, MemoryEffects::EffectInstance &effect) {
    if (isa<MemoryEffects::Allocate>(effect.getEffect()) ||
        (isa<MemoryEffects::Read>(effect.getEffect()) && !countReads))
      return false;
    Value memory = effect.getValue();
    if (memory != field)
      return !memory || mayAlias(memory, field);
    std::optional<Box> touched = getRange(op, effect);
    return !range || !touched || range->overlaps(*touched);
  };
  auto visit = [&](Operation *op) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    if (auto interface = dyn_cast<MemoryEffectOpInterface>(op))
      interface.getEffects(effects);
    else if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
      return WalkResult::interrupt();
    for (MemoryEffects::EffectInstance &effect : effects)
      if (affects(op, effect))
        return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return root->walk(visit).wasInterrupted();
}

bool mayWrite(Operation *op, Value field, const std::optional<Box> &range) {
  return mayAffect(op, field, range, /*countReads=*/false);
}

bool mayTouch(Operation *op, Value field, const std::optional<Box> &range) {
  return mayAffect(op, field, range, /*countReads=*/true);
}

} // namespace hilt::stencil
