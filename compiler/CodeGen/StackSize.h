// How much stack a program needs.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

#include <optional>

namespace hilt {

/// In bytes. A function that is absent has no frame.
using FrameSizes = llvm::DenseMap<const llvm::Function *, uint64_t>;

/// The frames of the deepest chain of calls, with an allowance for the runtime.
/// Recursion, an indirect call or a growing frame leave it unknown.
std::optional<uint64_t> getStackBytes(llvm::Module &module,
                                      const FrameSizes &frames);

} // namespace hilt
