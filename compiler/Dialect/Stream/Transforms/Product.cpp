#include "compiler/Dialect/Stream/Transforms/Product.h"

namespace hilt::stream {

static int64_t countVectorBytes(const Product &product) {
  return product.depth +
         product.blocksDown * product.columns * int64_t{sizeof(int32_t)};
}

Product::Product(StageOp stage) {
  const Walk weights = stage.getInputWalk(1);
  int64_t vectors = 1;
  for (auto [loop, size] : llvm::enumerate(stage.getSizes())) {
    if (stage.isReduction(loop)) {
      depthLoops.push_back(loop);
      depth *= size;
    } else if (weights.strides[loop] != 0) {
      columnLoops.push_back(loop);
      columns *= size;
    } else {
      vectorLoops.push_back(loop);
      vectors *= loop == 0 ? static_cast<int64_t>(stage.getStep()) : size;
    }
  }
  const MachineAttr machine = stage.getMachine();
  blocksDown = llvm::divideCeilSigned(depth, machine.getCrossbarRows());
  blocksAcross = llvm::divideCeilSigned(columns, machine.getCrossbarColumns());
  replicas = machine.getCrossbars() / (blocksDown * blocksAcross);

  // Larger batches repay no more of a fence, and overlap less.
  constexpr int64_t BatchBytes = 8192;
  const int64_t room = std::min(BatchBytes, machine.getScratchpadBytes() / 16);
  batch = std::clamp<int64_t>(room / countVectorBytes(*this), 1, vectors);
}

int64_t Product::countBytes() const {
  return depth * columns + 2 * batch * countVectorBytes(*this);
}

} // namespace hilt::stream
