// The work that any program for a kernel must do.
#pragma once

#include <cstdint>

namespace mlir::func {
class FuncOp;
} // namespace mlir::func

namespace hilt {

struct Work {
  /// Those that need a vector lane or the core. A fused multiply-add is one.
  uint64_t operations = 0;
  /// Further ones, which a crossbar could do as well.
  uint64_t crossbarOperations = 0;
  /// Of global memory.
  uint64_t bytesRead = 0;
  uint64_t bytesWritten = 0;
};

/// Walks `entry` from its outputs back to its arguments, and counts only what
/// they certainly need. Its shapes should be static, its calls inlined and its
/// tensor ops in destination style: what the walk cannot follow counts as
/// nothing.
Work measureWork(mlir::func::FuncOp entry);

} // namespace hilt
