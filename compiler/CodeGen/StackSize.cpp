#include "compiler/CodeGen/StackSize.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace hilt {

/// For the runtime's frames below the kernel and a launch, and above them.
constexpr uint64_t RuntimeStackBytes = 512;

static bool hidesStackUse(const Instruction &instruction) {
  if (const auto *alloca = dyn_cast<AllocaInst>(&instruction))
    return !alloca->isStaticAlloca();
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->isIndirectCall();
}

std::optional<uint64_t> getStackBytes(Module &module,
                                      const FrameSizes &frames) {
  CallGraph graph(module);
  DenseMap<const CallGraphNode *, uint64_t> depths;
  uint64_t kernel = 0;
  uint64_t launch = 0;
  // Callees come first.
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    const CallGraphNode *node = component->front();
    const Function *function = node->getFunction();
    if (component.hasCycle() ||
        (function && any_of(instructions(*function), hidesStackUse)))
      return std::nullopt;
    if (!function)
      continue;

    uint64_t depth = 0;
    for (const CallGraphNode::CallRecord &call : *node)
      depth = std::max(depth, depths.lookup(call.second));
    depth += frames.lookup(function);
    depths[node] = depth;
    // On tile (0, 0), the runtime calls a launch's body on top of the kernel.
    uint64_t &deepest = function->hasAddressTaken() ? launch : kernel;
    deepest = std::max(deepest, depth);
  }
  return kernel + launch + RuntimeStackBytes;
}

} // namespace hilt
