#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_OUTLINELAUNCHESPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

bool isCheapToRepeat(Operation *op) {
  return isPure(op) &&
         (op->getNumOperands() == 0 || isa<ViewLikeOpInterface>(op));
}

/// Returns the values from above that have become arguments of the region.
/// Upstream's makeRegionIsolatedFromAbove() misses uses in nested regions.
SmallVector<Value> isolate(Region &region) {
  SetVector<Value> used;
  getUsedValuesDefinedAbove(region, used);
  SmallVector<Value> captures;
  while (!used.empty()) {
    Value outside = used.pop_back_val();
    Operation *definer = outside.getDefiningOp();
    if (!definer || !isCheapToRepeat(definer)) {
      captures.push_back(outside);
      replaceAllUsesInRegionWith(
          outside, region.addArgument(outside.getType(), outside.getLoc()),
          region);
      continue;
    }
    Operation *copy = OpBuilder::atBlockBegin(&region.front()).clone(*definer);
    replaceAllUsesInRegionWith(
        outside, copy->getResult(cast<OpResult>(outside).getResultNumber()),
        region);
    used.insert_range(definer->getOperands());
  }
  return captures;
}

void outline(LaunchOp launch, SymbolTable &symbols) {
  IRRewriter rewriter(launch);
  Region &region = launch.getRegion();
  SmallVector<Value> captures = isolate(region);

  auto function = func::FuncOp::create(
      launch.getLoc(), "launch",
      rewriter.getFunctionType(region.getArgumentTypes(), {}));
  function.setPrivate();
  symbols.insert(function);
  function.getBody().takeBody(region);
  rewriter.setInsertionPointToEnd(&function.front());
  func::ReturnOp::create(rewriter, launch.getLoc());

  rewriter.setInsertionPoint(launch);
  rewriter.replaceOpWithNewOp<LaunchFuncOp>(launch, function.getName(),
                                            launch.getColumns(),
                                            launch.getRows(), captures);
}

struct OutlineLaunchesPass final
    : impl::OutlineLaunchesPassBase<OutlineLaunchesPass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    SmallVector<LaunchOp> launches;
    getOperation().walk([&](LaunchOp launch) { launches.push_back(launch); });
    for (LaunchOp launch : launches)
      outline(launch, symbols);
  }
};

} // namespace
} // namespace hilt::device
