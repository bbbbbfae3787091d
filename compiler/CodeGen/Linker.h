// Links a kernel's code with the runtime, and lays out the memories.
#pragma once

#include "compiler/CodeGen/Backend.h"
#include "compiler/Driver/Program.h"
#include "compiler/Target/Config.h"

namespace hilt {

struct MemorySizes {
  static MemorySizes get(const Config &config);

  /// Of one tile.
  uint64_t instructionBytes = 0;
  uint64_t scratchpadBytes = 0;
  /// 0 lets it follow the sizes of the arguments and buffers.
  uint64_t heapBytes = 0;
};

/// Gives addresses to the arguments and results that `program` lists, and
/// fills in its ELF file, its segments, and the regions and the size of its
/// global memory. An undefined symbol is Status::Invalid; what does not fit,
/// Status::Infeasible.
llvm::Error link(const ObjectCode &object, const MemorySizes &sizes,
                 Program &program);

} // namespace hilt
