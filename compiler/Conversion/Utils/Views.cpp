#include "compiler/Conversion/Utils/Views.h"

#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::offload {

Value allocateScratchpad(ImplicitLocOpBuilder &builder, ArrayRef<int64_t> shape,
                         Type element) {
  return memref::AllocOp::create(builder,
                                 device::getScratchpadType(shape, element));
}

Value viewPart(ImplicitLocOpBuilder &builder, Value whole,
               ArrayRef<OpFoldResult> sizes, unsigned dimension,
               OpFoldResult first) {
  SmallVector<OpFoldResult> offsets(sizes.size(), builder.getIndexAttr(0));
  offsets[dimension] = first;
  const SmallVector<OpFoldResult> strides(sizes.size(),
                                          builder.getIndexAttr(1));
  return memref::SubViewOp::create(builder, whole, offsets, sizes, strides);
}

} // namespace hilt::offload
