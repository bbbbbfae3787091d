// A program apart from the sizes of its FIFOs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace hilt {

/// A FIFO is *elastic* if its size shows in a run only by refusing a push. That
/// excludes one in the scratchpad, whose size decides the banks that it uses,
/// and one that is smaller than what a DMA channel sends it, whose size decides
/// the credits that cross the network.
struct FifoOutline {
  /// `module` is as Stage::Loops leaves it.
  static FifoOutline find(mlir::ModuleOp module);

  /// In bytes, of the largest FIFO that is not in the scratchpad.
  int64_t largest = 0;
  /// Of each elastic FIFO, in bytes.
  std::vector<int64_t> elasticSizes;
  /// Of all of the module but those sizes. Empty if there are none.
  std::string hash;
};

} // namespace hilt
