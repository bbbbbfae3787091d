#include "compiler/Analysis/Writes.h"

#include "compiler/Analysis/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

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
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    return writesOrLeaks(user, buffer) ||
           llvm::any_of(user->getResults(), mayBeWritten);
  });
}

} // namespace hilt
