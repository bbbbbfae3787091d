#include "compiler/Conversion/StencilToDevice/Blocks.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::halo {

Blocks::Blocks(device::LaunchOp launch) {
  launch.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto block = dyn_cast<BlockOp>(op))
      layouts[block.getField()] = block;
    auto loop = dyn_cast<scf::ForOp>(op);
    if (!loop)
      return;
    for (OpOperand &init : loop.getInitArgsMutable()) {
      if (BlockOp block = lookup(init.get())) {
        layouts[loop.getTiedLoopRegionIterArg(&init)] = block;
        layouts[loop.getTiedLoopResult(&init)] = block;
      }
    }
  });
}

Placement Blocks::place(ImplicitLocOpBuilder &builder, Value field,
                        const TileBox &cell) {
  BlockOp block = lookup(field);
  casts.push_back(UnrealizedConversionCastOp::create(
      builder, block.getBufferType(), field));
  TileBox held = cell.grow(block.getGhosts()).project(block.getAxes());
  return {casts.back().getResult(0), held.intersect(block.getWindow()).lower};
}

void Blocks::replaceWithBuffers() {
  for (auto [field, block] : layouts)
    if (field != block.getField())
      field.setType(block.getBufferType());
  for (auto [field, block] : layouts) {
    if (field.getDefiningOp() != block)
      continue;
    ImplicitLocOpBuilder builder(block.getLoc(), block);
    field.replaceAllUsesWith(
        memref::AllocOp::create(builder, block.getBufferType()));
    block.erase();
  }
  for (UnrealizedConversionCastOp cast : casts) {
    cast.replaceAllUsesWith(cast.getInputs());
    cast.erase();
  }
}

} // namespace hilt::halo
