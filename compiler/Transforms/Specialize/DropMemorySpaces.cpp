#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_DROPMEMORYSPACESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// The space that `op` asks for, if it makes a buffer.
Attribute getRequestedSpace(Operation *op) {
  if (auto alloc = dyn_cast<bufferization::AllocTensorOp>(op))
    return alloc.getMemorySpaceAttr();
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return global.getType().getMemorySpace();
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return cast<MemRefType>(op->getResult(0).getType()).getMemorySpace();
  return {};
}

/// Says where a buffer that asks for `space` will lie, if it can lie anywhere.
LogicalResult reportSpace(Location loc, Attribute space) {
  if (isa_and_present<device::StreamAttr>(space))
    return emitError(loc) << space << " is a FIFO, and holds no buffer";
  if (auto number = dyn_cast_if_present<IntegerAttr>(space);
      space && !(number && number.getValue().isZero()))
    emitRemark(loc) << "the buffer lies in global memory, not in space "
                    << space << "; each tile stages the part that it works on";
  return success();
}

LogicalResult reportSpaces(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op);
      function && !function.isExternal())
    for (BlockArgument argument : function.getArguments())
      if (auto type = dyn_cast<BaseMemRefType>(argument.getType());
          type && failed(reportSpace(argument.getLoc(), type.getMemorySpace())))
        return failure();
  return reportSpace(op->getLoc(), getRequestedSpace(op));
}

struct DropMemorySpacesPass final
    : impl::DropMemorySpacesPassBase<DropMemorySpacesPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (module.walk([](device::LaunchOp) { return WalkResult::interrupt(); })
            .wasInterrupted())
      return markAllAnalysesPreserved();

    if (module.walk([](Operation *op) { return WalkResult(reportSpaces(op)); })
            .wasInterrupted())
      return signalPassFailure();

    module.walk(
        [](bufferization::AllocTensorOp op) { op.removeMemorySpaceAttr(); });
    AttrTypeReplacer replacer;
    replacer.addReplacement([](BaseMemRefType type) -> Type {
      return *type.clonePtrWith({}, std::nullopt);
    });
    replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                          /*replaceLocs=*/false,
                                          /*replaceTypes=*/true);
  }
};

} // namespace
} // namespace hilt
