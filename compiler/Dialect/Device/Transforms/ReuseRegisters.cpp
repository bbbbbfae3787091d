#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_REUSEREGISTERSPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// Code that is out of sight may write any register.
bool mayWriteAny(Operation *op) {
  return isa<BarrierOp, LaunchFuncOp, CallOpInterface>(op);
}

/// How often each register is set within `root`, or nothing if that is unknown.
std::optional<DenseMap<uint32_t, unsigned>> countWrites(Operation *root) {
  DenseMap<uint32_t, unsigned> writes;
  WalkResult result = root->walk([&](Operation *op) {
    if (auto configure = dyn_cast<ConfigureOp>(op))
      ++writes[configure.getAddress()];
    return mayWriteAny(op) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted() ? std::nullopt : std::optional(writes);
}

void hoistInvariants(LoopLikeOpInterface loop) {
  if (!isa<scf::ForOp, scf::WhileOp>(loop))
    return;
  std::optional<DenseMap<uint32_t, unsigned>> writes = countWrites(loop);
  if (!writes)
    return;
  for (auto configure : llvm::make_early_inc_range(
           loop.getLoopRegions().back()->getOps<ConfigureOp>()))
    if (writes->lookup(configure.getAddress()) == 1 &&
        loop.isDefinedOutsideOfLoop(configure.getValue()))
      configure->moveBefore(loop);
}

/// The value that each register is known to hold.
using Held = DenseMap<uint32_t, Value>;

void forgetWrites(Operation *op, Held &held) {
  std::optional<DenseMap<uint32_t, unsigned>> writes = countWrites(op);
  if (!writes)
    return held.clear();
  for (uint32_t address : llvm::make_first_range(*writes))
    held.erase(address);
}

void dropRedundant(Block &block, Held held) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (auto configure = dyn_cast<ConfigureOp>(op)) {
      if (std::exchange(held[configure.getAddress()], configure.getValue()) ==
          configure.getValue())
        configure.erase();
      continue;
    }
    // A branch starts from what was held before it. Any other region may
    // repeat.
    if (!isa<scf::IfOp>(op))
      forgetWrites(&op, held);
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        dropRedundant(inner, region.hasOneBlock() ? held : Held());
    if (isa<scf::IfOp>(op))
      forgetWrites(&op, held);
  }
}

struct ReuseRegistersPass final
    : impl::ReuseRegistersPassBase<ReuseRegistersPass> {
  void runOnOperation() override {
    getOperation()->walk(hoistInvariants);
    for (Region &region : getOperation()->getRegions())
      for (Block &block : region)
        dropRedundant(block, Held());
  }
};

} // namespace
} // namespace hilt::device
