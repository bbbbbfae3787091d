#include "compiler/Conversion/SparseToDevice/Traversal.h"

using namespace mlir;

namespace hilt::sparse {

int64_t Operand::getLoopStride(unsigned loop) const {
  for (const Axis &axis : loops)
    if (axis.number == loop)
      return axis.stride;
  return 0;
}

int64_t Operand::countBlock() const {
  return llvm::product_of(llvm::map_range(loops, std::mem_fn(&Axis::size)));
}

int64_t Operand::countTable() const {
  return countBlock() * llvm::product_of(llvm::map_range(
                            coordinates, std::mem_fn(&Axis::size)));
}

Value Combiner::apply(ImplicitLocOpBuilder &builder, Value a, Value b) const {
  return builder.create(builder.getLoc(), name, {a, b}, a.getType())
      ->getResult(0);
}

} // namespace hilt::sparse
