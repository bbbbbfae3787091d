// Rings of scratchpad buffers, through which the boxes of an operand pass.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Footprint.h"

namespace hilt::offload {

/// A ring of slots in the scratchpad, each of which has room for a box.
class Slots {
public:
  Slots(mlir::ImplicitLocOpBuilder &builder, int64_t count, Layout layout,
        mlir::Type element);

  /// What such a ring takes of the scratchpad.
  static int64_t countBytes(int64_t count, const Layout &layout,
                            int64_t elementBytes);

  const Layout &getLayout() const { return layout; }
  mlir::Value getBuffer() const { return buffer; }
  /// Slot numbers wrap around.
  Index getOffset(Index slot) const { return slot % count * layout.elements; }

  /// A view with a dimension for each of the loops `dimensions`.
  mlir::Value view(Index slot, llvm::ArrayRef<Span> box,
                   llvm::ArrayRef<unsigned> dimensions) const;
  /// A view that starts `offset` elements into the slot.
  mlir::Value view(Index slot, Index offset, llvm::ArrayRef<Index> sizes,
                   llvm::ArrayRef<int64_t> strides) const;
  /// Queues a copy of the box into the same slot of `target`, on the vector
  /// unit.
  void copyTo(const Slots &target, Index slot, llvm::ArrayRef<Span> box,
              llvm::ArrayRef<unsigned> dimensions) const;

private:
  mlir::ImplicitLocOpBuilder *builder;
  int64_t count;
  Layout layout;
  mlir::Value buffer;
};

/// An operand whose footprints pass through slots.
class Staging : public Slots {
public:
  Staging(mlir::ImplicitLocOpBuilder &builder, int64_t count,
          const Footprint &footprint, Cursor origin, mlir::Type element);

  /// The same slots, for another operand whose footprint has the same layout.
  Staging reuseFor(const Footprint &other) const {
    Staging twin = *this;
    twin.footprint = other;
    return twin;
  }

  /// Queue a copy on LoadChannel, and on StoreChannel.
  void load(Index slot, llvm::ArrayRef<Span> box) const;
  void store(Index slot, llvm::ArrayRef<Span> box) const;

  mlir::Value viewGlobal(llvm::ArrayRef<Span> box) const {
    return footprint.viewGlobal(builder, origin, box);
  }
  mlir::Value viewLocal(Index slot, llvm::ArrayRef<Span> box) const {
    return footprint.viewLocal(builder, getBuffer(), getOffset(slot), box);
  }

private:
  mlir::ImplicitLocOpBuilder &builder;
  Footprint footprint;
  Cursor origin;
};

} // namespace hilt::offload
