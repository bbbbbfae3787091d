#include "compiler/Analysis/Writes.h"

#include "compiler/Analysis/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace hilt {

/// Whether `user` writes `buffer`, or lets it out of sight.
static bool writesOrLeaks(Operation *user, Value buffer) {
  auto interface = dyn_cast<MemoryEffectOpInterface>(user);
  if (!interface || user->hasTrait<OpTrait::IsTerminator>() ||
      isa<memref::ExtractAlignedPointerAsIndexOp>(user))
    return true;
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  return llvm::any_of(
      effects, [&](const MemoryEffects::EffectInstance &effect) {
        return isa<MemoryEffects::Write>(effect.getEffect()) &&
               (!effect.getValue() || effect.getValue() == buffer);
      });
}

bool mayBeWritten(Value buffer) {
  if (!isBuffer(buffer.getType()))
    return false;
  SetVector<Value> views;
  views.insert(buffer);
  for (size_t next = 0; next < views.size(); ++next) {
    Value view = views[next];
    for (Operation *user : view.getUsers()) {
      if (writesOrLeaks(user, view))
        return true;
      for (Value result : user->getResults())
        if (isBuffer(result.getType()))
          views.insert(result);
    }
  }
  return false;
}

} // namespace hilt
