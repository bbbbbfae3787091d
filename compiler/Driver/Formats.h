// The formats in which a configuration stores sparse arguments.
#pragma once

#include "compiler/Support/Tensor.h"
#include "compiler/Target/Config.h"

namespace hilt {

/// The types to compile a kernel for: those of `inputs`, with each sparse one
/// in the format that `sw.format`, `sw.block_size` and `sw.index_width` make of
/// its own. A format that cannot hold its input is Status::Infeasible.
llvm::Expected<std::vector<TensorType>>
getStoredTypes(llvm::ArrayRef<Tensor> inputs, const Config &config);

} // namespace hilt
