#include "compiler/Conversion/LinalgToDevice/Slots.h"

#include "compiler/Conversion/Utils/LaunchBuilder.h"
#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::offload {

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

Slots::Slots(ImplicitLocOpBuilder &builder, int64_t count, Layout layout,
             Type element)
    : builder(&builder), count(count), layout(std::move(layout)),
      buffer(allocateScratchpad(builder, {count * this->layout.elements},
                                element)) {}

int64_t Slots::countBytes(int64_t count, const Layout &layout,
                          int64_t elementBytes) {
  return llvm::divideCeilSigned(countPoints({count, layout.elements}) *
                                    elementBytes,
                                device::BufferAlignment) *
         device::BufferAlignment;
}

Value Slots::view(Index slot, ArrayRef<Span> box,
                  ArrayRef<unsigned> dimensions) const {
  SmallVector<Index> sizes;
  SmallVector<int64_t> strides;
  for (const unsigned loop : dimensions) {
    sizes.push_back(box[loop].size);
    strides.push_back(layout.strides[loop]);
  }
  return view(slot, {*builder, 0}, sizes, strides);
}

Value Slots::view(Index slot, Index offset, ArrayRef<Index> sizes,
                  ArrayRef<int64_t> strides) const {
  return memref::ReinterpretCastOp::create(
      *builder, buffer, (getOffset(slot) + offset).getMixed(), getMixed(sizes),
      getAsIndexOpFoldResult(builder->getContext(), strides));
}

void Slots::copyTo(const Slots &target, Index slot, ArrayRef<Span> box,
                   ArrayRef<unsigned> dimensions) const {
  Value source = view(slot, box, dimensions);
  linalg::CopyOp::create(*builder, source, target.view(slot, box, dimensions));
}

//===----------------------------------------------------------------------===//
// Staging
//===----------------------------------------------------------------------===//

Staging::Staging(ImplicitLocOpBuilder &builder, int64_t count,
                 const Footprint &footprint, Cursor origin, Type element)
    : Slots(builder, count, footprint.getLayout(), element), builder(builder),
      footprint(footprint), origin(std::move(origin)) {}

void Staging::load(Index slot, ArrayRef<Span> box) const {
  Value source = viewGlobal(box);
  device::CopyOp::create(builder, source, viewLocal(slot, box), LoadChannel);
}

void Staging::store(Index slot, ArrayRef<Span> box) const {
  Value source = viewLocal(slot, box);
  device::CopyOp::create(builder, source, viewGlobal(box), StoreChannel);
}

} // namespace hilt::offload
