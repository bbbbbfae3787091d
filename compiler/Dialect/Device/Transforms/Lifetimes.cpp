#include "compiler/Dialect/Device/Transforms/Lifetimes.h"

#include "compiler/Transforms/Aliases.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::device {

static UnitSet getAllUnits() {
  UnitSet units = UnitSet::vector() | UnitSet::crossbars();
  for (unsigned channel : llvm::seq(regmap::NumDmaChannels))
    units = units | UnitSet::channel(channel);
  return units;
}

/// The units that may still use a buffer once `user` has returned.
static UnitSet getQueues(Operation *user) {
  return TypeSwitch<Operation *, UnitSet>(user)
      .Case<CopyOp, DmaOp>(
          [](auto transfer) { return UnitSet::channel(transfer.getChannel()); })
      .Case<VectorOp, MoveOp, GatherOp, linalg::LinalgOp>(
          [](auto) { return UnitSet::vector(); })
      .Case<CrossbarProgramOp, CrossbarMultiplyOp>(
          [](auto) { return UnitSet::crossbars(); })
      .Case([](memref::LoadOp load) {
        return load->getParentOfType<linalg::LinalgOp>() ? UnitSet::vector()
                                                         : UnitSet();
      })
      .Case([](memref::StoreOp) { return UnitSet(); })
      .Default(getAllUnits());
}

/// Other tiles write the target of such a copy whenever they get there.
static bool isWrittenByPeers(OpOperand &use) {
  return TypeSwitch<Operation *, bool>(use.getOwner())
      .Case<CopyOp, DmaOp>([&](auto transfer) {
        return transfer.getPeers() && &use == &transfer.getTargetMutable();
      })
      .Default(false);
}

/// Whether `user` hands the buffer's address to something that no fence covers.
static bool letsAddressEscape(Operation *user) {
  return isa<StreamOpenOp, memref::ExtractAlignedPointerAsIndexOp,
             CallOpInterface>(user);
}

/// Whether `user` at most gives the buffer another name.
static bool leavesContentsAlone(Operation *user) {
  return isa<memref::DeallocOp, scf::ForOp, scf::WhileOp>(user) ||
         user->hasTrait<OpTrait::IsTerminator>() ||
         (!isa<linalg::LinalgOp>(user) && isMemoryEffectFree(user));
}

Lifetimes::Lifetimes(LaunchOp launch) : launch(launch), flow(launch) {
  number(launch);
}

void Lifetimes::number(Operation *op) {
  const unsigned first = nextPosition++;
  if (auto fence = dyn_cast<FenceOp>(op))
    fences[op->getBlock()].emplace_back(first, fence.getUnits());
  else if (isa<BarrierOp>(op))
    fences[op->getBlock()].emplace_back(first, getAllUnits());
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      number(&inner);
  spans[op] = {first, nextPosition++};
}

/// Goes outwards from `user`, at least to the block that allocates the buffer.
/// Only a fence in the same block, or in one around it, is sure to follow.
Span Lifetimes::getUse(Operation *user, Block *scope) const {
  Span span = spans.at(user);
  UnitSet busy = getQueues(user);
  bool isInScope = true;
  for (Operation *op = user; op != launch; op = op->getParentOp()) {
    if (auto found = fences.find(op->getBlock()); found != fences.end()) {
      const auto *fence = llvm::partition_point(found->second, [&](auto entry) {
        return entry.first < spans.at(op).last;
      });
      for (; fence != found->second.end() && busy != UnitSet(); ++fence) {
        span.last = std::max(span.last, fence->first);
        busy = busy.without(fence->second);
      }
    }
    isInScope &= op->getBlock() != scope;
    if (!isInScope && busy == UnitSet())
      break;

    // The next step of a loop may read the contents, or meet the work.
    Operation *parent = op->getParentOp();
    if (!isa<scf::IfOp, LaunchOp>(parent))
      span.include(spans.at(parent));
    else if (busy != UnitSet())
      span.last = std::max(span.last, spans.at(parent).last);
  }
  return span;
}

SmallVector<OpOperand *> Lifetimes::getUses(memref::AllocOp buffer) const {
  SmallVector<OpOperand *> uses;
  for (Value alias : getAliases(flow, buffer))
    llvm::append_range(uses, llvm::make_pointer_range(alias.getUses()));
  return uses;
}

Lifetime Lifetimes::get(memref::AllocOp buffer) const {
  const Span whole = spans.at(launch);
  Block *scope = buffer->getBlock();
  std::optional<Span> used;
  std::optional<unsigned> freed;
  unsigned born = spans.at(buffer).first;
  for (OpOperand *use : getUses(buffer)) {
    Operation *user = use->getOwner();
    const bool isInScope = user->getBlock() == scope;
    // A terminator hands the buffer out of its scope, and branches between
    // blocks do not follow the text.
    if ((isInScope && user->hasTrait<OpTrait::IsTerminator>()) ||
        !scope->findAncestorOpInBlock(*user))
      return {whole, whole};
    if (isa<memref::DeallocOp>(user) && isInScope && use->get() == buffer)
      freed = spans.at(user).first;
    if (isWrittenByPeers(*use))
      born = whole.first;
    if (isWrittenByPeers(*use) || letsAddressEscape(user)) {
      used = whole;
    } else if (!leavesContentsAlone(user)) {
      const Span span = getUse(user, scope);
      used = used.value_or(span);
      used->include(span);
    }
  }
  if (!freed && used)
    born = std::min(born, used->first);
  return {used.value_or(whole), {born, freed.value_or(whole.last)}};
}

} // namespace hilt::device
