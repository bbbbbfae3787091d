// The hardware that stencils are laid out on, and rough costs for choosing how.
#pragma once

#include "compiler/Conversion/StencilToDevice/Usage.h"
#include "compiler/Conversion/Utils/MeshCycles.h"
#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"
#include "compiler/Dialect/Device/Transforms/UnitCycles.h"

#include "llvm/Support/MathExtras.h"

namespace hilt::halo {

struct Resources {
  /// What the vector unit's temporaries and the core's stack leave for a
  /// group's buffers.
  int64_t getRoom(const GroupUsage &usage) const {
    // With fewer points in a temporary, the lanes would wait for the core.
    constexpr int64_t Points = 256;
    int64_t temporaries = 0;
    if (!llvm::all_of(usage.applies, std::mem_fn(&ApplyUsage::isSum)))
      temporaries = std::clamp(Points * usage.liveBytes, scratchpadBytes / 16,
                               scratchpadBytes / 3);
    return std::max<int64_t>(0, scratchpadBytes - temporaries -
                                    device::estimateExtraStack(usage.codeSize));
  }
  /// The most points that the user allows a block on `axis`, or 0.
  int64_t getBlockLimit(unsigned axis) const {
    return axis < block.size() ? block[axis] : 0;
  }

  /// The cycles that the vector unit takes for one descriptor over `shape`.
  double estimatePass(llvm::ArrayRef<int64_t> shape) const {
    auto vectors = llvm::divideCeilSigned(shape.back(), vectorWidth);
    return countRows(shape) * static_cast<double>(vectors) +
           device::DescriptorCycles;
  }
  static double countRows(llvm::ArrayRef<int64_t> shape) {
    return static_cast<double>(llvm::product_of(shape.drop_back()));
  }

  /// What the core spends on issuing work.
  static constexpr double CyclesPerDescriptor = 30;
  static constexpr double CyclesPerRun = offload::RunCycles;

  int64_t columns;
  int64_t rows;
  int64_t vectorWidth;
  int64_t scratchpadBytes;
  int64_t linkBytes;
  llvm::ArrayRef<unsigned> block;
};

} // namespace hilt::halo
