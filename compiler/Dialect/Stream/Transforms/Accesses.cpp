#include "compiler/Dialect/Stream/Transforms/Accesses.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/FieldAliases.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::stream {

/// Whether `op` gives another name to the memory of its first operand.
static bool keepsOffsets(Operation *op) {
  return isa<ViewLikeOpInterface, stencil::CastOp, stencil::ExternalLoadOp,
             UnrealizedConversionCastOp>(op) &&
         !isa<memref::ViewOp>(op);
}

Value getStorage(Value buffer) {
  while (Operation *op = buffer.getDefiningOp()) {
    if (!keepsOffsets(op))
      break;
    buffer = op->getOperand(0);
  }
  return buffer;
}

Value getWholeMemRef(Value view) {
  Operation *op = view.getDefiningOp();
  while (op && keepsOffsets(op) &&
         isa<MemRefType>(op->getOperand(0).getType())) {
    view = op->getOperand(0);
    op = view.getDefiningOp();
  }
  return view;
}

static bool isConstant(Value buffer) {
  auto get = getStorage(buffer).getDefiningOp<memref::GetGlobalOp>();
  return get && SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                    get, get.getNameAttr())
                    .getConstant();
}

Access Access::of(ReadOp read) {
  const auto first = static_cast<int64_t>(read.getOffset());
  return {read, read.getBuffer(), {first, first + read.getType().getLength()}};
}

Access Access::of(WriteOp write) {
  return {write, write.getBuffer(),
          getWalk(write.getLayout()).getRange(write.getSizes())};
}

bool Access::sharesStorage(const Access &other) const {
  return getStorage(buffer) == getStorage(other.buffer) &&
         getElementType(buffer) == getElementType(other.buffer);
}

bool Access::conflictsWith(const Access &other) const {
  if (!isWrite() && !other.isWrite())
    return false;
  if (sharesStorage(other))
    return range.overlaps(other.range);
  return stencil::mayAlias(buffer, other.buffer) && !isConstant(buffer) &&
         !isConstant(other.buffer);
}

StageOp Access::getStage() const {
  if (auto write = dyn_cast<WriteOp>(op))
    return write.getFifo().getProducer();
  if (auto read = dyn_cast<ReadOp>(op))
    return read.getFifo().getConsumer();
  return cast<StageOp>(op);
}

SmallVector<Access> getAccesses(GraphOp graph) {
  SmallVector<Access> accesses;
  for (Operation &op : graph.getOps()) {
    if (auto read = dyn_cast<ReadOp>(op))
      accesses.push_back(Access::of(read));
    else if (auto write = dyn_cast<WriteOp>(op))
      accesses.push_back(Access::of(write));
    else if (auto stage = dyn_cast<StageOp>(op))
      for (auto [buffer, range] : stage.getLoadedRanges())
        accesses.push_back({stage, buffer, range});
  }
  return accesses;
}

bool canShareReader(const Access &a, const Access &b) {
  return a.sharesStorage(b) &&
         2 * a.range.countCommon(b.range) >=
             std::min(a.range.getLength(), b.range.getLength());
}

bool conflictsWith(GraphOp graph, Operation *op) {
  return !isMemoryEffectFree(op) &&
         llvm::any_of(getAccesses(graph), [&](const Access &access) {
           return access.isWrite() ? stencil::mayTouch(op, access.buffer)
                                   : stencil::mayWrite(op, access.buffer) &&
                                         !isConstant(access.buffer);
         });
}

bool isNeverRead(Value buffer) {
  Value storage = getStorage(buffer);
  Operation *definer = storage.getDefiningOp();
  if (!definer || !hasEffect<MemoryEffects::Allocate>(definer, storage))
    return false;
  SmallVector<Value> names{storage};
  while (!names.empty())
    for (Operation *user : names.pop_back_val().getUsers()) {
      if (keepsOffsets(user))
        llvm::append_range(names, user->getResults());
      else if (!isa<WriteOp, memref::DeallocOp>(user))
        return false;
    }
  return true;
}

} // namespace hilt::stream
