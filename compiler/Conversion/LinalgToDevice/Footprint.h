// The elements of an operand that a box touches, and their place in a
// scratchpad.
#pragma once

#include "compiler/Conversion/Utils/Boxes.h"

namespace hilt::offload {

/// Where a buffer has the element of each point of a box.
struct Layout {
  /// Packs the loops of `order`, outermost first. Others get a stride of 0.
  static Layout pack(llvm::ArrayRef<int64_t> shape,
                     llvm::ArrayRef<unsigned> order);

  bool operator==(const Layout &) const = default;

  int64_t elements = 1;
  /// For each loop, in elements; 0 if the box has one iteration of it.
  llvm::SmallVector<int64_t> strides;
};

/// What the DMA moves for one operand of a box. An element that several points
/// share, as under a window, is moved and held once. It builds no IR until it
/// is asked for a view, so planners can try many. `loops` must outlive it.
class Footprint {
public:
  /// For an operand that is only read. It spans short gaps, which cost less
  /// than a new run.
  static Footprint forReading(llvm::ArrayRef<Loop> loops,
                              llvm::ArrayRef<int64_t> shape, unsigned operand,
                              int64_t elementBytes);
  /// For one that is written, and wherever no byte is to move in vain.
  static Footprint withoutGaps(llvm::ArrayRef<Loop> loops,
                               llvm::ArrayRef<int64_t> shape, unsigned operand);

  const Layout &getLayout() const { return layout; }
  /// The contiguous runs of a box that is not cut short.
  int64_t countRuns() const { return layout.elements / axes.front().extent; }

  /// The two ends of the copy for `box`, which have one shape.
  mlir::Value viewGlobal(mlir::ImplicitLocOpBuilder &builder,
                         const Cursor &origin, llvm::ArrayRef<Span> box) const;
  mlir::Value viewLocal(mlir::ImplicitLocOpBuilder &builder, mlir::Value buffer,
                        Index offset, llvm::ArrayRef<Span> box) const;

private:
  /// A dimension of the copy. The first is contiguous.
  struct Axis {
    /// Its stride in global memory, if that is static and positive.
    std::optional<int64_t> pitch;
    int64_t extent = 1;
    /// The loops that move along it, each with its step.
    llvm::SmallVector<std::pair<unsigned, int64_t>, 2> steps;
  };

  Footprint(llvm::ArrayRef<Loop> loops, llvm::ArrayRef<int64_t> shape,
            unsigned operand, std::optional<int64_t> longestGap);
  llvm::SmallVector<Index> getSizes(mlir::ImplicitLocOpBuilder &builder,
                                    llvm::ArrayRef<Span> box) const;

  llvm::ArrayRef<Loop> loops;
  unsigned operand;
  llvm::SmallVector<Axis, 3> axes;
  Layout layout;
};

} // namespace hilt::offload
